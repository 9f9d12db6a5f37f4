// The accumulator for multiplying on the host a column at a time, in constant time.
#pragma once

#include <cstddef>

#include "residua/arith/integer/limbs.hpp"

// Compilers keep a column's carries in registers, which takes twice as long as the flag.
#if defined(__x86_64__) && !defined(__CUDA_ARCH__) && !defined(RESIDUA_TAINT_CHECK)
#define RESIDUA_CARRY_FLAG
#endif

namespace residua::arith {

// A sum of limb products, three limbs wide: one column of a product, with the carry into it.
template <class Limb>
class ColumnSum {
 public:
  RESIDUA_INLINE void set_product(Limb a, Limb b) {
    const DoubleLimb<Limb> product = DoubleLimb<Limb>{a} * b;
    low_ = static_cast<Limb>(product);
    middle_ = high_limb<Limb>(product);
    high_ = 0;
  }
  // For a sum of limbs alone, which stays below two limbs.
  RESIDUA_INLINE void add_limb(Limb limb) {
    low_ += limb;
    middle_ += static_cast<Limb>(low_ < limb);
  }
  RESIDUA_INLINE void add_product(Limb a, Limb b) {
#ifdef RESIDUA_CARRY_FLAG
    if constexpr (sizeof(Limb) == sizeof(DoubleWord)) {
      asm("mulq %4; add %%rax, %0; adc %%rdx, %1; adc $0, %2"
          : "+r"(low_), "+r"(middle_), "+r"(high_), "+a"(a)
          : "rm"(b)
          : "rdx", "cc");
      return;
    }
#endif
    Limb high = 0;
    low_ = multiply_with_carry(a, b, low_, high);
    middle_ += high;
    high_ += static_cast<Limb>(middle_ < high);
  }
  // Adds rising[i] falling[-i] for each i below the count.
  RESIDUA_INLINE void add_products(const Limb* rising, const Limb* falling, std::size_t count) {
#ifndef __CUDACC__
#pragma GCC unroll 2
#endif
    for (std::size_t i = 0; i < count; ++i) add_product(rising[i], *(falling - i));
  }
  RESIDUA_INLINE void add(const ColumnSum& other) {
#ifdef RESIDUA_CARRY_FLAG
    if constexpr (sizeof(Limb) == sizeof(DoubleWord)) {
      asm("add %3, %0; adc %4, %1; adc %5, %2"
          : "+&r"(low_), "+&r"(middle_), "+r"(high_)
          : "r"(other.low_), "r"(other.middle_), "re"(other.high_)
          : "cc");
      return;
    }
#endif
    Limb carry = 0;
    low_ = add_with_carry(low_, other.low_, carry);
    middle_ = add_with_carry(middle_, other.middle_, carry);
    high_ += other.high_ + carry;
  }

  [[nodiscard]] RESIDUA_INLINE Limb low() const { return low_; }
  // Removes the low limb, which leaves the carry into the next column.
  RESIDUA_INLINE Limb shift_out() {
    const Limb limb = low_;
    low_ = middle_;
    middle_ = high_;
    high_ = 0;
    return limb;
  }

 private:
  Limb low_ = 0;
  Limb middle_ = 0;
  Limb high_ = 0;
};

// result = a b / 2^(64 Limbs) modulo the modulus, and below that quotient plus the modulus. Returns
// the limb above the result, which overlaps no operand. `inverse` is -1 / modulus modulo 2^64.
template <int Limbs>
RESIDUA_INLINE DoubleWord montgomery_product(DoubleWord* result, const DoubleWord* a,
                                             const DoubleWord* b, const DoubleWord* modulus,
                                             DoubleWord inverse) {
  DoubleWord quotient[Limbs];
  ColumnSum<DoubleWord> sum;
  RESIDUA_UNROLL_EVERYWHERE
  for (int column = 0; column < 2 * Limbs; ++column) {
    RESIDUA_UNROLL_EVERYWHERE
    for (int i = 0; i < Limbs; ++i) {
      if (i > column || column - i >= Limbs) continue;
      sum.add_product(a[i], b[column - i]);
      if (i == column) quotient[i] = sum.low() * inverse;
      sum.add_product(quotient[i], modulus[column - i]);
    }
    const DoubleWord limb = sum.shift_out();
    if (column >= Limbs) result[column - Limbs] = limb;
  }
  return sum.low();
}

}  // namespace residua::arith
