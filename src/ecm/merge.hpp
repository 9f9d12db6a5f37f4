// Finds the few among many values that share a factor with n, at a few gcds in all.
#pragma once

#include <functional>

#include "ecm/site.hpp"

namespace residua::ecm {

struct CommonFactor {
  std::size_t index;
  mpz_class factor;
};

// Gives each value's words, or none to leave it out. Called from many threads.
using ValueSource = std::function<std::span<const Word>(std::size_t index)>;

// In order of index. The site multiplies the values up a tree; the host descends where a product
// has a common factor.
std::vector<CommonFactor> common_factors(const Site& site, std::size_t count,
                                         const ValueSource& value);

}  // namespace residua::ecm
