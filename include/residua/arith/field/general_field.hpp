// The field of any odd prime of up to N words, for host and device, in Montgomery's form with
// R = 2^(32 N). Every element is fully reduced, and every operation is a call.
#pragma once

#include <cstdint>
#include <cstring>

#include "residua/arith/field/field.hpp"
#include "residua/arith/integer/column_sum.hpp"

namespace residua::arith {

inline constexpr int kMaxFieldWords = 14;
using FieldInteger = Words<padded_words(kMaxFieldWords)>;

// Public. R is that of the field which reads it.
struct alignas(16) FieldModulus {
  FieldInteger value;
  FieldInteger inverse;        // -1 / value modulo R
  FieldInteger radix_squared;  // modulo value
};

// A GPU works in words. The host has limbs of two, which halves the carries.
template <int N>
class GeneralArithmetic {
 public:
  using Value = Words<N>;

#ifdef __CUDA_ARCH__
  static RESIDUA_OUTLINED Value add(Value x, Value y, const FieldModulus* m) {
    const Word carry = add_words<N>(x, y);
    return reduced_once(x, load_words<N>(m->value.word), carry);
  }
  static RESIDUA_OUTLINED Value subtract(Value x, Value y, const FieldModulus* m) {
    const Mask borrow = subtract_words<N>(x, y);
    add_words<N>(x, masked(borrow, load_words<N>(m->value.word)));
    return x;
  }
  static RESIDUA_OUTLINED Value multiply(Value x, Value y, const FieldModulus* m) {
    const Value modulus = load_words<N>(m->value.word);
    Words<2 * N> sum = multiply_words(x, y);
    const Value quotient =
        multiply_words(sum.template part<N>(), load_words<N>(m->inverse.word)).template part<N>();
    const Word carry = add_words<2 * N>(sum, multiply_words(quotient, modulus));
    return reduced_once(sum.template part<N, N>(), modulus, carry);
  }
#else
  static RESIDUA_OUTLINED Value add(const Value& x, const Value& y, const FieldModulus* m) {
    Limbs sum = limbs_of(x);
    const Limb carry = add_limbs(sum.limb, limbs_of(y).limb, kLimbs);
    return reduced(sum, carry, m);
  }
  static RESIDUA_OUTLINED Value subtract(const Value& x, const Value& y, const FieldModulus* m) {
    Limbs difference = limbs_of(x);
    const auto borrow =
        static_cast<Word>(subtract_limbs(difference.limb, limbs_of(y).limb, kLimbs));
    add_limbs_if(Mask::from_bit(borrow), difference.limb, limbs_of(m->value).limb, kLimbs);
    return __builtin_bit_cast(Value, difference);
  }
  static RESIDUA_OUTLINED Value multiply(const Value& x, const Value& y, const FieldModulus* m) {
    Limbs product;
    const Limb carry =
        montgomery_product<kLimbs>(product.limb, limbs_of(x).limb, limbs_of(y).limb,
                                   limbs_of(m->value).limb, limbs_of(m->inverse).limb[0]);
    return reduced(product, carry, m);
  }

 private:
  using Limb = std::uint64_t;
  static constexpr int kLimbs = N / 2;
  struct Limbs {
    Limb limb[kLimbs];
  };

  template <int Size>
  static RESIDUA_INLINE Limbs limbs_of(const Words<Size>& x) {
    Limbs limbs;
    std::memcpy(limbs.limb, x.word, sizeof limbs);
    return limbs;
  }
  static RESIDUA_INLINE Value reduced(Limbs x, Limb carry, const FieldModulus* m) {
    reduce_once(x.limb, carry, limbs_of(m->value).limb, kLimbs);
    return __builtin_bit_cast(Value, x);
  }
#endif
};

template <int N>
struct GeneralElement {
  using Arithmetic = GeneralArithmetic<N>;
  using Self = GeneralElement;

  Words<N> value;
  const FieldModulus* modulus;

  friend RESIDUA_INLINE Self operator+(const Self& x, const Self& y) {
    return {Arithmetic::add(x.value, y.value, x.modulus), x.modulus};
  }
  friend RESIDUA_INLINE Self operator-(const Self& x, const Self& y) {
    return {Arithmetic::subtract(x.value, y.value, x.modulus), x.modulus};
  }
  friend RESIDUA_INLINE Self operator*(const Self& x, const Self& y) {
    return {Arithmetic::multiply(x.value, y.value, x.modulus), x.modulus};
  }
  friend RESIDUA_INLINE Self squared(const Self& x) { return x * x; }
  friend RESIDUA_INLINE Self halved(const Self& x) {
    return {halved_modulo(x.value, load_words<N>(x.modulus->value.word)), x.modulus};
  }
  friend RESIDUA_INLINE Self select(Word mask, const Self& if_set, const Self& if_clear) {
    return {arith::select(Mask{mask}, if_set.value, if_clear.value), if_clear.modulus};
  }
  friend RESIDUA_INLINE Words<N> to_integer(const Self& x) {
    return Arithmetic::multiply(x.value, from_word<N>(1), x.modulus);
  }
  friend RESIDUA_INLINE Lanes<Words<N>, 1> to_integers(const Self& x) { return {{to_integer(x)}}; }
  friend RESIDUA_INLINE Word is_zero(const Self& x) { return equal(x.value, {}).bits; }
  friend RESIDUA_INLINE Word is_odd(const Self& x) { return 0U - (to_integer(x)[0] & 1U); }
};

template <int N>
class GeneralField : public OneLane {
 public:
  using Element = GeneralElement<N>;
  static constexpr int kWords = N;
  static constexpr TableForm kTableForm{N * kWordBits, kWordBits, N};

  // The modulus outlives the field and its elements.
  RESIDUA_INLINE explicit GeneralField(const FieldModulus& modulus) : modulus_(&modulus) {}

  [[nodiscard]] RESIDUA_INLINE Words<N> modulus() const {
    return load_words<N>(modulus_->value.word);
  }
  [[nodiscard]] RESIDUA_INLINE GeneralField cold() const { return *this; }
  [[nodiscard]] RESIDUA_INLINE Element zero() const { return {from_word<N>(0), modulus_}; }
  // The element that stands for R.
  [[nodiscard]] RESIDUA_INLINE Element radix() const {
    return table_entry(modulus_->radix_squared.word);
  }
  [[nodiscard]] RESIDUA_INLINE Element from_integer(const Words<N>& integer) const {
    return Element{integer, modulus_} * radix();
  }
  [[nodiscard]] RESIDUA_INLINE Element from_integers(const Lanes<Words<N>, 1>& integers) const {
    return from_integer(integers[0]);
  }
  [[nodiscard]] RESIDUA_INLINE Element table_entry(const Word* entry) const {
    return {load_words<N>(entry), modulus_};
  }
  [[nodiscard]] RESIDUA_INLINE Element small(Word value) const {
    return from_integer(from_word<N>(value));
  }

 private:
  const FieldModulus* modulus_;
};

}  // namespace residua::arith
