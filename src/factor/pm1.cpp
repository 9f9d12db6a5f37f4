#include "factor/pm1.hpp"

#include <algorithm>
#include <cmath>

#include "libecm/libecm.hpp"

namespace residua::factoring {
namespace {

// Not a small number, as every prime of b^k - 1 gives the base b a smooth order.
constexpr unsigned long kBase = 2'654'435'761;
// To resume, libecm enumerates the primes up to the old B1, which beyond this takes seconds.
constexpr std::uint64_t kMaxB1 = 1'000'000'000;
constexpr double kSliceSeconds = 10;
constexpr double kStage2Bytes = 1 << 29;

// libecm's stage 2 takes time about the square root of B2, and this keeps it below stage 1's.
std::uint64_t stage2_bound(std::uint64_t b1, std::uint64_t slice) {
  const std::uint64_t paced = std::min(b1, slice);
  return std::max(20 * b1, paced * paced / 4000);
}

struct Trial {
  const mpz_class& n;
  const Pm1State& from;
  const std::function<bool()>& stop;

  libecm::Outcome operator()(std::uint64_t b1, std::uint64_t b2) const {
    return libecm::run(n,
                       {.method = libecm::Method::p_minus_1,
                        .x = from.b1 > 1 ? mpz_class(from.x % n) : mpz_class(kBase),
                        .b1_done = from.b1,
                        .b1 = b1,
                        .b2 = mpz_class(b2)},
                       {.max_bytes = kStage2Bytes}, {.stop = stop});
  }
};

// All of n's primes appeared at once. Looks for a bound, in the stage that found them, at which
// only some do.
void separate(const Trial& trial, Pm1Result& result) {
  const bool in_stage1 = result.found.stage == 1;
  std::uint64_t& bound = in_stage1 ? result.found.b1 : result.found.b2;
  std::uint64_t too_low = in_stage1 ? trial.from.b1 : result.found.b1;
  std::uint64_t too_high = bound;
  while (too_high - too_low > 1) {
    bound = too_low + (too_high - too_low) / 2;
    const libecm::Outcome outcome = trial(result.found.b1, in_stage1 ? 0 : bound);
    if (outcome.stopped) break;
    result.divisor = outcome.factor;
    if (outcome.factor != 1 && outcome.factor != trial.n) return;
    (outcome.factor == 1 ? too_low : too_high) = bound;
  }
  result.divisor = 1;
  result.state.b1_finished = kMaxB1;  // larger bounds would do no better
}

}  // namespace

// On an AMD EPYC core, a unit of B1 takes 0.15 us at 512 bits and 1.5 us at 2048.
std::uint64_t pm1_bound(const mpz_class& n, double seconds) {
  const double seconds_per_unit = 4e-8 + 3.5e-9 * std::pow(mpz_size(n.get_mpz_t()), 1.75);
  return static_cast<std::uint64_t>(std::min<double>(seconds / seconds_per_unit, kMaxB1));
}

bool pm1_is_due(const Pm1State& state, std::uint64_t b1) {
  return b1 >= std::max<std::uint64_t>(3 * state.b1_finished, 1000);
}

Pm1Result continue_pm1(const mpz_class& n, const Pm1State& state, std::uint64_t b1,
                       const std::function<bool()>& stop) {
  const std::uint64_t slice = pm1_bound(n, kSliceSeconds);
  const bool arrives = b1 <= state.b1 + slice;
  b1 = std::clamp(b1, state.b1, state.b1 + slice);
  const std::uint64_t b2 = arrives ? stage2_bound(b1, slice) : 0;

  const Trial trial{n, state, stop};
  const libecm::Outcome outcome = trial(b1, b2);
  Pm1Result result{state, outcome.factor, {FactorMethod::p_minus_1, outcome.stage, b1, b2}};
  if (outcome.stopped) return result;
  if (outcome.x) result.state = {b1, *outcome.x, arrives ? b1 : state.b1_finished};
  if (outcome.factor == n) separate(trial, result);
  return result;
}

BackgroundPm1::BackgroundPm1(const Composite& part, std::uint64_t b1)
    : n_(part.value), result_{part.pm1} {
  thread_ = std::thread([this, b1] {
    try {
      result_ = continue_pm1(n_, result_.state, b1, [this] { return cancelled_.load(); });
    } catch (const std::exception&) {
      result_.state.b1_finished = kMaxB1;  // out of memory, say; the curves will do without it
    }
    ended_ = true;
  });
}

BackgroundPm1::~BackgroundPm1() {
  cancel();
  thread_.join();
}

}  // namespace residua::factoring
