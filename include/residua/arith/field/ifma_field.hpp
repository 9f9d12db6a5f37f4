// A special prime's field on AVX-512 IFMA, eight elements at a time, in Montgomery's form with
// R = 2^(52 L), which is at least 16 p. An element has limbs below 2^52, and is below 2.01 p.
//
// Written in signed limbs the prime is mostly zeros, which the reductions skip.
#pragma once

#include "residua/arith/field/field.hpp"
#include "residua/arith/field/special_prime.hpp"
#include "residua/arith/ring/ifma_vector.hpp"

namespace residua::arith::ifma {

template <Prime P>
class FieldElement {
 public:
  static constexpr int kWords = form_of(P).words();
  static constexpr int L = (form_of(P).bits + 3) / kLimbBits + 1;
  using Self = FieldElement;
  using Integers = Lanes<Words<kWords>, kVectorLanes>;

  struct Small {
    Word value;  // below 2^17
  };

  Vector limb[L];

  static RESIDUA_OUTLINED Self from_integers(const Integers& integers) {
    constexpr Words<kWords> kRadixSquared = power_of_two<kWords>(form_of(P), 2 * L * kLimbBits);
    Lanes<const Word*, kVectorLanes> sources;
    for (int lane = 0; lane < kVectorLanes; ++lane) sources[lane] = integers[lane].word;
    Self x;
    read_limbs(x.limb, L, sources, kWords);
    Self factor;
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < L; ++i)
      factor.limb[i] = Vector{} + bit_field(kRadixSquared, i * kLimbBits, kLimbBits);
    return x * factor;
  }
  friend RESIDUA_OUTLINED Integers to_integers(const Self& x) {
    Integers integers;
    Lanes<Word*, kVectorLanes> targets;
    for (int lane = 0; lane < kVectorLanes; ++lane) targets[lane] = integers[lane].word;
    write_limbs(targets, kWords, x.canonical().limb, L);
    return integers;
  }
  friend RESIDUA_INLINE Vector is_zero(const Self& x) {
    Vector any{};
    for (const Vector part : x.canonical().limb) any |= part;
    return shift_signed(any - 1, 63);
  }
  friend RESIDUA_INLINE Vector is_odd(const Self& x) { return 0 - (x.canonical().limb[0] & 1); }

  friend RESIDUA_INLINE Self operator+(const Self& x, const Self& y) {
    Self sum;
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < L; ++i) sum.limb[i] = x.limb[i] + y.limb[i];
    return sum.near_prime();
  }
  friend RESIDUA_INLINE Self operator-(const Self& x, const Self& y) {
    Self difference;
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < L; ++i) difference.limb[i] = x.limb[i] - y.limb[i];
    return difference.near_prime();
  }
  friend RESIDUA_INLINE Self halved(const Self& x) {
    Self even = x.plus_prime_times(x.limb[0] & 1);
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < L; ++i) {
      if (i > 0) even.limb[i - 1] += (even.limb[i] & 1) << (kLimbBits - 1);
      even.limb[i] = shift_signed(even.limb[i], 1);
    }
    return carried(even.limb);
  }
  friend RESIDUA_INLINE Self select(Vector mask, const Self& if_set, const Self& if_clear) {
    Self x;
    mask = in_register(mask);
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < L; ++i) x.limb[i] = (if_set.limb[i] & mask) | (if_clear.limb[i] & ~mask);
    return x;
  }

  friend RESIDUA_OUTLINED Self operator*(const Self& x, const Self& y) {
    Vector columns[2 * L] = {};
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < L; ++i) {
      RESIDUA_IFMA_UNROLL
      for (int j = 0; j < L; ++j) add_product(columns + i + j, x.limb[i], y.limb[j]);
    }
    return reduce(columns);
  }
  // The top column wraps, but what is left of it after the reduction is right.
  friend RESIDUA_INLINE Self operator*(const Self& x, Small y) {
    constexpr unsigned kTopBits = form_of(P).bits % kLimbBits;
    Vector columns[L + 1] = {};
    Self product;
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < L; ++i) {
      add_product(columns + i, x.limb[i], Vector{} + y.value);
      product.limb[i] = columns[i];
    }
    const Vector multiple = (columns[L] << (kLimbBits - kTopBits)) + (columns[L - 1] >> kTopBits);
    product.limb[L - 1] += columns[L] << kLimbBits;
    return carried(product.plus_prime_times(0 - multiple).limb);
  }
  friend RESIDUA_OUTLINED Self squared(const Self& x) {
    Vector columns[2 * L] = {};
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < L; ++i) {
      RESIDUA_IFMA_UNROLL
      for (int j = i + 1; j < L; ++j) add_product(columns + i + j, x.limb[i], x.limb[j]);
    }
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < L; ++i) {
      columns[2 * i] += columns[2 * i];
      columns[2 * i + 1] += columns[2 * i + 1];
      add_product(columns + 2 * i, x.limb[i], x.limb[i]);
    }
    return reduce(columns);
  }

 private:
  struct SignedLimbs {
    std::int64_t limb[L];
  };
  static constexpr SignedLimbs kPrime = [] {
    constexpr PrimeForm kForm = form_of(P);
    SignedLimbs p{{-std::int64_t{kForm.deficit}}};
    p.limb[L - 1] += std::int64_t{1} << kForm.bits % kLimbBits;
    for (int word = 1; word < kWords; ++word) {
      const unsigned bit = word * kWordBits;
      p.limb[bit / kLimbBits] += kForm.term_at(word) * (std::int64_t{1} << bit % kLimbBits);
    }
    return p;
  }();
  static constexpr std::uint64_t kInverse = negated_inverse(kPrime.limb[0]) & kLimbMask;

  static RESIDUA_INLINE void add_product(Vector* columns, Vector a, Vector b) {
    columns[0] = add_low(columns[0], a, b);
    columns[1] = add_high(columns[1], a, b);
  }

  // From signed columns, whose sum is not negative.
  static RESIDUA_INLINE Self carried(const Vector* columns) {
    Self x;
    Vector carry{};
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < L; ++i) {
      const Vector sum = columns[i] + carry;
      x.limb[i] = i + 1 < L ? sum & kLimbMask : sum;
      carry = shift_signed(sum, kLimbBits);
    }
    return x;
  }

  // The result is below columns / R + p.
  static RESIDUA_INLINE Self reduce(Vector (&columns)[2 * L]) {
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < L; ++i) {
      const Vector quotient =
          kInverse == 1 ? columns[i] : add_low(Vector{}, columns[i], Vector{} + kInverse);
      // The low half of the first product rounds the column to a multiple of 2^52, up or down.
      columns[i + 1] += shift_signed(columns[i] + (kPrime.limb[0] > 0 ? kLimbMask : 0), kLimbBits);
      RESIDUA_IFMA_UNROLL
      for (int j = kInverse == 1 ? 1 : 0; j < L; ++j) {
        const std::int64_t digit = kPrime.limb[j];
        if (digit > 0) add_product(columns + i + j, quotient, Vector{} + digit);
        if (digit >= 0) continue;
        Vector product[2] = {};
        add_product(product, quotient, Vector{} - digit);
        columns[i + j] -= product[0];
        columns[i + j + 1] -= product[1];
      }
    }
    return carried(columns + L);
  }

  // In signed columns. The factor is signed and small.
  [[nodiscard]] RESIDUA_INLINE Self plus_prime_times(Vector factor) const {
    Self x = *this;
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < L; ++i) x.limb[i] += factor * static_cast<std::uint64_t>(kPrime.limb[i]);
    return x;
  }

  // Brings signed columns to within a hundredth of p of the range from p to 2 p.
  [[nodiscard]] RESIDUA_INLINE Self near_prime() const {
    const Vector multiple = shift_signed(limb[L - 1], form_of(P).bits % kLimbBits);
    return carried(plus_prime_times(1 - multiple).limb);
  }

  // The integer. Montgomery's reduction of an element is at most p.
  [[nodiscard]] RESIDUA_OUTLINED Self canonical() const {
    const Self x = *this * Self{{Vector{} + 1}};
    const Self lower = carried(x.plus_prime_times(Vector{} - 1).limb);
    return select(shift_signed(lower.limb[L - 1], 63), x, lower);
  }
};

template <Prime P>
struct VectorField {
  using Element = FieldElement<P>;
  using Bits = Vector;
  static constexpr int kLanes = kVectorLanes;
  static constexpr int kWords = Element::kWords;
  static constexpr TableForm kTableForm{Element::L * kLimbBits, kLimbBits, Element::L};

  // For Bits below 2^63.
  static RESIDUA_INLINE Bits equal(Bits a, Bits b) { return shift_signed((a ^ b) - 1, 63); }
  static RESIDUA_INLINE Bits gather(const Lanes<Word, kLanes>& w) {
    return Bits{w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]};
  }
  static RESIDUA_INLINE Word lane(Bits bits, int lane) { return static_cast<Word>(bits[lane]); }

  static RESIDUA_INLINE VectorField cold() { return {}; }
  static RESIDUA_INLINE Element zero() { return {}; }
  static RESIDUA_INLINE Element from_integers(const typename Element::Integers& integers) {
    return Element::from_integers(integers);
  }
  static RESIDUA_INLINE Element table_entry(const Word* entry) {
    Element x;
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < Element::L; ++i) {
      std::uint64_t limb = 0;
      __builtin_memcpy(&limb, entry + 2 * i, sizeof limb);
      x.limb[i] = Vector{} + limb;
    }
    return x;
  }
  static RESIDUA_INLINE typename Element::Small small(Word value) { return {value}; }
};

}  // namespace residua::arith::ifma
