// One line of a save file, as GMP-ECM and Prime95 write it.
#pragma once

#include "gmp_ecm/curve.hpp"
#include "gmp_ecm/numbers.hpp"

namespace residua::cli::gmp_ecm {

struct Residue {
  Number number;
  Curve curve;  // the line gives no B1 to reach, and no B2
  mpz_class z;  // the point is at x / z
};

// Prime95's lines have no B1, and get `default_b1_done`. Throws Error, naming what is wrong.
Residue parse_save_line(std::string_view line, std::uint64_t default_b1_done);

// Whether the curve has a residue, and a name that a line can hold.
bool has_save_line(const Curve& curve);
// With its newline. The curve ran modulo a multiple of the number.
std::string save_line(const Number& number, const Curve& curve);

// As in "Mon Jan  4 12:14:35 2027".
std::string time_now();

}  // namespace residua::cli::gmp_ecm
