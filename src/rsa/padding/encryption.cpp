#include "rsa/padding/encryption.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "residua/arith/integer/word.hpp"
#include "residua/rsa.hpp"
#include "rsa/padding/mgf1.hpp"
#include "support/secret.hpp"

namespace residua::rsa {
namespace {

using arith::Mask;
using arith::Word;
using hash::HmacSha256;

constexpr std::size_t kMaxBlockSize = kMaxKeyBits / 8;

// block = 00 || seed || data, where data = label digest || 00 ... 00 || 01 || message.
struct OaepFields {
  OaepFields(std::span<std::uint8_t> block, std::size_t digest_size)
      : seed(block.subspan(1, digest_size)), data(block.subspan(1 + digest_size)) {}

  std::span<std::uint8_t> seed;
  std::span<std::uint8_t> data;
};

std::array<std::uint8_t, 2> big_endian_16(std::size_t value) {
  return {static_cast<std::uint8_t>(value >> 8), static_cast<std::uint8_t>(value)};
}

// The output of implicit rejection's pseudorandom function, wiped after use.
class Pseudorandom {
 public:
  Pseudorandom(const HmacSha256& hmac, std::string_view label, std::size_t size) {
    for (std::size_t i = 0; i * HmacSha256::kSize < size; ++i) {
      hmac.compute({big_endian_16(i), as_bytes(label), big_endian_16(8 * size)},
                   std::span(bytes_).subspan(i * HmacSha256::kSize).first<HmacSha256::kSize>());
    }
  }
  Pseudorandom(const Pseudorandom&) = delete;
  Pseudorandom& operator=(const Pseudorandom&) = delete;
  ~Pseudorandom() { wipe(bytes_.data(), bytes_.size()); }

  Word operator[](std::size_t i) const { return bytes_[i]; }

 private:
  static_assert(kMaxBlockSize % HmacSha256::kSize == 0);
  std::array<std::uint8_t, kMaxBlockSize> bytes_{};
};

// The last of 128 candidates that is at most `max_length`. Each is, with a chance of at least half.
Word substitute_length(const HmacSha256& hmac, Word max_length) {
  constexpr std::size_t kCandidates = 128;
  const Pseudorandom candidates(hmac, "length", 2 * kCandidates);
  const Word low_bits = std::bit_ceil(max_length + 2) - 1;
  Word length = 0;
  for (std::size_t i = 0; i < kCandidates; ++i) {
    const Word candidate = (candidates[2 * i] << 8 | candidates[2 * i + 1]) & low_bits;
    length = Mask::less(max_length, candidate).select(length, candidate);
  }
  return length;
}

// How many bytes follow the first one that `is_separator` accepts, and that byte.
struct Separator {
  Mask found{0};
  Word value = 0;
  Word bytes_after = 0;
};

template <class Test>
Separator find_separator(Bytes bytes, Test is_separator) {
  Separator separator;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const Mask first = is_separator(bytes[i]) & ~separator.found;
    separator.value |= first.select(bytes[i], 0);
    separator.bytes_after |= first.select(static_cast<Word>(bytes.size() - 1 - i), 0);
    separator.found = separator.found | first;
  }
  return separator;
}

}  // namespace

Oaep::Oaep(Hash hash, Hash mgf1_hash, Bytes label)
    : mgf1_hash_(mgf1_hash), digest_size_(digest_size(hash)) {
  hash::digest(hash, {label}, label_digest_);
}

void Oaep::pad(Bytes message, Bytes seed, std::span<std::uint8_t> block) const {
  const OaepFields fields(block, digest_size_);
  std::ranges::fill(block, 0);
  std::ranges::copy(seed, fields.seed.begin());
  std::copy_n(label_digest_.begin(), digest_size_, fields.data.begin());
  block[block.size() - message.size() - 1] = 1;
  std::ranges::copy(message, block.last(message.size()).begin());
  xor_mgf1<hash::secret_digest>(mgf1_hash_, fields.seed, fields.data);
  xor_mgf1<hash::secret_digest>(mgf1_hash_, fields.data, fields.seed);
}

std::optional<Bytes> Oaep::unpad(std::span<std::uint8_t> block) const {
  const OaepFields fields(block, digest_size_);
  xor_mgf1<hash::secret_digest>(mgf1_hash_, fields.data, fields.seed);
  xor_mgf1<hash::secret_digest>(mgf1_hash_, fields.seed, fields.data);

  const Separator separator = find_separator(fields.data.subspan(digest_size_),
                                             [](Word byte) { return ~Mask::equal(byte, 0); });
  Word wrong_bits = block[0] | (separator.value ^ 1);
  for (std::size_t i = 0; i < digest_size_; ++i) wrong_bits |= fields.data[i] ^ label_digest_[i];

  // The caller is told whether the block as a whole is valid, and then the message's length.
  if (declassified(Mask::equal(wrong_bits, 0).bits) == 0) return std::nullopt;
  return block.last(declassified(separator.bytes_after));
}

// 00 || 02 || filler || 00 || message
void pad_pkcs1_encryption(Bytes message, Bytes filler, std::span<std::uint8_t> block) {
  block[0] = 0;
  block[1] = 2;
  std::ranges::copy(filler, block.begin() + 2);
  block[2 + filler.size()] = 0;
  std::ranges::copy(message, block.last(message.size()).begin());
}

void derive_rejection_key(Bytes private_exponent, RejectionKey& key) {
  hash::DigestBuffer buffer;
  std::ranges::copy(hash::secret_digest(Hash::sha256, {private_exponent}, buffer), key.begin());
  wipe(buffer.data(), buffer.size());
}

Bytes unpad_pkcs1_encryption(const RejectionKey& key, Bytes ciphertext,
                             std::span<std::uint8_t> block) {
  static constexpr std::array<std::uint8_t, kMaxBlockSize> kZeros{};
  HmacSha256::Block item_key;
  HmacSha256(key).compute({Bytes(kZeros).first(block.size() - ciphertext.size()), ciphertext},
                          item_key);
  const HmacSha256 hmac(item_key);
  wipe(item_key.data(), item_key.size());

  const auto max_length = static_cast<Word>(block.size() - kPkcs1Overhead);
  const Separator separator =
      find_separator(block.subspan(2), [](Word byte) { return Mask::equal(byte, 0); });
  const Mask valid = Mask::equal(block[0], 0) & Mask::equal(block[1], 2) & separator.found &
                     ~Mask::less(max_length, separator.bytes_after);

  const Pseudorandom substitute(hmac, "message", block.size());
  for (std::size_t i = 0; i < block.size(); ++i) {
    block[i] = static_cast<std::uint8_t>(valid.select(block[i], substitute[i]));
  }
  const Word length = valid.select(separator.bytes_after, substitute_length(hmac, max_length));
  // The caller is told the length, which does not show which of the two it is.
  return block.last(declassified(length));
}

}  // namespace residua::rsa
