// The only PTX that uses the carry flag across several words.
#pragma once

#include "residua/arith/integer/word.hpp"

namespace residua::arith {

// One run of additions, lowest word first. Nothing else may use the carry flag until it ends.
class CarryChain {
 public:
  // (high, low) += a b. The assembler makes one instruction of it when the two are a register pair.
  __device__ __forceinline__ void multiply_add(Word& low, Word& high, Word a, Word b) {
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

  __device__ __forceinline__ void add(Word& sum, Word addend) {
    if (started_) {
      asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(sum) : "r"(addend));
    } else {
      asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(sum) : "r"(addend));
    }
    started_ = true;
  }

  // A chain of these has no additions in it.
  __device__ __forceinline__ void subtract(Word& difference, Word subtrahend) {
    if (started_) {
      asm volatile("subc.cc.u32 %0, %0, %1;" : "+r"(difference) : "r"(subtrahend));
    } else {
      asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(difference) : "r"(subtrahend));
    }
    started_ = true;
  }

  // Adds the last carry to a word that has room for it.
  __device__ __forceinline__ void finish(Word& top) {
    asm volatile("addc.u32 %0, %0, 0;" : "+r"(top));
  }

 private:
  bool started_ = false;  // known at compile time once loops are unrolled
};

}  // namespace residua::arith
