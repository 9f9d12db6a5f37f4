#include "gmp_ecm/numbers.hpp"

#include <fmt/core.h>

#include "expression/expression.hpp"
#include "io/report.hpp"

namespace residua::cli::gmp_ecm {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

bool is_decimal(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == kNone;
}

[[noreturn]] void refuse_value(std::string_view name, std::string_view kind,
                               std::string_view text) {
  refuse(fmt::format("{} must be {}, not '{}'", name, kind, excerpt(text)));
}

}  // namespace

void Number::divide(const mpz_class& factor) {
  value /= factor;
  text = is_decimal(text) ? value.get_str() : fmt::format("({})/{}", text, factor.get_str());
}

std::string excerpt(std::string_view text) {
  std::size_t size = 40;
  if (text.size() <= size) return std::string(text);
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;
  return std::string(text.substr(0, size)) + "...";
}

Number parse_number(std::string_view expression) {
  Number number{expression::evaluate(expression, expression::Dialect::gmp_ecm),
                std::string(expression::trim(expression))};
  std::erase_if(number.text, [](char c) { return c == ' ' || c == '\t'; });
  if (number.value < 2) {
    refuse(fmt::format("{} cannot be factored: a number must be at least 2", excerpt(number.text)));
  }
  if (is_decimal(number.text)) number.text.erase(0, number.text.find_first_not_of('0'));
  return number;
}

mpz_class parse_integer(std::string_view name, std::string_view text) {
  const bool negative = text.starts_with('-');
  std::string_view digits = text.substr(negative ? 1 : 0);
  const bool hex = digits.size() > 2 && (digits.starts_with("0x") || digits.starts_with("0X"));
  if (hex) digits.remove_prefix(2);
  if (hex ? digits.find_first_not_of("0123456789abcdefABCDEF") != kNone : !is_decimal(digits)) {
    refuse_value(name, "an integer", text);
  }
  const mpz_class value(std::string(digits), hex ? 16 : 10);
  return negative ? -value : value;
}

mpq_class parse_fraction(std::string_view name, std::string_view text) {
  const std::size_t slash = text.find('/');
  const mpz_class below = slash == kNone ? 1 : parse_integer(name, text.substr(slash + 1));
  if (below == 0) refuse(fmt::format("{} divides by zero", name));
  mpq_class fraction(parse_integer(name, text.substr(0, slash)), below);
  fraction.canonicalize();
  return fraction;
}

mpz_class parse_scientific(std::string_view name, std::string_view text) {
  const std::size_t mark = text.find_first_of("eE");
  std::string digits(text.substr(0, mark));
  std::string exponent(mark == kNone ? "0" : text.substr(mark + 1));
  if (exponent.starts_with('+')) exponent.erase(0, 1);
  const std::size_t point = digits.find('.');
  if (point != kNone) digits.erase(point, 1);
  // The exponent may have three digits, as Windows prints it.
  if (!is_decimal(digits) || !is_decimal(exponent) || exponent.size() > 3) {
    refuse_value(name, "a number such as 50000 or 11e6", text);
  }
  mpz_class up;
  mpz_class down;
  mpz_ui_pow_ui(up.get_mpz_t(), 10, std::stoul(exponent));
  mpz_ui_pow_ui(down.get_mpz_t(), 10, point == kNone ? 0 : digits.size() - point);
  return mpz_class(digits, 10) * up / down;
}

std::uint64_t parse_count(std::string_view name, std::string_view text, std::uint64_t least,
                          std::uint64_t most) {
  const mpz_class value = parse_scientific(name, text);
  if (value < least || value > most) {
    refuse_value(name, fmt::format("from {} to {}", least, most), text);
  }
  return value.get_ui();
}

}  // namespace residua::cli::gmp_ecm
