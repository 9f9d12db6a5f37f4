// The signature encodings of RFC 8017, section 9. Everything here is public. A block is as long as
// the modulus, which has kMinKeyBits to kMaxKeyBits bits, and a digest is as long as its hash's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "residua/hash.hpp"

namespace residua::rsa {

void pad_pkcs1_signature(Hash hash, Bytes digest, std::span<std::uint8_t> block);
[[nodiscard]] bool is_pkcs1_signature(Hash hash, Bytes digest, Bytes block);

struct PssShape {
  Hash hash;
  Hash mgf1_hash;
  unsigned modulus_bits;

  // The encoded message has one bit less than the modulus, and so at times one byte less.
  [[nodiscard]] std::size_t encoded_size() const { return (modulus_bits + 6) / 8; }
  [[nodiscard]] std::size_t max_salt_length() const {
    return encoded_size() - digest_size(hash) - 2;
  }
};

struct SaltRange {
  std::size_t min;
  std::size_t max;
};

// The salt is at most max_salt_length() long.
void pad_pss(const PssShape& shape, Bytes digest, Bytes salt, std::span<std::uint8_t> block);
// Overwrites the block.
[[nodiscard]] bool is_pss_signature(const PssShape& shape, Bytes digest, SaltRange salt_lengths,
                                    std::span<std::uint8_t> block);

}  // namespace residua::rsa
