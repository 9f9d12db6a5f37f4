// Factors many small numbers together, each on its own lane.
#pragma once

#include <gmpxx.h>

#include <functional>
#include <span>
#include <vector>

#include "ecm/depth.hpp"
#include "residua/engine.hpp"

namespace residua::factoring {

inline constexpr std::size_t kMaxSmallBits = 256;
// A short list's factors are awaited one by one.
inline constexpr std::size_t kMaxShortList = 1000;

struct SmallResult {
  std::vector<mpz_class> primes;      // ascending, with repeats; each passed Baillie-PSW
  std::vector<mpz_class> composites;  // what is left; with the primes, their product is the number
};

struct SmallBatch {
  std::vector<SmallResult> results;
  ecm::Depth depth;          // of the work on each composite that is left
  bool out_of_time = false;  // another call would go on
};

// Trial division, perfect powers, p - 1, then rounds of curves with growing bounds, from the depth
// `done` on. The numbers are 1 to 2^kMaxSmallBits - 1. It ends once no composite is left,
// `max_digits` is reached, a number would have the device to itself, or stop() is true. stop() is
// asked every second or so. No round starts after ten seconds, or after one for up to 1,000
// numbers, so a long list is best given 2^18 numbers at a time.
SmallBatch factor_small(const Engine& engine, std::span<const mpz_class> numbers, double max_digits,
                        const std::function<bool()>& stop, const ecm::Depth& done = {});

}  // namespace residua::factoring
