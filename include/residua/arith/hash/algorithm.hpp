// The hash functions that run on both host and device.
#pragma once

#include <cstdint>

#include "residua/arith/integer/word.hpp"

namespace residua::arith::hash {

enum class Algorithm : std::uint8_t { sha1, sha224, sha256, sha384, sha512, sm3 };

inline constexpr unsigned kMaxDigestWords = 16;
inline constexpr unsigned kMaxBlockWords = 32;

RESIDUA_INLINE constexpr unsigned digest_words(Algorithm algorithm) {
  if (algorithm == Algorithm::sha1) return 5;
  if (algorithm == Algorithm::sha224) return 7;
  if (algorithm == Algorithm::sha384) return 12;
  return algorithm == Algorithm::sha512 ? kMaxDigestWords : 8;
}

RESIDUA_INLINE constexpr unsigned block_words(Algorithm algorithm) {
  return digest_words(algorithm) > 8 ? kMaxBlockWords : 16;
}

}  // namespace residua::arith::hash
