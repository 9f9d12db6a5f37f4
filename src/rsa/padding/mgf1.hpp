// The mask generation function of PSS and OAEP (RFC 8017, appendix B.2.1).
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "hash/digest.hpp"
#include "support/secret.hpp"

namespace residua::rsa {

// XORs MGF1(seed) into `data`, which must not overlap the seed and is at most 256 digests long.
// `kDigest` is hash::digest or hash::secret_digest, as the seed requires.
template <auto kDigest>
void xor_mgf1(Hash hash, Bytes seed, std::span<std::uint8_t> data) {
  hash::DigestBuffer buffer;
  for (std::array<std::uint8_t, 4> counter{}; !data.empty(); ++counter.back()) {
    const Bytes mask = kDigest(hash, {seed, counter}, buffer);
    const std::size_t length = std::min(mask.size(), data.size());
    for (std::size_t i = 0; i < length; ++i) data[i] ^= buffer[i];
    data = data.subspan(length);
  }
  wipe(buffer.data(), buffer.size());
}

}  // namespace residua::rsa
