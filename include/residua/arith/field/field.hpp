// A field is a ring for one fixed prime, whose elements are plain values with operators. Curve laws
// are compiled on it, as their products are too cheap to interpret.
#pragma once

#include <concepts>

#include "residua/arith/integer/words.hpp"
#include "residua/arith/ring/ring.hpp"

namespace residua::arith {

// How a field keeps a public table: each element times 2^radix_bits, in `limbs` limbs of
// `limb_bits` bits, each of which starts a word.
struct TableForm {
  unsigned radix_bits;
  unsigned limb_bits;
  unsigned limbs;
  bool is_for_tensor_cores = false;  // in the order of curve/tensor_table.hpp

  [[nodiscard]] RESIDUA_INLINE constexpr unsigned words() const {
    return limb_bits == kWordBits ? limbs : 2 * limbs;
  }
};

// Bits holds a word for each lane. A mask is Bits that are all ones or all zeros in each lane.
// Sums may be of any length. No branch or address depends on an element or on Bits.
template <class F>
concept Field = requires(const F field, const typename F::Element x, typename F::Bits bits,
                         Lanes<Words<F::kWords>, F::kLanes> integers, const Word* table) {
  { F::kTableForm } -> std::convertible_to<TableForm>;
  { x + x - x* squared(x) } -> std::same_as<typename F::Element>;
  halved(x);
  x* field.small(Word{});  // below 2^17
  select(bits, x, x);
  bits = is_zero(x) & is_odd(x) & F::equal(bits, bits);

  field.zero();
  field.from_integers(integers);  // which need not be reduced
  integers = to_integers(x);      // fully reduced
  field.table_entry(table);       // in every lane

  // The same elements, where a product is a call: for code that runs once. They convert both ways.
  static_cast<typename F::Element>(field.cold().zero());
};

// The same integer in every lane.
template <class F>
RESIDUA_INLINE typename F::Element constant(const F& field, const Words<F::kWords>& integer) {
  Lanes<Words<F::kWords>, F::kLanes> integers;
  for (int lane = 0; lane < F::kLanes; ++lane) integers[lane] = integer;
  return field.from_integers(integers);
}

// What the fields with one lane share.
struct OneLane {
  static constexpr int kLanes = 1;
  using Bits = Word;

  static RESIDUA_INLINE Bits equal(Bits a, Bits b) { return Mask::equal(a, b).bits; }
  static RESIDUA_INLINE Bits gather(const Lanes<Word, 1>& words) { return words[0]; }
  static RESIDUA_INLINE Word lane(Bits bits, int /*lane*/) { return bits; }
};

// All threads of a block call it. A loop too long for the instruction cache is then fetched once
// for them all.
RESIDUA_INLINE void keep_in_step() {
#ifdef __CUDA_ARCH__
  __syncthreads();
#endif
}

}  // namespace residua::arith
