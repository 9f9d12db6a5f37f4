#include "rsa/padding/signature.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "hash/digest.hpp"
#include "residua/rsa.hpp"
#include "rsa/padding/mgf1.hpp"

namespace residua::rsa {
namespace {

constexpr std::uint8_t kPssTrailer = 0xbc;

// block = [00] || data || hash || trailer, where data = mask(00 ... 00 || 01 || salt).
struct PssFields {
  PssFields(const PssShape& shape, std::span<std::uint8_t> block)
      : data(block.last(shape.encoded_size()).first(shape.max_salt_length() + 1)),
        hash(block.last(digest_size(shape.hash) + 1).first(digest_size(shape.hash))),
        top_bits(static_cast<std::uint8_t>(
            0xffU >> (8 * shape.encoded_size() - (shape.modulus_bits - 1)))) {}

  void toggle_mask(Hash mgf1_hash) const {
    xor_mgf1<hash::digest>(mgf1_hash, hash, data);
    data.front() &= top_bits;
  }

  std::span<std::uint8_t> data;
  std::span<std::uint8_t> hash;
  std::uint8_t top_bits;  // those of data's first byte that belong to the encoded message
};

Bytes salted_digest(Hash hash, Bytes digest, Bytes salt, hash::DigestBuffer& buffer) {
  static constexpr std::array<std::uint8_t, 8> kZeros{};
  return hash::digest(hash, {kZeros, digest, salt}, buffer);
}

}  // namespace

// 00 || 01 || ff ... ff || 00 || DigestInfo
void pad_pkcs1_signature(Hash hash, Bytes digest, std::span<std::uint8_t> block) {
  const Bytes prefix = hash::digest_info_prefix(hash);
  const auto info = block.last(prefix.size() + digest.size());
  std::memset(block.data(), 0xff, block.size() - info.size());
  block[0] = 0;
  block[1] = 1;
  block[block.size() - info.size() - 1] = 0;
  std::memcpy(info.data(), prefix.data(), prefix.size());
  std::memcpy(info.data() + prefix.size(), digest.data(), digest.size());
}

// Comparing with a fresh encoding leaves no parser for a forger to mislead.
bool is_pkcs1_signature(Hash hash, Bytes digest, Bytes block) {
  std::array<std::uint8_t, kMaxKeyBits / 8> expected;
  pad_pkcs1_signature(hash, digest, std::span(expected).first(block.size()));
  return std::memcmp(expected.data(), block.data(), block.size()) == 0;
}

void pad_pss(const PssShape& shape, Bytes digest, Bytes salt, std::span<std::uint8_t> block) {
  const PssFields fields(shape, block);
  std::memset(block.data(), 0, block.size());
  fields.data[fields.data.size() - salt.size() - 1] = 1;
  std::ranges::copy(salt, fields.data.last(salt.size()).begin());
  hash::DigestBuffer buffer;
  std::ranges::copy(salted_digest(shape.hash, digest, salt, buffer), fields.hash.begin());
  fields.toggle_mask(shape.mgf1_hash);
  block.back() = kPssTrailer;
}

bool is_pss_signature(const PssShape& shape, Bytes digest, SaltRange salt_lengths,
                      std::span<std::uint8_t> block) {
  const PssFields fields(shape, block);
  if (block.size() > shape.encoded_size() && block.front() != 0) return false;
  if (fields.data.front() > fields.top_bits || block.back() != kPssTrailer) return false;

  fields.toggle_mask(shape.mgf1_hash);
  const auto separator = std::ranges::find_if(fields.data, [](auto byte) { return byte != 0; });
  if (separator == fields.data.end() || *separator != 1) return false;
  const Bytes salt(separator + 1, fields.data.end());
  if (salt.size() < salt_lengths.min || salt.size() > salt_lengths.max) return false;

  hash::DigestBuffer buffer;
  return std::ranges::equal(salted_digest(shape.hash, digest, salt, buffer), fields.hash);
}

}  // namespace residua::rsa
