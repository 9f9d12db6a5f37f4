#include "factor/pm1.hpp"

#include <algorithm>
#include <cmath>

#include "ecm/stage1.hpp"
#include "libecm/libecm.hpp"

namespace residua::factoring {
namespace {

// Not a small number, as every prime of b^k - 1 gives the base b a smooth order.
constexpr unsigned long kBase = 2'654'435'761;
constexpr std::uint64_t kMaxB1 = 1'000'000'000'000;
// A call does this much at most, so that its state is saved often.
constexpr double kSliceSeconds = 10;
constexpr double kSecondsBetweenStops = 0.005;
constexpr double kStage2Bytes = 1 << 29;

// libecm's stage 2 takes time about the square root of B2. This keeps it to a fraction of a second
// on short runs, as it is slow to stop, and well below a slice on long ones.
std::uint64_t stage2_bound(std::uint64_t b1, std::uint64_t slice) {
  const std::uint64_t paced = std::min(b1, slice);
  return std::max(20 * b1, paced * paced / 40'000);
}

class Attempt {
 public:
  Attempt(const mpz_class& n, const std::function<bool()>& stop) : n_(n), stop_(stop) {}

  // libecm's stage 1 is the same powers, but cannot be stopped. False if this one is.
  bool raise(Pm1State& state, std::uint64_t b1) const {
    const std::uint64_t step = pm1_bound(n_, kSecondsBetweenStops) + 1;
    if (state.b1 == 1) state.x = kBase;
    while (state.b1 < b1) {
      if (stop_ && stop_()) return false;
      const std::uint64_t next = std::min(state.b1 + step, b1);
      mpz_powm(state.x.get_mpz_t(), state.x.get_mpz_t(),
               ecm::stage1_scalar(state.b1, next).get_mpz_t(), n_.get_mpz_t());
      state.b1 = next;
    }
    return true;
  }

  // The divisor that stage 1 shows at this bound, or stage 2 from the state. Empty if stopped.
  [[nodiscard]] std::optional<mpz_class> divisor(Pm1State state, int stage,
                                                 std::uint64_t bound) const {
    if (stage == 1) {
      return raise(state, bound) ? std::optional<mpz_class>(gcd(state.x - 1, n_)) : std::nullopt;
    }
    const libecm::Outcome outcome = libecm::run(n_,
                                                {.method = libecm::Method::p_minus_1,
                                                 .x = state.x % n_,
                                                 .b1_done = state.b1,
                                                 .b1 = state.b1,
                                                 .b2 = mpz_class(bound)},
                                                {.max_bytes = kStage2Bytes}, {.stop = stop_});
    return outcome.stopped ? std::nullopt : std::optional(outcome.factor);
  }

  // All of n's primes appear by `bound`. Lowers it until only some do, and returns those, or 1.
  mpz_class separate(const Pm1State& from, int stage, std::uint64_t& bound) const {
    for (std::uint64_t too_low = from.b1, too_high = bound; too_high - too_low > 1;) {
      bound = too_low + (too_high - too_low) / 2;
      const std::optional<mpz_class> found = divisor(from, stage, bound);
      if (!found) break;
      if (*found != 1 && *found != n_) return *found;
      (*found == 1 ? too_low : too_high) = bound;
    }
    return 1;
  }

 private:
  const mpz_class& n_;
  const std::function<bool()>& stop_;
};

}  // namespace

// Fitted from 128 to 4096 bits on an AMD EPYC core, where a unit of B1 takes 0.17 us at 512.
std::uint64_t pm1_bound(const mpz_class& n, double seconds) {
  const double seconds_per_unit = 4e-8 + 3.5e-9 * std::pow(mpz_size(n.get_mpz_t()), 1.75);
  return static_cast<std::uint64_t>(std::min<double>(seconds / seconds_per_unit, kMaxB1));
}

bool pm1_is_due(const Pm1State& state, std::uint64_t b1) {
  return b1 >= std::max<std::uint64_t>(3 * state.b1_finished, 1000);
}

Pm1Result continue_pm1(const mpz_class& n, const Pm1State& state, std::uint64_t b1,
                       const std::function<bool()>& stop) {
  const Attempt attempt(n, stop);
  const std::uint64_t slice = pm1_bound(n, kSliceSeconds) + 1;
  Pm1Result result{state};
  if (!attempt.raise(result.state, std::min(b1, state.b1 + slice))) return {state};
  Discovery& found = result.found = {FactorMethod::p_minus_1, 1, result.state.b1};
  result.divisor = gcd(result.state.x - 1, n);

  if (result.divisor == 1 && found.b1 >= b1) {
    found.stage = 2;
    found.b2 = stage2_bound(found.b1, slice);
    result.divisor = attempt.divisor(result.state, 2, found.b2).value_or(1);
    result.state.b1_finished = found.b1;
  }
  if (result.divisor == n) {
    result.divisor = found.stage == 1 ? attempt.separate(state, 1, found.b1)
                                      : attempt.separate(result.state, 2, found.b2);
    result.state.b1_finished = kMaxB1;  // its primes are all smooth, so larger bounds are no use
  }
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
