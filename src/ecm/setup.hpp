// From a parameter to a curve and a point on it, with no inversion. docs/ecm.md has the equations.
#pragma once

#include "ecm/columns.hpp"
#include "ecm/curves.hpp"
#include "residua/arith/algo/power.hpp"

namespace residua::ecm {

// Words of a parameter that multiplies a point; 0 for a family whose parameter is a residue.
constexpr unsigned scalar_words(Family family) {
  return family == Family::edwards ? 2 : family == Family::param2 ? 8 : 0;
}

// Reads the parameter column, and writes the point and curve columns. `scalars` matters only to a
// family with scalar_words().
arith::Formula setup_formula(unsigned width, Family family, arith::ExponentBits scalars,
                             bool reads_starting_x);

// Writes an Edwards curve's Suyama sigma to the curve column, as a fraction.
arith::Formula sigma_formula(unsigned width, arith::ExponentBits scalars);

// Writes the point column for the element g of Pollard's method, which x holds.
void write_group_element(arith::Formula& f);

}  // namespace residua::ecm
