// Integers of a fixed number of words, which a GPU keeps in registers. Loads, stores and products
// take an even number.
#pragma once

#include <cstring>

#include "residua/arith/integer/carry_chain.hpp"

namespace residua::arith {

template <int N>
struct Words {
  Word word[N];

  RESIDUA_INLINE constexpr Word& operator[](int i) { return word[i]; }
  RESIDUA_INLINE constexpr const Word& operator[](int i) const { return word[i]; }

  template <int Count, int First = 0>
  [[nodiscard]] RESIDUA_INLINE Words<Count> part() const {
    Words<Count> result;
    RESIDUA_UNROLL
    for (int i = 0; i < Count; ++i) result[i] = First + i < N ? word[First + i] : 0;
    return result;
  }
};

// Use this, not braces: nvcc 13.0 leaves the other words undefined in a nested initialiser.
template <int N>
RESIDUA_INLINE constexpr Words<N> from_word(Word word) {
  Words<N> x{};
  x[0] = word;
  return x;
}

// At most 64 bits, from a public position. Those past the end are 0.
template <int N>
RESIDUA_INLINE constexpr DoubleWord bit_field(const Words<N>& x, unsigned position, unsigned bits) {
  const auto first = static_cast<int>(position / kWordBits);
  __uint128_t window = 0;
  for (int i = first + 2; i >= first; --i) window = window << kWordBits | (i < N ? x[i] : 0);
  return static_cast<DoubleWord>(window >> position % kWordBits) & ~DoubleWord{0} >> (64 - bits);
}

// In memory an integer is aligned to 16 bytes, and padded to a multiple of them.
RESIDUA_INLINE constexpr unsigned padded_words(unsigned words) { return (words + 3) / 4 * 4; }

template <int N>
RESIDUA_INLINE Words<N> load_words(const Word* source) {
  Words<N> x;
#ifdef __CUDA_ARCH__
  RESIDUA_UNROLL
  for (int i = 0; i < N; i += 4) {
    const uint4 quad = *reinterpret_cast<const uint4*>(source + i);
    x[i] = quad.x, x[i + 1] = quad.y;
    if (i + 2 < N) x[i + 2] = quad.z, x[i + 3] = quad.w;
  }
#else
  std::memcpy(x.word, source, sizeof x.word);
#endif
  return x;
}

template <int N>
RESIDUA_INLINE void store_words(Word* target, const Words<N>& x) {
#ifdef __CUDA_ARCH__
  RESIDUA_UNROLL
  for (int i = 0; i < N; i += 4) {
    const Words<padded_words(N)> all = x.template part<padded_words(N)>();
    *reinterpret_cast<uint4*>(target + i) = {all[i], all[i + 1], all[i + 2], all[i + 3]};
  }
#else
  std::memcpy(target, x.word, sizeof x.word);
#endif
}

// The lowest Count words of x gain those of y. Returns the carry, 0 or 1.
template <int Count, int N, int M>
RESIDUA_INLINE Word add_words(Words<N>& x, const Words<M>& y) {
  CarryChain chain;
  RESIDUA_UNROLL
  for (int i = 0; i < Count; ++i) chain.add(x[i], i < M ? y[i] : 0);
  Word carry = 0;
  chain.finish(carry);
  return carry;
}

// Likewise they lose them. The mask is set on a borrow.
template <int Count, int N>
RESIDUA_INLINE Mask subtract_words(Words<N>& x, const Words<N>& y) {
  CarryChain chain;
  RESIDUA_UNROLL
  for (int i = 0; i < Count; ++i) chain.subtract(x[i], y[i]);
  return {chain.borrow_mask()};
}

template <int N>
RESIDUA_INLINE Words<N> masked(Mask mask, Words<N> x) {
  RESIDUA_UNROLL
  for (int i = 0; i < N; ++i) x[i] &= mask.bits;
  return x;
}

template <int N>
RESIDUA_INLINE Words<N> select(Mask mask, const Words<N>& if_set, Words<N> if_clear) {
  RESIDUA_UNROLL
  for (int i = 0; i < N; ++i) if_clear[i] = mask.select(if_set[i], if_clear[i]);
  return if_clear;
}

template <int N>
RESIDUA_INLINE Mask equal(const Words<N>& a, const Words<N>& b) {
  Word difference = 0;
  RESIDUA_UNROLL
  for (int i = 0; i < N; ++i) difference |= a[i] ^ b[i];
  return Mask::equal(difference, 0);
}

template <int N>
RESIDUA_INLINE Mask less(Words<N> a, const Words<N>& b) {
  return {opaque(subtract_words<N>(a, b).bits)};
}

// x - m, unless that is negative. `carry` is a further word of an x below 2 m.
template <int N>
RESIDUA_INLINE Words<N> reduced_once(const Words<N>& x, const Words<N>& m, Word carry = 0) {
  Words<N> lower = x;
  const Mask borrow = subtract_words<N>(lower, m);
  return select({opaque(borrow.bits + carry)}, x, lower);
}

// (x + m) / 2 for an odd x, else x / 2.
template <int N>
RESIDUA_INLINE Words<N> halved_modulo(Words<N> x, const Words<N>& m) {
  const Word carry = add_words<N>(x, masked(Mask::from_bit(x[0] & 1U), m));
  RESIDUA_UNROLL
  for (int i = 0; i < N; ++i) x[i] = x[i] >> 1U | (i + 1 < N ? x[i + 1] : carry) << (kWordBits - 1);
  return x;
}

// The sum of the products a[j] b[i], or of those with j > i alone. Those at even and at odd offsets
// go to separate arrays, so that each lands on a register pair. A chain that ends with a's top word
// cannot carry: its last pair holds nothing but the carry of the row before.
//
// So an array's rows can be one chain. That keeps the assembler from starting all the rows at once,
// which takes more carry flags than there are.
template <bool AboveDiagonal, int N>
RESIDUA_INLINE Words<2 * N> sum_of_products(const Words<N>& a, const Words<N>& b) {
  Words<2 * N> sums[2] = {};
  RESIDUA_UNROLL
  for (int parity = 0; parity < 2; ++parity) {
    Words<2 * N>& sum = sums[parity];
    CarryChain chain;
    RESIDUA_UNROLL
    for (int i = 0; i < N; ++i) {
      RESIDUA_UNROLL
      for (int j = (i + parity) % 2; j < N; j += 2) {
        if (AboveDiagonal && j <= i) continue;
        chain.multiply_add(sum[i + j], sum[i + j + 1], a[j], b[i]);
        if (j == N - 2 && i > 0) sum[i + N] = chain.take_carry();
      }
    }
  }
  CarryChain chain;
  RESIDUA_UNROLL
  for (int i = AboveDiagonal ? 2 : 1; i < 2 * N; ++i) chain.add(sums[1][i], sums[0][i]);
  sums[1][0] = sums[0][0];
  return sums[1];
}

template <int N>
RESIDUA_INLINE Words<2 * N> multiply_words(const Words<N>& a, const Words<N>& b) {
  return sum_of_products<false>(a, b);
}

template <int N>
RESIDUA_INLINE Words<2 * N> square_words(const Words<N>& a) {
  Words<2 * N> sum = sum_of_products<true>(a, a);
  RESIDUA_UNROLL
  for (int i = 2 * N - 1; i > 0; --i) sum[i] = sum[i] << 1U | sum[i - 1] >> (kWordBits - 1);
  CarryChain chain;
  RESIDUA_UNROLL
  for (int i = 0; i < N; ++i) chain.multiply_add(sum[2 * i], sum[2 * i + 1], a[i], a[i]);
  return sum;
}

}  // namespace residua::arith
