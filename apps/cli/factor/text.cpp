#include "factor/text.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/syntax.hpp"

namespace residua::cli {
namespace {

constexpr std::size_t kMaxShortDigits = 12;

template <class Item, class Text>
std::string joined(const std::vector<Item>& items, char separator, Text text_of) {
  std::string text;
  for (const Item& item : items) {
    if (&item != items.data()) text += separator;
    text += text_of(item);
  }
  return text;
}

std::string factor_json(const Factorization::Factor& factor) {
  const Factorization::Discovery& found = factor.found;
  std::string text =
      fmt::format(R"({{"factor":"{}","multiplicity":{},"prime":{},"method":"{}")", factor.value,
                  factor.multiplicity, factor.is_prime, name_of(found.method));
  if (found.b1 != 0) {
    text += fmt::format(R"(,"stage":{},"b1":{},"b2":{})", found.stage, found.b1, found.b2);
  }
  if (!found.sigma.empty()) text += fmt::format(R"(,"sigma":"0:{}")", found.sigma);
  return text + '}';
}

std::string curves_json(const Factorization::Curves& curves) {
  return fmt::format(R"({{"count":{},"b1":{},"b2":{},"first":"{}","done":{:.3g},"rank":{}}})",
                     curves.count, curves.b1, curves.b2, curves.first, curves.done, curves.rank);
}

std::string duration_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 2 * 3600) return fmt::format("{:.0f} min", seconds / 60);
  if (seconds < 2 * 86400) return fmt::format("{:.1f} h", seconds / 3600);
  return fmt::format("{:.3g} days", seconds / 86400);
}

}  // namespace

void append_plain(const Factorization& result, std::string& out) {
  if (result.status == FactorStatus::failed) {
    out += '!';
    return;
  }
  (out += result.number) += ':';
  for (const Factorization::Factor& factor : result.factors) {
    for (std::uint64_t i = 0; i < factor.multiplicity; ++i) {
      (out += factor.is_prime ? " " : " [") += factor.value;
      if (!factor.is_prime) out += ']';
    }
  }
}

void append_json(const Factorization& result, std::string& out) {
  if (result.status == FactorStatus::failed) {
    out += fmt::format(R"({{"status":"failed","error":{}}})", json_string(result.error));
    return;
  }
  out +=
      fmt::format(R"({{"number":"{}","status":"{}","factors":[{}],"curves":[{}],)", result.number,
                  name_of(result.status), joined(result.factors, ',', factor_json),
                  joined(result.curves, ',', curves_json));
  if (result.status != FactorStatus::complete)
    out += fmt::format(R"("level":{:.1f},)", result.level);
  out += fmt::format(R"("seconds":{:.6f}}})", result.seconds);
}

std::string factors_text(const Factorization& so_far, bool whole_primes) {
  return joined(so_far.factors, ' ', [&](const Factorization::Factor& factor) {
    const std::size_t digits = factor.value.size();
    std::string text = factor.value;
    if (!factor.is_prime) {
      text = fmt::format("[c{}]", digits);
    } else if (!whole_primes && digits > kMaxShortDigits) {
      text = fmt::format("p{}", digits);
    }
    return factor.multiplicity == 1 ? text : fmt::format("{}^{}", text, factor.multiplicity);
  });
}

std::string shortfall_text(const Factorization& result) {
  if (result.status == FactorStatus::failed) return result.error;
  const char* reason = "that is the depth of --digits";
  if (result.status == FactorStatus::timed_out) reason = "the time of --timeout is up";
  if (result.status == FactorStatus::needs_nfs) {
    reason =
        "this is a job for the number field sieve, such as CADO-NFS; --no-sieve goes on with ECM";
  }
  return fmt::format("not fully factored at t{:.1f}: {}", result.level, reason);
}

std::string progress_text(const FactorProgress& progress) {
  const std::string next =
      progress.sieving ? "the sieve ends" : fmt::format("t{:g}", progress.next_level);
  return fmt::format("t{:.1f}, {} in {}: {}", progress.so_far.level, next,
                     duration_text(progress.seconds_left), factors_text(progress.so_far, false));
}

}  // namespace residua::cli
