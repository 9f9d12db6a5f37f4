// Vectors of eight 52-bit limbs, one from each of eight numbers, and their conversion from and to
// words. Needs -mavx512f -mavx512ifma.
//
// The linker keeps one copy of an inline function, and might keep the one with AVX-512 in it. So
// the IFMA headers call only what is in their own namespace or is RESIDUA_INLINE, which rules out
// the standard library.
#pragma once

#include <immintrin.h>

#include <cstdint>

#include "residua/arith/ring/ring.hpp"

// Arrays of vectors stay in registers only if every loop over them is unrolled.
#if defined(RESIDUA_TAINT_CHECK) || defined(__SANITIZE_ADDRESS__)
#define RESIDUA_IFMA_UNROLL  // instrumented, the unrolled kernels are slow to compile
#elif defined(__clang__)
#define RESIDUA_IFMA_UNROLL _Pragma("clang loop unroll(full)")
#else
#define RESIDUA_IFMA_UNROLL _Pragma("GCC unroll 40")
#endif

namespace residua::arith::ifma {

inline constexpr int kVectorLanes = 8;
inline constexpr unsigned kLimbBits = 52;
inline constexpr std::uint64_t kLimbMask = (std::uint64_t{1} << kLimbBits) - 1;

using Vector = std::uint64_t __attribute__((vector_size(64)));
using SignedVector = std::int64_t __attribute__((vector_size(64)));

// sum + the low or high half of a b. Both read only the low 52 bits of a and b.
RESIDUA_INLINE Vector add_low(Vector sum, Vector a, Vector b) {
  return Vector(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}
RESIDUA_INLINE Vector add_high(Vector sum, Vector a, Vector b) {
  return Vector(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}

RESIDUA_INLINE Vector shift_signed(Vector x, unsigned bits) {
  auto shifted = Vector(SignedVector(x) >> bits);
  RESIDUA_DERIVED_FROM(shifted, x);
  return shifted;
}

// Puts a vector in a register and hides its value from the optimiser. That keeps a limb from being
// loaded once for each use. It also keeps a secret mask from being folded into a masked load: a
// processor need not fetch what such a load masks off.
RESIDUA_INLINE Vector in_register(Vector x) {
  RESIDUA_HIDE(x, "+v");
  return x;
}

// Makes the compiler load through a pointer afresh, rather than keep or spill earlier loads.
template <class T>
RESIDUA_INLINE T* reloaded(T* pointer) {
  asm volatile("" : "+r"(pointer));
  return pointer;
}

// Little else uses the upper sixteen registers, so a modulus could stay in one indefinitely. Call
// it where no vector is live; the ABI preserves none.
RESIDUA_INLINE void wipe_registers() {
  asm volatile(
      "vzeroall\n"
      ".irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
      "vpxord %%zmm\\n, %%zmm\\n, %%zmm\\n\n"
      ".endr" ::
          : "memory");
}

RESIDUA_INLINE void transpose(Vector (&rows)[kVectorLanes]) {
  // Three perfect shuffles rotate the 6-bit index of an element by 3 bits.
  RESIDUA_IFMA_UNROLL
  for (int round = 0; round < 3; ++round) {
    Vector next[kVectorLanes];
    RESIDUA_IFMA_UNROLL
    for (std::size_t i = 0; i < 4; ++i) {
      next[2 * i] = __builtin_shufflevector(rows[i], rows[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      next[2 * i + 1] = __builtin_shufflevector(rows[i], rows[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < kVectorLanes; ++i) rows[i] = next[i];
  }
}

// Conversion works on blocks of 8 limbs, which are exactly 13 words.
inline constexpr unsigned kBlockLimbs = 8;
inline constexpr unsigned kBlockWords = 13;

// Which of a block's words lie within an integer, when the block starts at word `first`.
RESIDUA_INLINE __mmask16 words_present(unsigned first, unsigned words) {
  const unsigned left = first < words ? words - first : 0;
  return static_cast<__mmask16>((1U << (left < kBlockWords ? left : kBlockWords)) - 1);
}

// Fills `count` limbs from each lane's integer of `words` words, which must fit.
inline void read_limbs(Vector* limbs, unsigned count,
                       const Lanes<const Word*, kVectorLanes>& sources, unsigned words) {
  for (unsigned done = 0, first = 0; done < count; done += kBlockLimbs, first += kBlockWords) {
    const __mmask16 present = words_present(first, words);
    const unsigned offset = first < words ? first : 0;
    Vector chunks[kVectorLanes];
    RESIDUA_IFMA_UNROLL
    for (int lane = 0; lane < kVectorLanes; ++lane) {
      chunks[lane] = Vector(_mm512_maskz_loadu_epi32(present, sources[lane] + offset));
    }
    transpose(chunks);
    RESIDUA_IFMA_UNROLL
    for (unsigned i = 0; i < kBlockLimbs; ++i) {
      const unsigned chunk = i * kLimbBits / 64;
      const unsigned shift = i * kLimbBits % 64;
      Vector limb = chunks[chunk] >> shift;
      if (shift + kLimbBits > 64) limb |= chunks[chunk + 1] << (64 - shift);
      if (done + i < count) limbs[done + i] = limb & kLimbMask;
    }
  }
}

// Writes the low `words` words of `count` limbs to each target that is not null.
inline void write_limbs(const Lanes<Word*, kVectorLanes>& targets, unsigned words,
                        const Vector* limbs, unsigned count) {
  for (unsigned done = 0, first = 0; first < words; done += kBlockLimbs, first += kBlockWords) {
    Vector chunks[kVectorLanes] = {};
    RESIDUA_IFMA_UNROLL
    for (unsigned i = 0; i < kBlockLimbs; ++i) {
      const unsigned chunk = i * kLimbBits / 64;
      const unsigned shift = i * kLimbBits % 64;
      const Vector limb = done + i < count ? limbs[done + i] : Vector{};
      chunks[chunk] |= limb << shift;
      if (shift + kLimbBits > 64) chunks[chunk + 1] |= limb >> (64 - shift);
    }
    transpose(chunks);
    const __mmask16 present = words_present(first, words);
    RESIDUA_IFMA_UNROLL
    for (int lane = 0; lane < kVectorLanes; ++lane) {
      if (targets[lane] == nullptr) continue;
      _mm512_mask_storeu_epi32(targets[lane] + first, present, __m512i(chunks[lane]));
    }
  }
}

}  // namespace residua::arith::ifma
