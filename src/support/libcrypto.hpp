// Owning libcrypto's objects, and reporting its failures.
#pragma once

#include <memory>
#include <string>

#include "residua/error.hpp"

namespace residua {

template <auto kFree>
struct FreeWith {
  template <class T>
  void operator()(T* object) const noexcept {
    kFree(object);
  }
};

template <class T, auto kFree>
using Owned = std::unique_ptr<T, FreeWith<kFree>>;

// For calls that no input can make fail. `task` completes "libcrypto could not ...".
inline void require_libcrypto(bool succeeded, const char* task) {
  if (!succeeded) throw Error(ErrorCode::internal, std::string("libcrypto could not ") + task);
}

}  // namespace residua
