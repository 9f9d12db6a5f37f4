// The one way for device code to read memory that it may then branch on.
#pragma once

#include <type_traits>

#include "residua/arith/integer/word.hpp"

namespace residua::arith {

// Reads public data from memory. On a GPU this is a form of load that nothing else compiles to,
// which is how the taint check of the machine code tells public from secret.
template <class T>
RESIDUA_INLINE T load_public(const T* source) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, Word>) {
    Word word;
    asm volatile("ld.relaxed.cta.global.u32 %0, [%1];" : "=r"(word) : "l"(source));
    return word;
  } else {
    static_assert(sizeof(T) == sizeof(DoubleWord));
    union {
      DoubleWord bits;
      T value;
    } loaded;
    asm volatile("ld.relaxed.cta.global.u64 %0, [%1];" : "=l"(loaded.bits) : "l"(source));
    return loaded.value;
  }
#else
  return *source;
#endif
}

}  // namespace residua::arith
