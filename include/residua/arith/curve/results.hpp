// The tasks that turn projective products into affine results, sharing inversions between items.
#pragma once

#include "residua/arith/curve/decode.hpp"
#include "residua/arith/integer/safegcd.hpp"

namespace residua::arith::curve {

template <int N>
using GeneralRows = Rows<GeneralField<N>>;

#ifdef __CUDA_ARCH__
using InversionLimb = std::int32_t;
#else
using InversionLimb = std::int64_t;
#endif

template <int N>
RESIDUA_OUTLINED Words<N> inverse_of(Words<N> value, Words<N> modulus) {
  InversionLimb scratch[safegcd_scratch_limbs<InversionLimb>(N)];
  invert<InversionLimb>(value.word, value.word, modulus.word, N, scratch, 1);
  wipe_array(scratch);
  return value;
}

// Every `stride`th item from `first`, below `end`. There is at least one.
struct ItemSet {
  unsigned first, stride, end;
};

// Each target becomes 1 / source, with one inversion for them all (Montgomery, 1987). A source is
// below the modulus. One that is 0 gives 0 and spoils no other.
//
// The integers serve as elements unconverted: the powers of R cancel.
template <int N>
RESIDUA_INLINE void invert_all(Place sources, Place targets, const FieldModulus& modulus,
                               ItemSet items) {
  using E = GeneralElement<N>;
  const GeneralField<N> field(modulus);
  const E unit{from_word<N>(1), &modulus};
  const auto nonzero = [&](const E& x) { return select(is_zero(x), unit, x); };

  E product = unit;
  unsigned item = items.first;
  RESIDUA_ROLLED
  for (; item < items.end; item += items.stride) {
    store_words(targets[item], product.value);
    product = product * nonzero(field.table_entry(sources[item]));
  }
  E inverse{inverse_of(product.value, field.modulus()), &modulus};
  RESIDUA_ROLLED
  while (item != items.first) {
    item -= items.stride;
    const E source = field.table_entry(sources[item]);
    const E result = inverse * field.table_entry(targets[item]);
    store_words(targets[item], masked({~is_zero(source)}, result.value));
    inverse = inverse * nonzero(source);
  }
}

// The product over z_inverse. One that is not on the curve, as a fault in the arithmetic would
// leave it, has the outcome `fault`. So has the neutral point of a Weierstrass curve.
template <int N>
RESIDUA_INLINE void make_affine(const GeneralRows<N>& rows) {
  const auto z_inverse = rows.load(Cell::z_inverse);
  const auto x = rows.load(Cell::product_x) * z_inverse;
  Words<N> result = to_integer(x);
  Word is_sound = ~0U;
  if (rows.curve().shape != Shape::montgomery) {
    const auto y = rows.load(Cell::product_y) * z_inverse;
    const auto yy = squared(y);
    const Words<N> ordinate = to_integer(y);
    if (rows.curve().shape == Shape::weierstrass) {
      is_sound = is_zero(yy - weierstrass_cubic(rows, x)) & ~is_zero(z_inverse);
      store_words(rows.at(Cell::result_y), ordinate);
    } else {
      const auto xx = squared(x);
      is_sound = is_zero(yy - xx - rows.one() - rows.constant(rows.curve().b) * xx * yy);
      const Word sign = result[0] << (kWordBits - 1);
      result = ordinate;
      result[N - 1] |= sign;
    }
  }
  store_words(rows.at(Cell::result_x), result);
  Word& outcome = *rows.at(Cell::outcome);
  outcome = concluded(
      rows.task(),
      outcome_if(is_sound, rows.task().follows_decode ? outcome : kSound, Outcome::fault));
}

}  // namespace residua::arith::curve
