// What an attempt at a number consists of: curves and bounds.
#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace residua::ecm {

// Far above any finished computation, and below 2^53, so a bound survives as a double.
inline constexpr std::uint64_t kMaxBound = 1'000'000'000'000'000;

// Stage 1 covers the prime powers up to b1. Stage 2 covers one more prime in
// (max(b1, b2_min - 1), b2], and is skipped if that is empty.
struct Bounds {
  std::uint64_t b1 = 0;
  std::uint64_t b2 = 0;
  std::uint64_t b2_min = 0;

  bool operator==(const Bounds&) const = default;
};

// How a curve follows from its parameter. docs/ecm.md has the equations.
enum class Family : std::uint8_t {
  edwards,  // the fastest and most productive; the parameter is 2 to 2^64 - 1
  suyama,   // GMP-ECM's param 0
  param1,
  param2,  // the parameter is 2 to 2^256 - 1
  param3,
  coefficient,  // the parameter is A in B y^2 = x^3 + A x^2 + x; needs an abscissa
  p_minus_1,    // Pollard's method; the parameter is the base
};

// `count` curves with consecutive parameters.
struct CurveRange {
  Family family = Family::edwards;
  std::uint64_t first = 2;
  std::size_t count = 1;
};

// Curves that are named one by one. They run on the Montgomery ladder, so the family is neither
// `edwards` nor `p_minus_1`.
struct CurveList {
  struct Curve {
    mpz_class parameter;
    std::optional<mpz_class> x;  // replaces the family's starting point: in all curves, or in none
  };
  Family family = Family::suyama;
  std::vector<Curve> curves;
  std::uint64_t b1_done = 1;  // the abscissas have been through stage 1 up to here
};

struct Find {
  std::size_t curve;  // its index in the run
  int stage;          // 1 or 2
  mpz_class factor;   // above 1; perhaps composite; n itself if its primes would not separate
};

}  // namespace residua::ecm
