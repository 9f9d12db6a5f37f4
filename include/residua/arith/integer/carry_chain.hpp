// The only PTX that uses the carry flag across several words. The host's form lets tests run code
// that is meant for a GPU.
#pragma once

#include "residua/arith/integer/word.hpp"

namespace residua::arith {

#ifdef __CUDACC__
static __constant__ Word kUnknownZero;
#endif

// One run of additions, or one of subtractions, lowest word first. Nothing else may use the carry
// flag until it ends.
#ifdef __CUDA_ARCH__
class CarryChain {
 public:
  // A word that holds the carry; the chain goes on. Given a zero that it knows, the assembler would
  // take two instructions.
  RESIDUA_INLINE Word take_carry() {
    Word carry = kUnknownZero;
    add(carry, 0);
    return carry;
  }

  // (high, low) += a b. The assembler makes one instruction of it when the two are a register pair.
  RESIDUA_INLINE void multiply_add(Word& low, Word& high, Word a, Word b) {
    if (started_) {
      asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    } else {
      asm volatile("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    }
    started_ = true;
  }

  RESIDUA_INLINE void add(Word& sum, Word addend) {
    if (started_) {
      asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(sum) : "r"(addend));
    } else {
      asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(sum) : "r"(addend));
    }
    started_ = true;
  }

  RESIDUA_INLINE void subtract(Word& difference, Word subtrahend) {
    if (started_) {
      asm volatile("subc.cc.u32 %0, %0, %1;" : "+r"(difference) : "r"(subtrahend));
    } else {
      asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(difference) : "r"(subtrahend));
    }
    started_ = true;
  }

  // Adds the last carry to a word that has room for it.
  RESIDUA_INLINE void finish(Word& top) { asm volatile("addc.u32 %0, %0, 0;" : "+r"(top)); }
  // All ones if the subtractions end with a borrow.
  RESIDUA_INLINE Word borrow_mask() {
    Word mask = 0;
    asm volatile("subc.u32 %0, %0, 0;" : "+r"(mask));
    return mask;
  }

 private:
  bool started_ = false;  // known at compile time once loops are unrolled
};
#else
class CarryChain {
 public:
  RESIDUA_INLINE void multiply_add(Word& low, Word& high, Word a, Word b) {
    const DoubleWord product = arith::multiply_add(a, b);
    add(low, low_word(product));
    add(high, high_word(product));
  }
  RESIDUA_INLINE void add(Word& sum, Word addend) { keep(sum, DoubleWord{sum} + addend + carry_); }
  RESIDUA_INLINE void subtract(Word& difference, Word subtrahend) {
    keep(difference, DoubleWord{difference} - subtrahend - carry_);
  }
  RESIDUA_INLINE Word take_carry() {
    Word carry = 0;
    add(carry, 0);
    return carry;
  }
  RESIDUA_INLINE void finish(Word& top) const { top += carry_; }
  [[nodiscard]] RESIDUA_INLINE Word borrow_mask() const { return 0U - carry_; }

 private:
  RESIDUA_INLINE void keep(Word& target, DoubleWord result) {
    target = low_word(result);
    carry_ = high_word(result) & 1U;
  }

  Word carry_ = 0;
};
#endif

}  // namespace residua::arith
