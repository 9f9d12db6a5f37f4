// Hashing for the hot path of a batch: no allocation, lock or shared counter for each message,
// except with SM3, which libcrypto offers only through its EVP layer.
#pragma once

#include <openssl/sha.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "residua/hash.hpp"

namespace residua::hash {

inline constexpr std::size_t kMaxDigestSize = 64;
using DigestBuffer = std::array<std::uint8_t, kMaxDigestSize>;
using Pieces = std::initializer_list<Bytes>;

// Hashes the concatenation of the pieces into `buffer`, and returns the part that holds the digest.
Bytes digest(Hash hash, Pieces pieces, DigestBuffer& buffer);
// The same for secret pieces: the state is wiped, and the digest is a secret too.
Bytes secret_digest(Hash hash, Pieces pieces, DigestBuffer& buffer);

// The DER of a DigestInfo (RFC 8017, section 9.2) up to where the digest begins.
Bytes digest_info_prefix(Hash hash) noexcept;

// HMAC (RFC 2104) with a secret key that is absorbed once, for any number of messages.
class HmacSha256 {
 public:
  static constexpr std::size_t kSize = 32;
  using Block = std::array<std::uint8_t, kSize>;

  explicit HmacSha256(std::span<const std::uint8_t, kSize> key);
  HmacSha256(const HmacSha256&) = delete;
  HmacSha256& operator=(const HmacSha256&) = delete;
  ~HmacSha256();

  void compute(Pieces pieces, std::span<std::uint8_t, kSize> tag) const;

 private:
  SHA256_CTX inner_{};
  SHA256_CTX outer_{};
};

}  // namespace residua::hash
