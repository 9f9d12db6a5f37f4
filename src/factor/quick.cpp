#include "factor/quick.hpp"

#include <algorithm>
#include <cmath>

#include "factor/pm1.hpp"
#include "factor/rho.hpp"
#include "support/mpz_words.hpp"

namespace residua::factoring {
namespace {

constexpr std::size_t kRhoAloneBits = 72;
// Beyond this they would take seconds that cannot be cut short, so the curves start at once.
constexpr std::size_t kMaxBits = 8192;
constexpr std::uint64_t kPm1Bound = 10'000;

// Curves soon overtake rho, so it gets only what takes about as long as setting some up.
std::uint64_t rho_steps(const mpz_class& n) {
  if (bit_length(n) <= kRhoAloneBits) return UINT64_MAX;
  return bit_length(n) <= 124 ? 1U << 17 : 1U << 12;
}

double rho_digits(const mpz_class& n) { return 2 * std::log10(rho_steps(n) / 2); }

}  // namespace

void try_quick_methods(Record& record) {
  const auto is_untried = [](const Composite& part) {
    if (bit_length(part.value) > kMaxBits) return false;
    const double digits = rho_digits(part.value);
    return bit_length(part.value) <= kRhoAloneBits ||
           (part.credit < digits && part.curves.expected_finds(digits) < 1);
  };
  while (true) {
    const auto part = std::ranges::find_if(record.composites, is_untried);
    if (part == record.composites.end()) return;
    if (record.split(rho(part->value, rho_steps(part->value)), {FactorMethod::rho})) continue;
    if (pm1_is_due(part->pm1, kPm1Bound)) {
      const Pm1Result result = continue_pm1(part->value, part->pm1, kPm1Bound);
      part->pm1 = result.state;
      if (record.split(result.divisor, result.found)) continue;
    }
    part->credit = rho_digits(part->value);
  }
}

}  // namespace residua::factoring
