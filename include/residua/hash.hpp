// The hash functions that signatures and paddings can use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "residua/batch.hpp"

namespace residua {

enum class Hash : std::uint8_t { sha1, sha224, sha256, sha384, sha512, sm3 };

[[nodiscard]] std::size_t digest_size(Hash hash) noexcept;
[[nodiscard]] std::string_view hash_name(Hash hash) noexcept;  // "sha256"
[[nodiscard]] std::optional<Hash> hash_named(std::string_view name) noexcept;

// Hashes a message that arrives in pieces, for signing with `prehashed`.
class Hasher {
 public:
  explicit Hasher(Hash hash);
  Hasher(const Hasher&) = delete;
  Hasher& operator=(const Hasher&) = delete;
  ~Hasher();

  void update(Bytes piece);
  // Returns the digest and starts a new message.
  std::vector<std::uint8_t> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace residua
