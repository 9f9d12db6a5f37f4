// A special prime's field for a GPU, an element to a thread. An element is any integer below
// R = 2^(32 N): a carry out of it is worth R mod p, the excess, and is added back.
//
// Where the prime's deficit is 1, elements are times R, and Montgomery's reduction takes additions
// alone. Otherwise the excess is short, and the high half of a product is folded in by it.
#pragma once

#include "residua/arith/field/field.hpp"
#include "residua/arith/field/sparse_reduction.hpp"

namespace residua::arith {

template <Prime P>
class SpecialArithmetic {
 public:
  static constexpr int N = form_of(P).words();
  static constexpr bool kIsMontgomery = form_of(P).deficit == 1;
  using Value = Words<N>;

  static RESIDUA_INLINE Value add(Value x, const Value& y) {
    add_excess<kTwiceExcessWords>(x, add_excess<N>(x, add_words<N>(x, y)));
    return x;
  }
  static RESIDUA_INLINE Value subtract(Value x, const Value& y) {
    const Mask again = subtract_words<N>(x, masked(subtract_words<N>(x, y), excess()));
    subtract_words<kTwiceExcessWords>(x, masked(again, excess()));
    return x;
  }
  static RESIDUA_INLINE Value half(const Value& x) { return halved_modulo(x, prime()); }

  static RESIDUA_INLINE Value multiply(const Value& x, const Value& y) {
    return reduce(multiply_words(x, y));
  }
  static RESIDUA_INLINE Value square(const Value& x) { return reduce(square_words(x)); }
  static RESIDUA_OUTLINED Value call_multiply(Value x, Value y) { return multiply(x, y); }
  static RESIDUA_OUTLINED Value call_square(Value x) { return square(x); }

  // Not for Montgomery's form.
  static RESIDUA_INLINE Value multiply(const Value& x, Word small) {
    return fold_top(add_multiple<false>({}, x, small));
  }

  static RESIDUA_INLINE Value from_integer(const Value& integer) {
    constexpr Value kRadixSquared = power_of_two<N>(form_of(P), 2 * N * kWordBits);
    return kIsMontgomery ? call_multiply(integer, kRadixSquared) : integer;
  }
  // R is below 3 p, and Montgomery's reduction of an element is at most p.
  static RESIDUA_OUTLINED Value to_integer(Value x) {
    x = kIsMontgomery ? reduce(x.template part<2 * N>()) : reduced_once(x, prime());
    return reduced_once(x, prime());
  }

 private:
  static RESIDUA_INLINE constexpr Value prime() {
    constexpr Value kPrime = words_of<N>(form_of(P));
    return kPrime;
  }
  static RESIDUA_INLINE constexpr Value excess() {
    constexpr Value kExcess = power_of_two<N>(form_of(P), N * kWordBits);
    return kExcess;
  }

  // After a second carry an element is below the excess, so the rest of its words stay as they are.
  static constexpr int kTwiceExcessWords = [] {
    const Value twice = power_of_two<N>(form_of(P), N * kWordBits + 1);
    int words = N;
    while (twice[words - 1] == 0) --words;
    return words;
  }();

  template <int Count>
  static RESIDUA_INLINE Word add_excess(Value& x, Word carry) {
    // Given -carry, the assembler would repeat each addition to fold the negation in.
    return add_words<Count>(x, masked(~Mask{opaque(carry - 1)}, excess()));
  }

  static RESIDUA_INLINE Value reduce(const Words<2 * N>& product) {
    if constexpr (kIsMontgomery) {
      Words<2 * N> sum = product;
      const Word carry = cancel_low_half<P>(sum);
      Value x = sum.template part<N, N>();
      add_excess<N>(x, carry);
      return x;
    } else {
      static_assert(kTwiceExcessWords <= 2 && excess()[1] <= 1);
      return fold_top(add_multiple<excess()[1] == 1>(product.template part<N>(),
                                                     product.template part<N, N>(), excess()[0]));
    }
  }

  // low + high small, and also high 2^32 if asked. `small` is below 2^20.
  template <bool AndShifted>
  static RESIDUA_INLINE Words<N + 2> add_multiple(const Value& low, const Value& high, Word small) {
    Words<N + 2> sums[2] = {};
    sums[0] = low.template part<N + 2>();
    RESIDUA_UNROLL
    for (int i = 0; i < N; ++i) sums[1][i + 1] = AndShifted ? high[i] : 0;
    RESIDUA_UNROLL
    for (int parity = 0; parity < 2; ++parity) {
      CarryChain chain;
      RESIDUA_UNROLL
      for (int i = parity; i < N; i += 2) {
        chain.multiply_add(sums[parity][i], sums[parity][i + 1], high[i], small);
      }
      if (parity == 0 || AndShifted) chain.finish(sums[parity][N + parity]);
    }
    CarryChain chain;
    RESIDUA_UNROLL
    for (int i = 1; i < (AndShifted ? N + 2 : N + 1); ++i) chain.add(sums[0][i], sums[1][i]);
    return sums[0];
  }

  // The two top words are below 2^33, and below 2^21 unless the excess has two words.
  static RESIDUA_INLINE Value fold_top(const Words<N + 2>& sum) {
    Value x = sum.template part<N>();
    if constexpr (excess()[1] == 0) {
      add_excess<1>(x, add_words<N>(x, from_word<1>(sum[N] * excess()[0])));
    } else {
      const DoubleWord low = multiply_add(sum[N], excess()[0]);
      const DoubleWord high = DoubleWord{high_word(low) + sum[N + 1] * excess()[0]} + sum[N];
      const Words<3> folded{{low_word(low), low_word(high), high_word(high) + sum[N + 1]}};
      add_excess<3>(x, add_words<N>(x, folded));
    }
    return x;
  }
};

template <Prime P, bool IsCold>
struct SpecialElement {
  using Arithmetic = SpecialArithmetic<P>;
  using Self = SpecialElement;
  struct Small {
    Word value;
  };

  typename Arithmetic::Value value;

  RESIDUA_INLINE explicit operator SpecialElement<P, !IsCold>() const { return {value}; }

  friend RESIDUA_INLINE Self operator+(const Self& x, const Self& y) {
    return {Arithmetic::add(x.value, y.value)};
  }
  friend RESIDUA_INLINE Self operator-(const Self& x, const Self& y) {
    return {Arithmetic::subtract(x.value, y.value)};
  }
  friend RESIDUA_INLINE Self operator*(const Self& x, const Self& y) {
    if constexpr (IsCold) {
      return {Arithmetic::call_multiply(x.value, y.value)};
    } else {
      return {Arithmetic::multiply(x.value, y.value)};
    }
  }
  friend RESIDUA_INLINE Self squared(const Self& x) {
    if constexpr (IsCold) {
      return {Arithmetic::call_square(x.value)};
    } else {
      return {Arithmetic::square(x.value)};
    }
  }
  friend RESIDUA_INLINE Self operator*(const Self& x, Small y) {
    return {Arithmetic::multiply(x.value, y.value)};
  }
  friend RESIDUA_INLINE Self halved(const Self& x) { return {Arithmetic::half(x.value)}; }
  friend RESIDUA_INLINE Self select(Word mask, const Self& if_set, const Self& if_clear) {
    return {arith::select(Mask{mask}, if_set.value, if_clear.value)};
  }
  friend RESIDUA_INLINE Lanes<typename Arithmetic::Value, 1> to_integers(const Self& x) {
    return {{Arithmetic::to_integer(x.value)}};
  }
  friend RESIDUA_INLINE Word is_zero(const Self& x) { return equal(to_integers(x)[0], {}).bits; }
  friend RESIDUA_INLINE Word is_odd(const Self& x) { return 0U - (to_integers(x)[0][0] & 1U); }
};

template <Prime P, bool IsCold = false>
struct SpecialField : OneLane {
  using Element = SpecialElement<P, IsCold>;
  static constexpr int kWords = form_of(P).words();
  static constexpr TableForm kTableForm{
      SpecialArithmetic<P>::kIsMontgomery ? kWords * kWordBits : 0, kWordBits, kWords};

  static RESIDUA_INLINE SpecialField<P, true> cold() { return {}; }
  static RESIDUA_INLINE Element zero() { return {}; }
  static RESIDUA_INLINE Element from_integers(const Lanes<Words<kWords>, 1>& integers) {
    return {SpecialArithmetic<P>::from_integer(integers[0])};
  }
  static RESIDUA_INLINE Element table_entry(const Word* entry) {
    return {load_words<kWords>(entry)};
  }
  static RESIDUA_INLINE auto small(Word value) {
    if constexpr (SpecialArithmetic<P>::kIsMontgomery) {
      return from_integers({{from_word<kWords>(value)}});
    } else {
      return typename Element::Small{value};
    }
  }
};

}  // namespace residua::arith
