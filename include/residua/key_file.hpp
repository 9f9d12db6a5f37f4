// How key files are read, whatever the algorithm.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace residua {

inline constexpr std::size_t kMaxKeyFileBytes = std::size_t{1} << 20;

struct LoadOptions {
  // Called at most once, and only if the key is encrypted.
  std::function<std::string()> password;
  // Which key to take, counting from 0, when the file holds several.
  std::optional<std::size_t> index;
};

}  // namespace residua
