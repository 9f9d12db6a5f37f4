// A curve, as the table of public constants that its tasks read.
#pragma once

#include <cstdint>

#include "residua/arith/field/general_field.hpp"
#include "residua/arith/field/special_prime.hpp"

namespace residua::arith::curve {

enum class Shape : std::uint8_t {
  weierstrass,  // y^2 = x^3 + a x + b, of prime order n, with p = 3 (mod 4) and n < 2 p < 4 n
  edwards,      // -x^2 + y^2 = 1 + b x^2 y^2, where b is no square, with p = 5 (mod 8)
  montgomery,   // y^2 = x^3 + (4 a - 2) x^2 + x
};

// The bits of a digit, whose table has 2^(w-1) points. The first three are for the generator: on a
// CPU, on a GPU, and on a GPU for a public scalar. The others are for any other point.
inline constexpr unsigned kBaseWindow = 5;
inline constexpr unsigned kTensorWindow = 8;
inline constexpr unsigned kPublicBaseWindow = 11;
inline constexpr unsigned kWeierstrassWindow = 4;
inline constexpr unsigned kEdwardsWindow = 3;

struct alignas(16) Constants {
  FieldModulus field;
  FieldModulus order;  // n, the generator's; unused for the Montgomery shape
  FieldInteger a, b;
  FieldInteger generator_x, generator_y;
  FieldInteger root_exponent;      // (p + 1) / 4, or (p - 5) / 8 for the Edwards shape
  FieldInteger root_of_minus_one;  // for the Edwards shape
  Shape shape;
  Prime prime;  // unless `is_special` is clear
  bool is_special;
  bool a_is_zero;
  unsigned words;        // 8, 12 or 14
  unsigned scalar_bits;  // enough for a recoded scalar with a CPU's windows; the real curves have
                         // room for any

  [[nodiscard]] RESIDUA_INLINE unsigned windows(unsigned bits) const {
    unsigned count = 1;
    while (count * bits < scalar_bits) ++count;
    return count;
  }
};

}  // namespace residua::arith::curve
