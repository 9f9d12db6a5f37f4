// When a sieve becomes the quicker way to split a composite.
#pragma once

#include <cstddef>

#include "ecm/planner.hpp"

namespace residua::factoring {

// 90 digits, where FLINT's table of parameters ends.
inline constexpr std::size_t kMaxSieveBits = 300;

// Estimates of the time on this many threads, for FLINT and for a number field sieve.
double quadratic_sieve_seconds(std::size_t bits, unsigned threads);
double number_field_sieve_seconds(std::size_t bits, unsigned threads);

// The time that curves take for each factor found, at the rate of this run, on a composite that
// has survived the work `done`. A sieve that takes less is the quicker way.
double curve_seconds_per_factor(std::size_t bits, const ecm::Depth& done, const ecm::Plan& run);

}  // namespace residua::factoring
