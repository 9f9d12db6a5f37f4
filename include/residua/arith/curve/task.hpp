// A curve operation is a list of compiled tasks, which meet in the named cells of each item.
#pragma once

#include <cstddef>
#include <cstdint>

#include "residua/arith/algo/step.hpp"
#include "residua/arith/curve/constants.hpp"
#include "residua/arith/hash/algorithm.hpp"

namespace residua::arith::curve {

// Unless it says otherwise, a cell is an integer of the curve's words: see load_words().
enum class Cell : std::uint8_t {
  secret,        // a private scalar
  seed,          // kSeedWords of secret bytes, for nonces
  own_point,     // the signer's encoded point, or its SM2 identity hash
  message,       // a text
  identity,      // a text: what SM2 hashes before the public key
  digest,        // for Ed25519, twice as long
  wide_nonce,    // twice as long
  nonce,         // below n
  divisor,       // what s is divided by
  reciprocal,    // of the divisor, or of s, modulo n
  base_scalar,   // recoded, for the generator
  point_scalar,  // recoded, for the point
  given_x,       // a point from outside, whose coordinates are below p on a Weierstrass curve
  given_y,
  given_form,  // one public word: a PointForm
  point_x,     // the same point, decoded
  point_y,
  other_x,  // a second product, projective
  other_y,
  other_z,
  product_x,  // projective
  product_y,
  product_z,
  z_inverse,
  result_x,  // the product, affine; for the Edwards shape, encoded
  result_y,
  r,
  s,
  outcome,  // one word
};
inline constexpr std::uint8_t kSeedWords = 8;
inline constexpr unsigned kCells = static_cast<unsigned>(Cell::outcome) + 1;

// The second coordinate after `first`, or the third.
RESIDUA_INLINE constexpr Cell operator+(Cell first, int steps) {
  return static_cast<Cell>(static_cast<int>(first) + steps);
}

// A text is a public word, its length, and then its bytes. The host also takes this in its place.
struct FarText {
  static constexpr Word kMark = ~Word{0};
  Word mark = kMark;
  const std::uint8_t* bytes = nullptr;
  std::size_t length = 0;
};

enum class PointForm : Word { both_coordinates, even_y, odd_y };

// No likely corruption turns one into another.
enum class Outcome : Word {
  good = 0x5ac3'69b4,
  fault = 0,
  sound_so_far = 0xc4a1'f72d,  // until the last task
  bad_point = 0x1e77'84d2,
  mismatch = 0xb10d'3a6f,
  needs_another_nonce = 0x63e8'd519,
};

enum class Scheme : std::uint8_t { ecdsa, ecdsa_low_s, sm2, ed25519 };

enum class TaskKind : std::uint8_t {
  // In hashing.hpp.
  hash,
  rfc6979,
  // In multiply.hpp and decode.hpp, on a curve's own field.
  multiply_base,
  multiply_base_vartime,
  multiply_point,
  decode,
  // In results.hpp and signatures.hpp, on the general field.
  invert_coordinate,
  invert_scalar,
  make_affine,
  recode_secret,
  prepare_nonce,
  finish_signature,
  prepare_scalars,
  compare,
};

RESIDUA_INLINE constexpr bool hashes(TaskKind kind) { return kind <= TaskKind::rfc6979; }
RESIDUA_INLINE constexpr bool reads_base_table(TaskKind kind) {
  return kind == TaskKind::multiply_base || kind == TaskKind::multiply_base_vartime;
}
RESIDUA_INLINE constexpr bool runs_in_lanes(TaskKind kind) {
  return kind >= TaskKind::multiply_base && kind <= TaskKind::decode;
}

// Part of what is hashed.
struct Piece {
  enum class Kind : std::uint8_t { none, text, bytes, big_endian, row_number };
  Kind kind = Kind::none;
  Cell cell = {};
  std::uint8_t words = 0;  // of bytes, or of an integer that is hashed big-endian
};

struct Task {
  static constexpr int kMaxPieces = 4;

  TaskKind kind;
  Cell source = {};  // of an inversion
  Cell target = {};  // of an inversion, a hash or a multiplication
  Scheme scheme = {};
  std::uint8_t base_window = 0;
  bool follows_decode = false;  // an outcome is set already
  bool is_last = false;         // of its program
  bool confirms = false;        // the signature is there already, and must come out the same

  hash::Algorithm algorithm = {};
  // The target gets the digest's first `digest_words` words, as a big-endian integer; or, if that
  // is 0, all of it, as a little-endian one. Zeros fill it to `target_words`.
  std::uint8_t digest_words = 0;
  std::uint8_t target_words = 0;
  std::uint8_t attempts = 0;  // at an RFC 6979 nonce
  Piece pieces[kMaxPieces] = {};
};

// Where a cell is for each item.
struct Place {
  Word* base;
  std::size_t item_stride;  // 0 if all items share the cell

  RESIDUA_INLINE Word* operator[](unsigned item) const { return base + item * item_stride; }
};

// Everything that a task needs. It is public, though the cells may not be.
struct TaskLaunch {
  Constants curve;
  Task task;
  std::uint32_t items;
  const Word* base_table;  // in the field's TableForm
  Place cells[kCells];

  [[nodiscard]] RESIDUA_INLINE Place place(Cell cell) const {
    return cells[static_cast<unsigned>(cell)];
  }
  [[nodiscard]] RESIDUA_INLINE Word* at(Cell cell, unsigned item) const {
    return place(cell)[item];
  }
};

// `outcome` where the mask is set, else `otherwise`.
RESIDUA_INLINE Word outcome_if(Word mask, Word outcome, Outcome otherwise) {
  return Mask{mask}.select(outcome, static_cast<Word>(otherwise));
}
inline constexpr auto kSound = static_cast<Word>(Outcome::sound_so_far);

// Only the last task makes an outcome good, so a program that stops early accepts nothing.
RESIDUA_INLINE Word concluded(const Task& task, Word outcome) {
  if (!task.is_last) return outcome;
  return Mask::equal(outcome, kSound).select(static_cast<Word>(Outcome::good), outcome);
}

}  // namespace residua::arith::curve
