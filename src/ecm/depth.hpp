// How likely a curve is to find a factor, and what the curves so far have ruled out.
#pragma once

#include <array>

#include "ecm/curves.hpp"

namespace residua::ecm {

// The chance that one curve finds a given prime of so many digits: one near 10^(digits - 1/2).
double success_probability(Family family, Bounds bounds, double digits);

class Depth {
 public:
  static constexpr unsigned kMaxDigits = 100;

  void add(Family family, Bounds bounds, double curves);
  // Adds the usual work for this t-level, done elsewhere.
  void credit(double digits);
  void operator+=(const Depth& other);

  // The t-level: the size of prime, in digits, that the curves were expected to find exactly once.
  [[nodiscard]] double level() const;
  // How often they were expected to find a prime of this size.
  [[nodiscard]] double expected_finds(double digits) const;

  // expected_finds() at 0, 1, ... kMaxDigits. This is the whole state.
  std::array<double, kMaxDigits + 1> finds = {};
};

}  // namespace residua::ecm
