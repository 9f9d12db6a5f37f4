// Montgomery's reduction by a prime whose deficit is 1. With s = p + 1, the quotient Q is the low
// half of t + Q s, and each of its words needs only lower ones. So it takes additions alone.
#pragma once

#include "residua/arith/field/special_prime.hpp"

namespace residua::arith {

// Each function adds Q s to t, and returns the carry out of it. The high half is then t / R modulo
// p, and with the carry is below R + p.

// A column at a time, for any such prime.
template <Prime P, int N>
RESIDUA_INLINE Word cancel_by_columns(Words<2 * N>& t) {
  constexpr PrimeForm kForm = form_of(P);
  std::int64_t column = 0;
  RESIDUA_UNROLL
  for (int i = 0; i < 2 * N; ++i, column >>= kWordBits) {
    column += t[i];
    if (i >= N) column += t[i - N];
    RESIDUA_UNROLL
    for (int k = 0; k < PrimeForm::kMaxTerms; ++k) {
      const int term = kForm.terms[k];
      const int source = term < 0 ? i + term : i - term;
      if (term == 0 || source < 0 || source >= N) continue;
      column += term < 0 ? -std::int64_t{t[source]} : std::int64_t{t[source]};
    }
    t[i] = static_cast<Word>(column);
  }
  return static_cast<Word>(column);
}

// Words `first` to below `last` of (2^32 - 1) q, on a chain that has done those before.
RESIDUA_INLINE void times_full_word(CarryChain& chain, Words<9>& product, const Words<8>& q,
                                    int first, int last) {
  RESIDUA_UNROLL
  for (int i = 0; i < 9; ++i) {
    if (i < first || i >= last) continue;
    product[i] = i > 0 ? q[i - 1] : 0;
    chain.subtract(product[i], i < 8 ? q[i] : 0);
  }
}

// s = 2^96 + 2^192 (1 + 2^32 (2^32 - 1)), in 46 instructions for the columns' 62.
RESIDUA_INLINE Word cancel_p256(Words<16>& t) {
  Words<8> q = t.part<8>();
  CarryChain chain;
  RESIDUA_UNROLL
  for (int i = 3; i < 16; ++i) {
    chain.add(t[i], i < 11 ? q[i - 3] : 0);
    if (i < 6) q[i] = t[i];
    if (i != 7) continue;
    const DoubleWord top =
        (DoubleWord{t[7]} << kWordBits | t[6]) + (DoubleWord{q[1] - q[0]} << kWordBits | q[0]);
    q[6] = low_word(top), q[7] = high_word(top);
  }
  Word carry = 0;
  chain.finish(carry);

  Words<9> upper;
  chain = {};
  times_full_word(chain, upper, q, 0, 9);
  add_words<9>(upper, q.part<7, 1>());
  chain = {};
  RESIDUA_UNROLL
  for (int i = 6; i < 16; ++i) chain.add(t[i], i == 6 ? q[0] : upper[i - 7]);
  chain.finish(carry);
  return carry;
}

// s = (2^224 - 2^64) (2^32 - 1), in 47 instructions for the columns' 69. Two chains take turns, two
// words at a time, and each keeps its borrow meanwhile.
RESIDUA_INLINE Word cancel_sm2(Words<16>& t) {
  const auto resumed = [](int first, Word borrow) {
    CarryChain chain;
    Word nothing = 0;
    if (first > 0) chain.subtract(nothing, borrow);
    return chain;
  };
  Words<9> d;
  Word borrows[2] = {};
  RESIDUA_UNROLL
  for (int first = 0; first < 8; first += 2) {
    const bool is_last = first == 6;
    Words<8> q = t.part<8>();
    if (is_last) q[7] += d[0];
    CarryChain chain = resumed(first, borrows[0]);
    times_full_word(chain, d, q, first, is_last ? 9 : first + 2);
    borrows[0] = chain.borrow_mask();
    chain = resumed(first, borrows[1]);
    RESIDUA_UNROLL
    for (int i = 0; i < 14; ++i) {
      if (i >= first && (is_last || i < first + 2)) chain.subtract(t[i + 2], i < 9 ? d[i] : 0);
    }
    borrows[1] = chain.borrow_mask();
  }
  CarryChain chain;
  RESIDUA_UNROLL
  for (int i = 0; i < 9; ++i) chain.add(t[i + 7], d[i]);
  chain.finish(borrows[1]);
  return borrows[1];
}

template <Prime P, int Size>
RESIDUA_INLINE Word cancel_low_half(Words<Size>& t) {
  if constexpr (P == Prime::p256) {
    return cancel_p256(t);
  } else if constexpr (P == Prime::sm2) {
    return cancel_sm2(t);
  } else {
    return cancel_by_columns<P, Size / 2>(t);
  }
}

}  // namespace residua::arith
