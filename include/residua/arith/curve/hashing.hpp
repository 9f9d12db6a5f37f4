// The tasks that hash: messages, identities and nonces.
#pragma once

#include "residua/arith/curve/task.hpp"
#include "residua/arith/hash/hasher.hpp"
#include "residua/arith/integer/load_public.hpp"

namespace residua::arith::curve {

RESIDUA_INLINE void put_piece(hash::Hasher& hasher, const TaskLaunch& launch, Piece piece,
                              unsigned item) {
  if (piece.kind == Piece::Kind::row_number) return hasher.put(item);
  const Word* const cell = launch.at(piece.cell, item);
  if (piece.kind == Piece::Kind::big_endian) {
    RESIDUA_ROLLED
    for (unsigned i = piece.words; i-- > 0;) hasher.put(cell[i]);
    return;
  }
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(cell);
  std::size_t length = piece.words * sizeof(Word);
  if (piece.kind == Piece::Kind::text) {
    length = load_public(cell);
    bytes += sizeof(Word);
#ifndef __CUDA_ARCH__
    if (length == FarText::kMark) {
      FarText text;
      std::memcpy(static_cast<void*>(&text), cell, sizeof text);
      bytes = text.bytes, length = text.length;
    }
#endif
  }
  hasher.put_bytes(bytes, length);
}

RESIDUA_INLINE void hash_pieces(const TaskLaunch& launch, unsigned item) {
  const Task& task = launch.task;
  hash::HashMemory memory;
  hash::Hasher hasher(task.algorithm, memory);
  RESIDUA_ROLLED
  for (int i = 0; i < Task::kMaxPieces; ++i) put_piece(hasher, launch, task.pieces[i], item);
  hasher.finish();

  const unsigned words = task.digest_words != 0 ? task.digest_words : digest_words(task.algorithm);
  const auto word = [&](unsigned i) -> Word {
    if (i >= words) return 0;
    return task.digest_words != 0 ? memory.state[words - 1 - i]
                                  : hash::byte_swapped(memory.state[i]);
  };
  RESIDUA_ROLLED
  for (unsigned i = 0; i < task.target_words; i += 4) {
    store_words(launch.at(task.target, item) + i,
                Words<4>{{word(i), word(i + 1), word(i + 2), word(i + 3)}});
  }
  memory.wipe();
}

// RFC 6979, section 3.2, for an n that fills its words. The wide nonce is the first candidate in
// range, or 0 if none of the task's attempts is. Every attempt is made, whatever the first gives.
class DeterministicNonce {
 public:
  static RESIDUA_INLINE void derive(const TaskLaunch& launch, unsigned item) {
    const hash::Algorithm algorithm = launch.task.algorithm;
    const unsigned words = launch.curve.words;
    const unsigned tag_words = digest_words(algorithm);
    const Word* const order = launch.curve.order.value.word;
    Word* const nonce = launch.at(Cell::wide_nonce, item);
    DeterministicNonce g;

    RESIDUA_ROLLED
    for (unsigned i = 0; i < hash::kMaxDigestWords; ++i) g.key_[i] = 0, g.value_[i] = 0x01010101;
    RESIDUA_ROLLED
    for (unsigned i = 0; i < words; ++i) {
      g.seed_[i] = launch.at(Cell::digest, item)[i];
      g.seed_[words + i] = launch.at(Cell::secret, item)[i];
      nonce[i] = nonce[words + i] = 0;
    }
    reduce_once<Word>(g.seed_, 0, order, words);

    // A turn stirs the key, and from the second on it then draws a candidate.
    Mask is_found{0};
    RESIDUA_ROLLED
    for (unsigned turn = 0; turn <= launch.task.attempts; ++turn) {
      g.tag(algorithm, g.key_, turn == 1 ? 1 : 0, turn < 2 ? 2 * words : 0);
      g.tag(algorithm, g.value_, kNoSeparator, 0);
      if (turn == 0) continue;
      Word any = 0;
      RESIDUA_ROLLED
      for (unsigned left = words, used = tag_words; left-- > 0; ++used) {
        if (used == tag_words) g.tag(algorithm, g.value_, kNoSeparator, used = 0);
        any |= g.seed_[left] = g.value_[used];
      }
      const Mask is_in_range = limbs_less(g.seed_, order, words) & ~Mask::equal(any, 0);
      copy_limbs_if(is_in_range & ~is_found, nonce, g.seed_, words);
      is_found = is_found | is_in_range;
    }
    g.memory_[0].wipe(), g.memory_[1].wipe();
    wipe_array(g.key_), wipe_array(g.value_), wipe_array(g.seed_);
  }

 private:
  static constexpr Word kNoSeparator = 2;

  // The HMAC of the value, the separator, and so many words of the seed.
  RESIDUA_OUTLINED void tag(hash::Algorithm algorithm, Word* target, Word separator,
                            unsigned seed_words) {
    hash::hmac(algorithm, memory_, key_, target, [&](hash::Hasher& hasher) {
      RESIDUA_ROLLED
      for (unsigned i = 0; i < digest_words(algorithm); ++i) hasher.put(value_[i]);
      if (separator != kNoSeparator) hasher.put(separator << 24U, 1);
      RESIDUA_ROLLED
      for (unsigned i = seed_words; i-- > 0;) hasher.put(seed_[i]);
    });
  }

  hash::HashMemory memory_[2];
  Word key_[hash::kMaxDigestWords];
  Word value_[hash::kMaxDigestWords];
  Word seed_[2 * kMaxFieldWords];  // the digest below the secret, and later a candidate
};

}  // namespace residua::arith::curve
