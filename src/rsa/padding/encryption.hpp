// The encryption paddings of RFC 8017, section 7, in constant time: a block's contents decide no
// branch or address, and only what a function returns becomes public. A block is as long as the
// modulus, which has kMinKeyBits to kMaxKeyBits bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "hash/digest.hpp"

namespace residua::rsa {

class Oaep {
 public:
  Oaep(Hash hash, Hash mgf1_hash, Bytes label);

  [[nodiscard]] std::size_t seed_size() const { return digest_size_; }
  // A block must be this much longer than its message.
  [[nodiscard]] std::size_t overhead() const { return 2 * digest_size_ + 2; }

  // `seed` is seed_size() fresh random bytes.
  void pad(Bytes message, Bytes seed, std::span<std::uint8_t> block) const;
  // Unmasks the block in place and returns the part that is the message.
  [[nodiscard]] std::optional<Bytes> unpad(std::span<std::uint8_t> block) const;

 private:
  Hash mgf1_hash_;
  std::size_t digest_size_;
  hash::DigestBuffer label_digest_{};
};

inline constexpr std::size_t kPkcs1Overhead = 11;

// `filler` is fresh random bytes, none zero, three fewer than the block has beyond the message.
void pad_pkcs1_encryption(Bytes message, Bytes filler, std::span<std::uint8_t> block);

// The secret from which implicit rejection derives its messages.
using RejectionKey = hash::HmacSha256::Block;

// `private_exponent` is big-endian, with leading zeros up to the modulus's length.
void derive_rejection_key(Bytes private_exponent, RejectionKey& key);

// Implicit rejection, as in draft-irtf-cfrg-rsa-guidance and OpenSSL 3.2: returns the part of the
// block that is the message, having replaced a badly padded block by one derived from the key and
// the ciphertext. The ciphertext may lack leading zeros.
[[nodiscard]] Bytes unpad_pkcs1_encryption(const RejectionKey& key, Bytes ciphertext,
                                           std::span<std::uint8_t> block);

}  // namespace residua::rsa
