// Handling secrets on the host: wiping them, and marking where they become public.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <vector>

#include "residua/arith/integer/taint.hpp"

namespace residua {

inline void wipe(void* data, std::size_t bytes) noexcept {
  if (bytes != 0) explicit_bzero(data, bytes);
}

// Marks data that came from secrets as safe to branch on. Every call gives its reason. It has an
// effect only in the taint test, where secrets are MemorySanitizer's poison.
inline void declassify([[maybe_unused]] const void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef RESIDUA_TAINT_CHECK
  __msan_unpoison(data, bytes);
#endif
}

template <class T>
T declassified(T value) {
  declassify(&value, sizeof value);
  return value;
}

// The reverse, for secrets that arise inside the library, such as blinding values.
inline void classify([[maybe_unused]] const void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef RESIDUA_TAINT_CHECK
  __msan_poison(data, bytes);
#endif
}

template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class U>
  WipingAllocator(const WipingAllocator<U>& /*other*/) noexcept {}  // NOLINT(*-explicit-*)

  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* data, std::size_t count) noexcept {
    wipe(data, count * sizeof(T));
    std::allocator<T>().deallocate(data, count);
  }
  bool operator==(const WipingAllocator&) const = default;
};

template <class T>
using SecretVector = std::vector<T, WipingAllocator<T>>;

}  // namespace residua
