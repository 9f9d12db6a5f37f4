#include "gmp_ecm/fresh_curves.hpp"

#include <sys/random.h>

#include <algorithm>
#include <cmath>

#include "io/report.hpp"

namespace residua::cli::gmp_ecm {
namespace {

// With -I, B1 may grow by this share over the curves of a batch.
constexpr double kB1Spread = 0.25;

// At least 6, and with room for a batch below 2^bits.
std::uint64_t random_start(unsigned bits) {
  std::uint64_t word = 0;
  if (getentropy(&word, sizeof word) != 0) throw_errno("read", "random bytes");
  return 6 + word % ((~std::uint64_t{0} >> (64 - bits)) - 2 * kMaxBatchCurves);
}

}  // namespace

FreshCurves::FreshCurves(Hunt& hunt)
    : pattern_(hunt.session().options.attempt),
      b1_(static_cast<double>(pattern_.b1)),
      b1_step_(hunt.session().options.b1_step),
      steps_by_batch_(hunt.session().options.gpu) {
  const Options& options = hunt.session().options;
  const auto reduce = [&](const mpq_class& fraction) {
    const std::optional<mpz_class> value = hunt.divide(fraction.get_num(), fraction.get_den());
    if (!value) hunt.give_up();
    return value.value_or(0);
  };
  if (options.x0) pattern_.x = reduce(*options.x0);
  if (options.coefficient) {
    pattern_.family = Family::coefficient;
    pattern_.parameter = reduce(*options.coefficient);
  }
  // Of the curves that could be chosen, only Suyama's can start or pause in the middle.
  const bool needs_ladder = options.x0 || pattern_.b1_done > 1 || !options.checkpoint.empty();
  if (pattern_.method == Method::ecm && !pattern_.family && needs_ladder) {
    pattern_.family = Family::suyama;
  }
}

std::uint64_t FreshCurves::longest_batch() const {
  if (b1_step_ == 0 || steps_by_batch_) return kMaxBatchCurves;
  const double curves = kB1Spread * std::sqrt(b1_) / b1_step_;
  return static_cast<std::uint64_t>(std::clamp<double>(curves, 1, kMaxBatchCurves));
}

void FreshCurves::step_b1() {
  b1_ = std::min<double>(b1_ + b1_step_ * std::sqrt(b1_), ecm::kMaxBound);
  pattern_.b1 = static_cast<std::uint64_t>(std::llround(b1_));
}

Curves FreshCurves::take(std::size_t count) {
  const bool has_sigma = pattern_.family && pattern_.family != Family::coefficient;
  const bool short_sigma = pattern_.family == Family::param1 || pattern_.family == Family::param3;
  mpz_class sigma = pattern_.parameter;
  if (has_sigma && sigma == 0) sigma = random_start(short_sigma ? 32 : 64);

  Curves curves(count);
  for (Curve& curve : curves) {
    curve.attempt = pattern_;
    if (pattern_.family && has_sigma) {
      check_parameter(*pattern_.family, sigma);
      curve.attempt.parameter = sigma++;
    } else if (pattern_.method != Method::ecm && !pattern_.x) {
      curve.attempt.x = random_start(32);
    }
    curve.x0 = curve.attempt.x.value_or(0);
    if (!steps_by_batch_) step_b1();
  }
  if (steps_by_batch_) step_b1();
  if (pattern_.parameter != 0) pattern_.parameter = sigma;
  return curves;
}

}  // namespace residua::cli::gmp_ecm
