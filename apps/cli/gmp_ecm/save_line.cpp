#include "gmp_ecm/save_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "io/report.hpp"
#include "io/syntax.hpp"
#include "residua/engine.hpp"

namespace residua::cli::gmp_ecm {
namespace {

constexpr std::array<std::string_view, 18> kTags = {
    "METHOD", "PARAM", "SIGMA", "A",  "ETYPE",    "B1",      "N",   "X",    "QX",
    "Y",      "Z",     "X0",    "Y0", "CHECKSUM", "PROGRAM", "WHO", "TIME", "COMMENT"};

class Fields {
 public:
  explicit Fields(std::string_view line) {
    while (!(line = trimmed(line)).empty()) {
      const std::string_view field = line.substr(0, line.find(';'));
      line.remove_prefix(std::min(field.size() + 1, line.size()));
      if (field.empty()) continue;
      const std::size_t equals = field.find('=');
      const std::string_view tag = trimmed(field.substr(0, equals));
      if (equals == std::string_view::npos || index_of(tag) == kTags.size()) {
        refuse(fmt::format("'{}' is not a field of a save line", excerpt(field)));
      }
      if (has(tag)) refuse(fmt::format("{} is given twice", tag));
      values_.at(index_of(tag)) = trimmed(field.substr(equals + 1));
    }
  }

  [[nodiscard]] bool has(std::string_view tag) const { return find(tag).has_value(); }

  [[nodiscard]] std::string_view text(std::string_view tag) const {
    const std::optional<std::string_view> value = find(tag);
    if (!value) refuse(fmt::format("{} is missing", tag));
    return *value;
  }

  [[nodiscard]] mpz_class integer(std::string_view tag) const {
    return parse_integer(tag, text(tag));
  }

  [[nodiscard]] mpz_class integer_or(std::string_view tag, int absent) const {
    return has(tag) ? integer(tag) : absent;
  }

  // The field's text after `lead`, or nothing.
  [[nodiscard]] std::string phrase(std::string_view lead, std::string_view tag) const {
    return has(tag) ? fmt::format("{}{}", lead, text(tag)) : "";
  }

 private:
  static std::size_t index_of(std::string_view tag) {
    return static_cast<std::size_t>(std::ranges::find(kTags, tag) - kTags.begin());
  }
  [[nodiscard]] std::optional<std::string_view> find(std::string_view tag) const {
    return values_.at(index_of(tag));
  }

  std::array<std::optional<std::string_view>, kTags.size()> values_;
};

std::uint64_t checksum(std::initializer_list<mpz_class> factors) {
  constexpr std::uint64_t kModulus = 4294967291;
  std::uint64_t product = 1;
  for (const mpz_class& factor : factors) {
    product = product * mpz_fdiv_ui(factor.get_mpz_t(), kModulus) % kModulus;
  }
  return product;
}

Method parse_method(std::string_view text) {
  for (const Method method : {Method::ecm, Method::p_minus_1, Method::p_plus_1}) {
    if (text == method_name(method)) return method;
  }
  refuse(fmt::format("METHOD must be ECM, P-1 or P+1, not '{}'", excerpt(text)));
}

void name_curve(libecm::Attempt& attempt, const Fields& fields, std::uint64_t param) {
  if (fields.has("SIGMA") == fields.has("A")) refuse("a curve needs either SIGMA or A");
  if (fields.integer_or("ETYPE", 1) != 1) refuse("only Montgomery curves, ETYPE=1, can be resumed");
  const Family family = fields.has("A") ? Family::coefficient : libecm::kParams[param];
  attempt.family = family;
  attempt.parameter = fields.integer(fields.has("A") ? "A" : "SIGMA");
  check_parameter(family, attempt.parameter);
}

}  // namespace

Residue parse_save_line(std::string_view line, std::uint64_t default_b1_done) {
  const Fields fields(line);
  const bool prime95 = fields.has("QX");
  if (prime95 && fields.has("X")) refuse("X and QX are both given");
  if (!prime95 && !fields.has("CHECKSUM") && !trimmed(line).ends_with(';')) {
    refuse("the line is cut short: its last field has no semicolon");
  }

  Residue residue;
  residue.number = parse_number(fields.text("N"));
  residue.z = fields.integer_or("Z", 1);
  libecm::Attempt& attempt = residue.curve.attempt;
  if (fields.has("METHOD") || !prime95) attempt.method = parse_method(fields.text("METHOD"));
  const std::uint64_t param =
      fields.has("PARAM") ? parse_count("PARAM", fields.text("PARAM"), 0, 3) : 0;
  const bool is_ecm = attempt.method == Method::ecm;
  if (is_ecm) name_curve(attempt, fields, param);
  const mpz_class x = fields.integer(prime95 ? "QX" : "X");
  const std::uint64_t b1 = prime95 && !fields.has("B1")
                               ? default_b1_done
                               : parse_count("B1", fields.text("B1"), 0, ecm::kMaxBound);
  if (fields.has("CHECKSUM") &&
      fields.integer("CHECKSUM") != checksum({b1, is_ecm ? attempt.parameter : 1, param + 1,
                                              residue.number.value, x, residue.z})) {
    refuse("the line is damaged: its checksum is wrong");
  }
  attempt.x = x;
  attempt.b1_done = std::max(b1, 1UL);

  residue.curve.x0 = fields.integer_or("X0", 0);
  residue.curve.comment = fields.phrase("", "COMMENT");
  residue.curve.origin = fields.phrase(" by ", "WHO") +
                         (prime95 ? " with Prime95" : fields.phrase(" with ", "PROGRAM")) +
                         fields.phrase(" on ", "TIME");
  return residue;
}

bool has_save_line(const Curve& curve) {
  return curve.started && curve.outcome.x && curve.outcome.family != Family::edwards;
}

std::string save_line(const Number& number, const Curve& curve) {
  const libecm::Outcome& outcome = curve.outcome;
  const bool is_ecm = curve.attempt.method == Method::ecm;
  const int param = libecm::param_of(outcome.family);
  const mpz_class x = outcome.x.value_or(0) % number.value;

  std::string line = fmt::format("METHOD={};", method_name(curve.attempt.method));
  if (is_ecm) {
    line += outcome.family == Family::coefficient ? " ETYPE=1; A="
                                                  : fmt::format(" PARAM={}; SIGMA=", param);
    line += outcome.parameter.get_str() + ';';
  }
  line += fmt::format(
      " B1={}; N={}; X=0x{}; CHECKSUM={}; PROGRAM=Residua {};", outcome.b1_done, number.text,
      x.get_str(16),
      checksum({outcome.b1_done, is_ecm ? outcome.parameter : 1, param + 1, number.value, x}),
      version());
  if (curve.x0 > 0) line += fmt::format(" X0=0x{};", curve.x0.get_str(16));
  if (!curve.comment.empty()) line += fmt::format(" COMMENT={};", curve.comment);
  return line + fmt::format(" TIME={};\n", time_now());
}

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  localtime_r(&now, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%a %b %e %H:%M:%S %Y", &parts)};
}

}  // namespace residua::cli::gmp_ecm
