// Hashes a stream, and HMAC (RFC 2104) on that. Only lengths show in their timing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "residua/arith/hash/compress.hpp"

namespace residua::arith::hash {

RESIDUA_INLINE Word byte_swapped(Word word) {
#ifdef __CUDA_ARCH__
  return __byte_perm(word, 0, 0x0123);
#else
  return __builtin_bswap32(word);
#endif
}

// Its owner wipes it.
struct HashMemory {
  Word state[kMaxDigestWords];
  Word block[kMaxBlockWords];

  RESIDUA_INLINE void wipe() { wipe_array(state), wipe_array(block); }
};

// The counts stay apart from the memory, so that a GPU keeps them in registers.
class Hasher {
 public:
  RESIDUA_INLINE Hasher(Algorithm algorithm, HashMemory& memory)
      : algorithm_(algorithm), memory_(memory), block_words_(block_words(algorithm)) {
    RESIDUA_ROLLED
    for (unsigned i = 0; i < block_words_ / 2; ++i) memory.state[i] = initial_word(algorithm, i);
  }

  // The top `bytes` bytes, from 1 to 4, of a big-endian word whose others are 0.
  RESIDUA_INLINE void put(Word word, unsigned bytes = sizeof(Word)) {
    const unsigned held = length_ % sizeof(Word);
    const DoubleWord spread = DoubleWord{word} << (kWordBits - 8 * held);
    partial_ |= static_cast<Word>(spread >> kWordBits);
    length_ += bytes;
    if (held + bytes < sizeof(Word)) return;
    memory_.block[filled_++] = partial_;
    partial_ = low_word(spread);
    compress_if_full();
  }

  // On a GPU the bytes start a word, and all of their last word may be read.
  RESIDUA_INLINE void put_bytes(const std::uint8_t* bytes, std::size_t count) {
#ifndef __CUDA_ARCH__
    put_whole_words(bytes, count);
#endif
    RESIDUA_ROLLED
    for (std::size_t done = 0; done < count; done += sizeof(Word)) {
      const auto size = static_cast<unsigned>(count - done < 4 ? count - done : 4);
      Word word = 0;
#ifdef __CUDA_ARCH__
      word = *reinterpret_cast<const Word*>(bytes + done) & ~0U >> (kWordBits - 8 * size);
#else
      for (unsigned i = 0; i < size; ++i) word |= Word{bytes[done + i]} << 8 * i;
#endif
      put(byte_swapped(word), size);
    }
  }

  // Leaves the digest at the start of the state.
  RESIDUA_INLINE void finish() {
    const DoubleWord bits = 8 * length_;
    memory_.block[filled_++] = partial_ | 0x8000'0000U >> 8 * (length_ % sizeof(Word));
    RESIDUA_ROLLED
    for (bool is_last = false; !is_last; filled_ = 0) {
      is_last = filled_ + block_words_ / 8 <= block_words_;
      RESIDUA_ROLLED
      for (; filled_ < block_words_; ++filled_) memory_.block[filled_] = 0;
      if (is_last) {
        memory_.block[block_words_ - 2] = static_cast<Word>(bits >> kWordBits);
        memory_.block[block_words_ - 1] = low_word(bits);
      }
      compress(algorithm_, memory_.state, memory_.block);
    }
  }

 private:
  // The host's quick way through a long message. It leaves the last few bytes.
  void put_whole_words(const std::uint8_t*& bytes, std::size_t& count) {
    while (length_ % sizeof(Word) == 0 && count >= sizeof(Word)) {
      const auto words = static_cast<unsigned>(
          std::min<std::size_t>(count / sizeof(Word), block_words_ - filled_));
      Word* const target = memory_.block + filled_;
      for (unsigned i = 0; i < words; ++i, bytes += sizeof(Word)) {
        Word word = 0;
        std::memcpy(&word, bytes, sizeof word);
        target[i] = byte_swapped(word);
      }
      count -= words * sizeof(Word);
      length_ += words * sizeof(Word);
      filled_ += words;
      compress_if_full();
    }
  }

  RESIDUA_INLINE void compress_if_full() {
    if (filled_ < block_words_) return;
    compress(algorithm_, memory_.state, memory_.block);
    filled_ = 0;
  }

  Algorithm algorithm_;
  HashMemory& memory_;
  unsigned block_words_;
  unsigned filled_ = 0;
  DoubleWord length_ = 0;
  Word partial_ = 0;
};

// The key and the tag are big-endian words, as many as a digest has, and the tag may replace
// anything. put_message(hasher) supplies the message. Needs two memories.
template <class PutMessage>
RESIDUA_INLINE void hmac(Algorithm algorithm, HashMemory (&memory)[2], const Word* key, Word* tag,
                         PutMessage put_message) {
  const unsigned words = digest_words(algorithm);
  RESIDUA_ROLLED
  for (int pass = 0; pass < 2; ++pass) {
    Hasher hasher(algorithm, memory[pass]);
    const Word pad = pass == 0 ? 0x36363636 : 0x5c5c5c5c;
    RESIDUA_ROLLED
    for (unsigned i = 0; i < block_words(algorithm); ++i)
      hasher.put((i < words ? key[i] : 0) ^ pad);
    if (pass == 0) put_message(hasher);
    RESIDUA_ROLLED
    for (unsigned i = 0; pass == 1 && i < words; ++i) hasher.put(memory[0].state[i]);
    hasher.finish();
  }
  RESIDUA_ROLLED
  for (unsigned i = 0; i < words; ++i) tag[i] = memory[1].state[i];
}

}  // namespace residua::arith::hash
