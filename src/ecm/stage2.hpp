// Stage 2: looks for a prime q in a range such that q times the point is neutral modulo a factor.
#pragma once

#include "backend/backend.hpp"
#include "ecm/columns.hpp"

namespace residua::ecm {

// The primes above `low`, up to `high`.
struct PrimeRange {
  std::uint64_t low;
  std::uint64_t high;
};

// Reads the point and curve columns. The product that it writes is a multiple of each prime factor
// modulo which the point's order is a prime in the range, and perhaps of others.
arith::Formula stage2_formula(unsigned width, PrimeRange range, const backend::Capacity& capacity,
                              std::size_t lanes);

// About how many products that takes, given ample slots.
double stage2_products(PrimeRange range);

}  // namespace residua::ecm
