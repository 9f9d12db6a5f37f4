#include "ecm/depth.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace residua::ecm {
namespace {

constexpr unsigned kRhoSteps = 64;  // in a unit
constexpr unsigned kRhoUnits = 24;  // beyond which rho is below 10^-35

// u rho(u) is the integral of rho over the last unit. All its terms are positive, so the relative
// error stays small however tiny rho becomes.
std::vector<double> tabulate_rho() {
  std::vector<double> rho(kRhoSteps + 1, 1.0);
  while (rho.size() <= std::size_t{kRhoUnits} * kRhoSteps) {
    const double known =
        std::accumulate(rho.end() - (kRhoSteps - 1), rho.end(), rho.end()[-int{kRhoSteps}] / 2);
    rho.push_back(known / (static_cast<double>(rho.size()) - 0.5));
  }
  return rho;
}

// Dickman's function: the share of numbers up to B^u that have no prime above B.
double rho(double u) {
  static const std::vector<double> table = tabulate_rho();
  if (u < 0 || u >= kRhoUnits) return 0;
  const auto step = static_cast<std::size_t>(u * kRhoSteps);
  return std::lerp(table[step], table[step + 1], u * kRhoSteps - static_cast<double>(step));
}

// The share of numbers near e^size that have no prime above e^bound, to second order.
double smooth_share(double size, double bound) {
  if (size <= bound) return 1;
  return std::max(
      0.0, rho(size / bound) - std::numbers::egamma * rho(size / bound - 1) / std::max(size, 2.0));
}

// A group order is as often smooth as a random number that is smaller by e to this power.
double smoothness_bonus(Family family) {
  constexpr double kSuyama = 3.134;
  switch (family) {
    case Family::edwards:
      return kSuyama + std::numbers::ln2 / 3;  // its orders have a third of a factor 2 more
    case Family::suyama:
    case Family::param2:
      return kSuyama;
    case Family::param1:
      return kSuyama - 0.88;
    case Family::p_minus_1:
      return 1.227;
    default:
      return kSuyama - 1.11;
  }
}

}  // namespace

double success_probability(Family family, Bounds bounds, double digits) {
  constexpr int kPoints = 12;
  if (bounds.b1 < 2) return 0;
  const double size = (digits - 0.5) * std::numbers::ln10 - smoothness_bonus(family);
  const double b1 = std::log(static_cast<double>(bounds.b1));
  const double low = std::log(static_cast<double>(std::max(bounds.b1, bounds.b2_min)));
  const double high = std::min(std::log(static_cast<double>(bounds.b2) + 1), size);
  double chance = smooth_share(size, b1);
  // The reciprocals of the primes near e^t sum to dt / t.
  for (int i = 0; i < kPoints && high > low; ++i) {
    const double t = std::lerp(low, high, (i + 0.5) / kPoints);
    chance += smooth_share(size - t, b1) * (high - low) / (kPoints * t);
  }
  return std::min(chance, 1.0);
}

void Depth::add(Family family, Bounds bounds, double curves) {
  for (unsigned digits = 0; digits <= kMaxDigits; ++digits) {
    finds[digits] += curves * success_probability(family, bounds, digits);
  }
}

// The usual B1 is about sqrt(L(p)), with GMP-ECM's default B2.
void Depth::credit(double digits) {
  constexpr double kRoundingMargin = 1 + 1e-9;
  if (digits <= 0) return;
  digits = std::min<double>(digits, kMaxDigits);
  const double size = std::max(digits, 5.0) * std::numbers::ln10;
  const double b1 = std::exp(std::sqrt(size * std::log(size) / 2));
  const double b2 = std::min(std::pow(11 * b1 / 6, 1.43), static_cast<double>(kMaxBound));
  const Bounds bounds{static_cast<std::uint64_t>(b1), static_cast<std::uint64_t>(b2)};
  Depth one_curve;
  one_curve.add(Family::suyama, bounds, 1);
  add(Family::suyama, bounds, kRoundingMargin / one_curve.expected_finds(digits));
}

void Depth::operator+=(const Depth& other) {
  for (unsigned digits = 0; digits <= kMaxDigits; ++digits) finds[digits] += other.finds[digits];
}

// Between whole digits, the logarithm of the finds is taken as linear.
double Depth::level() const {
  const auto* first_short = std::ranges::find_if(finds, [](double count) { return count < 1; });
  if (first_short == finds.begin()) return 0;
  const auto reached = static_cast<double>(first_short - finds.begin() - 1);
  if (first_short == finds.end() || *first_short <= 0) return reached;
  return reached + std::log(first_short[-1]) / std::log(first_short[-1] / *first_short);
}

double Depth::expected_finds(double digits) const {
  digits = std::clamp<double>(digits, 0, kMaxDigits);
  const auto whole = std::min(static_cast<unsigned>(digits), kMaxDigits - 1);
  const double part = digits - whole;
  return std::pow(finds[whole], 1 - part) * std::pow(finds[whole + 1], part);
}

}  // namespace residua::ecm
