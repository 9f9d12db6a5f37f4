// Stage 1: multiplies the point by the prime powers up to a bound, a range at a time.
#pragma once

#include <gmpxx.h>

#include "backend/backend.hpp"
#include "ecm/columns.hpp"
#include "ecm/curves.hpp"

namespace residua::ecm {

// lcm(1..high) / lcm(1..low), for 1 <= low.
mpz_class stage1_scalar(std::uint64_t low, std::uint64_t high);

// Multiplies the point column by a scalar above 0.
arith::Formula stage1_formula(unsigned width, Family family, const mpz_class& scalar,
                              const backend::Capacity& capacity);

// Whether that formula reads the curve column.
constexpr bool runs_on_ladder(Family family) {
  return family != Family::edwards && family != Family::p_minus_1;
}

// About how many products a range of this length takes.
double stage1_products(Family family, std::uint64_t length);

}  // namespace residua::ecm
