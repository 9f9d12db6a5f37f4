// The curves' constants, and the tables of their generators' multiples. All of it is public.
#pragma once

#include <span>

#include "residua/arith/curve/constants.hpp"

namespace residua::tables {

// Numbers are hexadecimal, and may be negative.
struct CurveDefinition {
  arith::curve::Shape shape;
  const char* prime;  // null for a special one
  arith::Prime special_prime;
  const char* a;
  const char* b;
  const char* generator_x;
  const char* generator_y;
  const char* order;
};

arith::curve::Constants curve_constants(const CurveDefinition& definition);

// What multiply_base() reads. Made on first use, and kept for as long as the process, as `curve`
// must be too.
std::span<const arith::Word> base_table(const arith::curve::Constants& curve, unsigned window,
                                        arith::TableForm form);

}  // namespace residua::tables
