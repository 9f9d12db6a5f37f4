// Scalars as odd digits (Joye and Tunstall, 2009), so that no multiplication meets a zero digit or
// the neutral point. docs/curves.md shows why none adds a point to itself.
//
// A recoded scalar is an odd k, with its low bit replaced by a flag: the product is to be negated.
// Each w bits b of (k - 1) / 2, with a top bit set, are the digit 2 b + 1 - 2^w.
#pragma once

#include "residua/arith/curve/rows.hpp"

namespace residua::arith::curve {

// For a scalar below the odd n, and digits of `window` bits.
template <int N>
RESIDUA_INLINE Words<N> recoded(const Words<N>& scalar, const Words<N>& n, unsigned window) {
  Words<N> k = n;
  subtract_words<N>(k, scalar);
  Mask negate = ~Mask::from_bit(scalar[0] & 1U);
  k = select(negate, k, scalar);

  // If k = n + 2 d, where d < 0 is its last digit, the last addition would be of equal points. Then
  // n - 2 d is its negative.
  const auto twice_size = from_word<N>(2 * ((1U << window) - (k[0] & ((2U << window) - 1))));
  const Mask is_negative = ~Mask::from_bit(k[0] >> window & 1U);
  Words<N> sum = k;
  add_words<N>(sum, twice_size);
  const Mask meets_itself = is_negative & equal(sum, n);
  add_words<N>(sum, twice_size);
  k = select(meets_itself, sum, k);
  k[0] ^= ~(negate.bits ^ meets_itself.bits) & 1U;
  return k;
}

template <class Bits>
struct Digit {
  Bits index;        // the digit's size is 2 index + 1
  Bits is_negative;  // a mask
};

// Digit `place` of `count`, without regard to the flag.
template <Field F>
RESIDUA_INLINE Digit<typename F::Bits> digit_of(const Rows<F>& rows, Cell scalar, unsigned window,
                                                unsigned place, unsigned count) {
  using Bits = typename F::Bits;
  const Word top = 1U << (window - 1);
  const Bits bits = rows.bits(scalar, place * window + 1, window) | (place + 1 == count ? top : 0);
  const Bits is_negative = F::equal(bits & top, Bits{});
  return {(bits ^ is_negative) & (top - 1), is_negative};
}

}  // namespace residua::arith::curve
