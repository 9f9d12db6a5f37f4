// Constant-time arithmetic on arrays of 32-bit or 64-bit limbs, least significant first. Counts are
// public. An output may be the same array as an input unless a function says otherwise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "residua/arith/integer/word.hpp"

namespace residua::arith {

template <class Limb>
inline constexpr unsigned kBitsOf = 8 * sizeof(Limb);

// Holds a product of two limbs plus two more limbs.
template <class Limb>
using DoubleLimb = std::conditional_t<sizeof(Limb) == sizeof(Word), DoubleWord, __uint128_t>;

template <class Limb>
RESIDUA_INLINE Limb high_limb(DoubleLimb<Limb> value) {
  auto high = static_cast<Limb>(value >> kBitsOf<Limb>);
  RESIDUA_DERIVED_FROM(high, value);
  return high;
}

// The mask, as wide as a limb.
template <class Limb>
RESIDUA_INLINE Limb widened(Mask mask) {
  return static_cast<Limb>(DoubleWord{mask.bits} << kWordBits | mask.bits);
}

// a + b + carry. The carry, in and out, is 0 or 1.
template <class Limb>
RESIDUA_INLINE Limb add_with_carry(Limb a, Limb b, Limb& carry) {
  const Limb partial = a + b;
  const Limb sum = partial + carry;
  carry = static_cast<Limb>(partial < a) + static_cast<Limb>(sum < partial);
  return sum;
}

// a - b - borrow. The borrow, in and out, is 0 or 1.
template <class Limb>
RESIDUA_INLINE Limb subtract_with_borrow(Limb a, Limb b, Limb& borrow) {
  const Limb partial = a - b;
  const Limb difference = partial - borrow;
  borrow = static_cast<Limb>(a < b) + static_cast<Limb>(partial < borrow);
  return difference;
}

// The low limb of a b + addend + carry; the high limb becomes the carry.
template <class Limb>
RESIDUA_INLINE Limb multiply_with_carry(Limb a, Limb b, Limb addend, Limb& carry) {
  const DoubleLimb<Limb> product = DoubleLimb<Limb>{a} * b;
  Limb low = static_cast<Limb>(product) + addend;
  Limb high = high_limb<Limb>(product) + static_cast<Limb>(low < addend);
  low += carry;
  high += static_cast<Limb>(low < carry);
  carry = high;
  return low;
}

// x += y if the mask is set. Returns the carry.
template <class Limb>
RESIDUA_INLINE Limb add_limbs_if(Mask mask, Limb* x, const Limb* y, std::size_t count) {
  const Limb keep = widened<Limb>(mask);
  Limb carry = 0;
  for (std::size_t i = 0; i < count; ++i) x[i] = add_with_carry<Limb>(x[i], y[i] & keep, carry);
  return carry;
}

// x -= y if the mask is set. Returns the borrow.
template <class Limb>
RESIDUA_INLINE Limb subtract_limbs_if(Mask mask, Limb* x, const Limb* y, std::size_t count) {
  const Limb keep = widened<Limb>(mask);
  Limb borrow = 0;
  for (std::size_t i = 0; i < count; ++i) {
    x[i] = subtract_with_borrow<Limb>(x[i], y[i] & keep, borrow);
  }
  return borrow;
}

// x += y. Returns the carry.
template <class Limb>
RESIDUA_INLINE Limb add_limbs(Limb* x, const Limb* y, std::size_t count) {
  return add_limbs_if(~Mask{0}, x, y, count);
}

// x -= y. Returns the borrow.
template <class Limb>
RESIDUA_INLINE Limb subtract_limbs(Limb* x, const Limb* y, std::size_t count) {
  return subtract_limbs_if(~Mask{0}, x, y, count);
}

// x = y if the mask is set.
template <class Limb>
RESIDUA_INLINE void copy_limbs_if(Mask mask, Limb* x, const Limb* y, std::size_t count) {
  const Limb take = widened<Limb>(mask);
  for (std::size_t i = 0; i < count; ++i) x[i] = (y[i] & take) | (x[i] & ~take);
}

template <class Limb>
RESIDUA_INLINE Mask limbs_less(const Limb* a, const Limb* b, std::size_t count) {
  Limb borrow = 0;
  for (std::size_t i = 0; i < count; ++i) subtract_with_borrow(a[i], b[i], borrow);
  return Mask::from_bit(static_cast<Word>(borrow));
}

template <class Limb>
RESIDUA_INLINE Mask limbs_equal(const Limb* a, const Limb* b, std::size_t count) {
  DoubleWord difference = 0;
  for (std::size_t i = 0; i < count; ++i) difference |= a[i] ^ b[i];
  return Mask::equal(low_word(difference) | high_word(difference), 0);
}

// Brings x, with `carry` (0 or 1) as one more limb, from below 2 modulus to below the modulus.
template <class Limb>
RESIDUA_INLINE void reduce_once(Limb* x, Limb carry, const Limb* modulus, std::size_t count) {
  const Mask too_large = Mask::from_bit(static_cast<Word>(carry)) | ~limbs_less(x, modulus, count);
  subtract_limbs_if(too_large, x, modulus, count);
}

// x += y factor. Returns the limb that carries out.
template <class Limb>
RESIDUA_INLINE Limb add_multiple(Limb* x, const Limb* y, Limb factor, std::size_t count) {
  Limb carry = 0;
  for (std::size_t i = 0; i < count; ++i) x[i] = multiply_with_carry(y[i], factor, x[i], carry);
  return carry;
}

// x -= y factor. Returns the limb that is borrowed. Uses x - p = ~(~x + p).
template <class Limb>
RESIDUA_INLINE Limb subtract_multiple(Limb* x, const Limb* y, Limb factor, std::size_t count) {
  Limb borrow = 0;
  for (std::size_t i = 0; i < count; ++i) {
    x[i] = ~multiply_with_carry<Limb>(y[i], factor, ~x[i], borrow);
  }
  return borrow;
}

// product = a b, in a_count + b_count limbs that overlap neither operand.
template <class Limb>
RESIDUA_INLINE void multiply_limbs(Limb* product, const Limb* a, std::size_t a_count, const Limb* b,
                                   std::size_t b_count) {
  for (std::size_t i = 0; i < a_count; ++i) product[i] = 0;
  for (std::size_t i = 0; i < b_count; ++i) {
    product[a_count + i] = add_multiple(product + i, a, b[i], a_count);
  }
}

}  // namespace residua::arith
