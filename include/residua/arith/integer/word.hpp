// Words and masks: the constant-time base of everything, for host and device.
#pragma once

#include <cstdint>

#include "residua/arith/integer/taint.hpp"

#ifdef __CUDACC__
#define RESIDUA_INLINE __host__ __device__ __forceinline__
#define RESIDUA_OUTLINED __host__ __device__ __noinline__
#else
#define RESIDUA_INLINE inline __attribute__((always_inline))
#define RESIDUA_OUTLINED __attribute__((noinline))
#endif

// Before a template that host code also instantiates with types that a device lacks.
#ifdef __CUDACC__
#define RESIDUA_ANY_OPERANDS _Pragma("nv_exec_check_disable")
#else
#define RESIDUA_ANY_OPERANDS
#endif

// Device code indexes registers, so its short loops must unroll fully and its long ones never.
#ifdef __CUDA_ARCH__
#define RESIDUA_UNROLL _Pragma("unroll")
#define RESIDUA_ROLLED _Pragma("unroll 1")
#else
#define RESIDUA_UNROLL
#define RESIDUA_ROLLED
#endif

// For a loop of at most 16 turns whose arrays belong in the host's registers too.
#ifdef __CUDACC__
#define RESIDUA_UNROLL_EVERYWHERE RESIDUA_UNROLL
#else
#define RESIDUA_UNROLL_EVERYWHERE _Pragma("GCC unroll 16")
#endif

namespace residua::arith {

// Integers in memory are arrays of words, least significant first.
using Word = std::uint32_t;
using DoubleWord = std::uint64_t;
inline constexpr unsigned kWordBits = 32;
// The threads of a GPU that run in step.
inline constexpr unsigned kWarpSize = 32;

// Hides a value from the optimiser, which could otherwise turn masking back into a branch.
RESIDUA_INLINE Word opaque(Word value) {
  RESIDUA_HIDE(value, "+r");
  return value;
}

RESIDUA_INLINE Word low_word(DoubleWord value) { return static_cast<Word>(value); }
RESIDUA_INLINE Word high_word(DoubleWord value) {
  auto high = static_cast<Word>(value >> kWordBits);
  RESIDUA_DERIVED_FROM(high, value);
  return high;
}

// a b + c, which must fit. Written in C++, device code would keep a and b in register pairs.
RESIDUA_INLINE DoubleWord multiply_add(Word a, Word b, DoubleWord c = 0) {
#ifdef __CUDA_ARCH__
  DoubleWord result = 0;
  asm("mul.wide.u32 %0, %1, %2;" : "=l"(result) : "r"(a), "r"(b));
  return result + c;
#else
  return DoubleWord{a} * b + c;
#endif
}

// A secret condition: all ones or all zeros. It has no conversion to bool.
struct Mask {
  Word bits;

  // `bit` is 0 or 1.
  static RESIDUA_INLINE Mask from_bit(Word bit) { return {opaque(0U - bit)}; }
  static RESIDUA_INLINE Mask less(Word a, Word b) { return {opaque(high_word(DoubleWord{a} - b))}; }
  static RESIDUA_INLINE Mask equal(Word a, Word b) { return less(a ^ b, 1); }

  [[nodiscard]] RESIDUA_INLINE Word select(Word if_set, Word if_clear) const {
    return (if_set & bits) | (if_clear & ~bits);
  }
  RESIDUA_INLINE Mask operator~() const { return {~bits}; }
  RESIDUA_INLINE Mask operator&(Mask other) const { return {bits & other.bits}; }
  RESIDUA_INLINE Mask operator|(Mask other) const { return {bits | other.bits}; }
};

// Zeroes an array on the stack, though nothing reads it again.
template <class T, unsigned Count>
RESIDUA_INLINE void wipe_array(T (&array)[Count]) {
  RESIDUA_ROLLED
  for (unsigned i = 0; i < Count; ++i) *static_cast<volatile T*>(array + i) = 0;
}

// -1/odd modulo 2^64. The seed is right to 3 bits and each Newton step doubles that.
RESIDUA_INLINE constexpr DoubleWord negated_inverse(DoubleWord odd) {
  DoubleWord inverse = odd;
  for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
  return 0 - inverse;
}

}  // namespace residua::arith
