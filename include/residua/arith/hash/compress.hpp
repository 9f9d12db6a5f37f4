// The compression functions of SHA-1 and SHA-2 (FIPS 180-4) and of SM3 (GB/T 32905). States and
// blocks are big-endian words. Sixteen rounds are unrolled, so that the schedule stays in
// registers.
#pragma once

#include "residua/arith/hash/algorithm.hpp"

namespace residua::arith::hash {

template <class T>
RESIDUA_INLINE T rotated_right(T x, unsigned bits) {
  constexpr unsigned kSize = 8 * sizeof(T);
  return x >> (bits % kSize) | x << ((kSize - bits) % kSize);
}
RESIDUA_INLINE Word rotated_left(Word x, unsigned bits) {
  return rotated_right(x, kWordBits - bits % kWordBits);
}
template <class T>
RESIDUA_INLINE T choice(T x, T y, T z) {
  return z ^ (x & (y ^ z));
}
template <class T>
RESIDUA_INLINE T majority(T x, T y, T z) {
  return (x & y) | (z & (x | y));
}

// The fractions of the first primes' square roots, and of their cube roots.
RESIDUA_INLINE DoubleWord square_root_bits(unsigned index) {
  static constexpr DoubleWord kBits[] = {
      0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
      0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
      0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17, 0x152fecd8f70e5939,
      0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4};
  return kBits[index];
}
RESIDUA_INLINE DoubleWord cube_root_bits(unsigned index) {
  static constexpr DoubleWord kBits[] = {
      0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
      0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
      0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
      0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
      0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
      0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
      0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
      0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
      0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
      0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
      0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
      0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
      0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
      0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
      0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
      0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
      0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
      0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
      0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
      0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817};
  return kBits[index];
}

RESIDUA_INLINE Word initial_word(Algorithm algorithm, unsigned index) {
  static constexpr Word kSha1[8] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  static constexpr Word kSm3[] = {0x7380166f, 0x4914b2b9, 0x172442d7, 0xda8a0600,
                                  0xa96f30bc, 0x163138aa, 0xe38dee4d, 0xb0fb0e4e};
  if (algorithm == Algorithm::sha1) return kSha1[index];
  if (algorithm == Algorithm::sm3) return kSm3[index];
  if (algorithm == Algorithm::sha224) return low_word(square_root_bits(8 + index));
  if (algorithm == Algorithm::sha256) return high_word(square_root_bits(index));
  const DoubleWord bits = square_root_bits(index / 2 + (algorithm == Algorithm::sha384 ? 8 : 0));
  return index % 2 == 0 ? high_word(bits) : low_word(bits);
}

// T is a word for SHA-256, and two for SHA-512.
template <class T>
RESIDUA_OUTLINED void compress_sha2(Word* state, const Word* block) {
  constexpr bool kWide = sizeof(T) > sizeof(Word);
  const auto read = [](const Word* words, int i) {
    return static_cast<T>(kWide ? DoubleWord{words[2 * i]} << kWordBits | words[2 * i + 1]
                                : words[i]);
  };
  const auto rotations = [](T x, unsigned a, unsigned b) {
    return rotated_right(x, a) ^ rotated_right(x, b);
  };
  T w[16];
  T v[8];
  RESIDUA_UNROLL_EVERYWHERE
  for (int i = 0; i < 16; ++i) w[i] = read(block, i);
  RESIDUA_UNROLL_EVERYWHERE
  for (int i = 0; i < 8; ++i) v[i] = read(state, i);

  RESIDUA_ROLLED
  for (unsigned first = 0; first < (kWide ? 80 : 64); first += 16) {
    if (first > 0) {
      RESIDUA_UNROLL_EVERYWHERE
      for (int i = 0; i < 16; ++i) {
        const T x = w[(i + 1) % 16];
        const T y = w[(i + 14) % 16];
        w[i] += w[(i + 9) % 16] +
                (kWide ? rotations(x, 1, 8) ^ x >> 7U : rotations(x, 7, 18) ^ x >> 3U) +
                (kWide ? rotations(y, 19, 61) ^ y >> 6U : rotations(y, 17, 19) ^ y >> 10U);
      }
    }
    RESIDUA_UNROLL_EVERYWHERE
    for (int i = 0; i < 16; ++i) {
      const auto at = [&](int letter) -> T& { return v[(letter + 16 - i) % 8]; };
      const T a = at(0);
      const T e = at(4);
      const T sum = at(7) + w[i] + static_cast<T>(cube_root_bits(first + i) >> (kWide ? 0 : 32)) +
                    choice(e, at(5), at(6)) +
                    (kWide ? rotations(e, 14, 18) ^ rotated_right(e, 41)
                           : rotations(e, 6, 11) ^ rotated_right(e, 25));
      at(3) += sum;
      at(7) = sum + majority(a, at(1), at(2)) +
              (kWide ? rotations(a, 28, 34) ^ rotated_right(a, 39)
                     : rotations(a, 2, 13) ^ rotated_right(a, 22));
    }
  }

  RESIDUA_UNROLL_EVERYWHERE
  for (int i = 0; i < 8; ++i) {
    const T sum = v[i] + read(state, i);
    if (kWide) state[2 * i] = high_word(sum);
    state[kWide ? 2 * i + 1 : i] = low_word(sum);
  }
}

// Rare, so nothing is unrolled and the block is the schedule.
inline RESIDUA_OUTLINED void compress_sha1(Word* state, Word* w) {
  Word a = state[0];
  Word b = state[1];
  Word c = state[2];
  Word d = state[3];
  Word e = state[4];
  RESIDUA_ROLLED
  for (unsigned i = 0; i < 80; ++i) {
    if (i >= 16) {
      w[i % 16] = rotated_left(w[i % 16] ^ w[(i + 2) % 16] ^ w[(i + 8) % 16] ^ w[(i + 13) % 16], 1);
    }
    Word mixed = (b ^ c ^ d) + (i < 40 ? 0x6ed9eba1 : 0xca62c1d6);
    if (i < 20) mixed = choice(b, c, d) + 0x5a827999;
    if (i >= 40 && i < 60) mixed = majority(b, c, d) + 0x8f1bbcdc;
    const Word next = rotated_left(a, 5) + mixed + e + w[i % 16];
    e = d, d = c, c = rotated_left(b, 30), b = a, a = next;
  }
  state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}

// Sixteen rounds of SM3, which leave the next sixteen words of the schedule.
template <bool IsFirst>
RESIDUA_INLINE void sm3_rounds(Word (&v)[8], Word (&w)[16], unsigned first) {
  const Word constant = rotated_left(IsFirst ? 0x79cc4519 : 0x7a879d8a, first);
  RESIDUA_UNROLL_EVERYWHERE
  for (int i = 0; i < 16; ++i) {
    const auto left = [&](int letter) -> Word& { return v[(letter + 16 - i) % 4]; };
    const auto right = [&](int letter) -> Word& { return v[4 + (letter + 16 - i) % 4]; };
    const Word turned = rotated_left(left(0), 12);
    const Word sum = rotated_left(turned + right(0) + rotated_left(constant, i), 7);
    left(3) += (sum ^ turned) + (w[i] ^ w[(i + 4) % 16]) +
               (IsFirst ? left(0) ^ left(1) ^ left(2) : majority(left(0), left(1), left(2)));
    const Word next =
        right(3) + sum + w[i] +
        (IsFirst ? right(0) ^ right(1) ^ right(2) : choice(right(0), right(1), right(2)));
    right(3) = next ^ rotated_left(next, 9) ^ rotated_left(next, 17);
    left(1) = rotated_left(left(1), 9);
    right(1) = rotated_left(right(1), 19);

    const Word x = w[i] ^ w[(i + 7) % 16] ^ rotated_left(w[(i + 13) % 16], 15);
    w[i] = x ^ rotated_left(x, 15) ^ rotated_left(x, 23) ^ rotated_left(w[(i + 3) % 16], 7) ^
           w[(i + 10) % 16];
  }
}

inline RESIDUA_OUTLINED void compress_sm3(Word* state, const Word* block) {
  Word w[16];
  Word v[8];
  RESIDUA_UNROLL_EVERYWHERE
  for (int i = 0; i < 16; ++i) w[i] = block[i];
  RESIDUA_UNROLL_EVERYWHERE
  for (int i = 0; i < 8; ++i) v[i] = state[i];
  sm3_rounds<true>(v, w, 0);
  RESIDUA_ROLLED
  for (unsigned first = 16; first < 64; first += 16) sm3_rounds<false>(v, w, first);
  RESIDUA_UNROLL_EVERYWHERE
  for (int i = 0; i < 8; ++i) state[i] ^= v[i];
}

// May overwrite the block.
RESIDUA_INLINE void compress(Algorithm algorithm, Word* state, Word* block) {
  if (algorithm == Algorithm::sha1) return compress_sha1(state, block);
  if (algorithm == Algorithm::sm3) return compress_sm3(state, block);
  if (block_words(algorithm) == kMaxBlockWords) return compress_sha2<DoubleWord>(state, block);
  compress_sha2<Word>(state, block);
}

}  // namespace residua::arith::hash
