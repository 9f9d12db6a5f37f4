#include "factor/sieve_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace residua::factoring {
namespace {

struct Timing {
  double bits;
  double seconds;
};

// FLINT 2.9 on one core of an AMD EPYC, for products of two equal primes.
constexpr std::array<Timing, 8> kSieveTimings{{{64, 0.02},
                                               {120, 0.035},
                                               {140, 0.09},
                                               {160, 0.25},
                                               {180, 0.64},
                                               {200, 2.4},
                                               {220, 10.5},
                                               {250, 120}}};
// FLINT's linear algebra and its file of relations use one thread.
constexpr double kSerialShare = 0.05;
// Starting its threads and loading it.
constexpr double kSieveStartSeconds = 0.02;

// The exponent in the number field sieve's cost, L(1/3, (64/9)^(1/3)).
double nfs_exponent(double bits) {
  const double log_n = bits * std::numbers::ln2;
  return std::cbrt(64.0 / 9 * log_n * std::pow(std::log(log_n), 2));
}

}  // namespace

double quadratic_sieve_seconds(std::size_t bits, unsigned threads) {
  const auto size = static_cast<double>(bits);
  const Timing* above = std::find_if(kSieveTimings.data() + 1, &kSieveTimings.back(),
                                     [&](const Timing& timing) { return timing.bits >= size; });
  const Timing* below = above - 1;
  const double position = (size - below->bits) / (above->bits - below->bits);
  const double alone = below->seconds * std::pow(above->seconds / below->seconds, position);
  return kSieveStartSeconds + alone * (kSerialShare + (1 - kSerialShare) / threads);
}

// Scaled to an assumed 1,000 core-hours at 512 bits. Less than ten minutes is not worth the
// trouble of turning to another program.
double number_field_sieve_seconds(std::size_t bits, unsigned threads) {
  const double growth = std::exp(nfs_exponent(static_cast<double>(bits)) - nfs_exponent(512));
  return 600 + 1000 * 3600 * growth / threads;
}

// The least prime of a composite has d digits with a density close to 1 / d^2, up to half its
// length. The work done scales that by the chance that such a prime escaped.
double curve_seconds_per_factor(std::size_t bits, const ecm::Depth& done, const ecm::Plan& run) {
  ecm::Depth added;
  added.add(ecm::Family::edwards, run.bounds, static_cast<double>(run.curves));
  const double half = static_cast<double>(bits) * std::log10(2.0) / 2;
  const double largest = std::min<double>(half, ecm::Depth::kMaxDigits);
  const double fewest_finds = done.expected_finds(largest);  // taken out, against underflow

  double all = 1 / largest - 1 / half;
  double found = 0;
  for (int step = 0; step + 4 < largest || step == 0; ++step) {
    const double digits = largest - step;
    const double weight = std::exp(fewest_finds - done.expected_finds(digits)) / (digits * digits);
    all += weight;
    found -= weight * std::expm1(-added.expected_finds(digits));
  }
  return run.seconds * all / found;
}

}  // namespace residua::factoring
