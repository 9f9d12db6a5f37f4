// Encodes a modulus and its constants as the record that a ring reads (see arith/ring/ring.hpp).
// Constant time in everything but the modulus's length in bits, unless the shape is public.
#pragma once

#include <span>
#include <vector>

#include "tables/natural.hpp"

namespace residua::tables {

struct Modulus {
  Natural value;                 // odd, and above 1
  unsigned bits = 0;             // of the value; public
  std::vector<Natural> factors;  // for Formula::read; of any size
  Natural integers;              // what formulas find in kRecordColumn
};

// What a record's size depends on. Items can share a launch when their shapes are equal.
struct ModulusShape {
  unsigned width;
  unsigned factors;
  unsigned integer_words;
  // Keeps a GPU off the RNS ring: an item has too few products to repay its conversions, say.
  bool limbs_only = false;
  // If not 0, the modulus is public, and neither it nor any integer that is read has more bits. A
  // back end may then take variable time, and use a ring cut to this length. Only such a shape may
  // be wider than kWidths allows; its width is then a multiple of 8.
  unsigned public_bits = 0;
  // Prefers a ring that compiles laws, though it is slower at other steps. On the RNS ring, the
  // items must then share their modulus.
  bool wants_laws = false;

  bool operator==(const ModulusShape&) const = default;
};

// A limb ring keeps plain integers, and differs from the others only in its radix.
struct RecordForm {
  unsigned radix_bits;

  static constexpr RecordForm rns() { return {0}; }
  [[nodiscard]] constexpr bool is_rns() const { return radix_bits == 0; }
};

class RecordFormat {
 public:
  RecordFormat(RecordForm form, ModulusShape shape);

  [[nodiscard]] RecordForm form() const { return form_; }
  [[nodiscard]] unsigned integers_offset() const;
  // A multiple of 4, which keeps records aligned.
  [[nodiscard]] unsigned words() const;

  // `record` is words() zeros. False if the ring cannot take this modulus, which happens only when
  // it is a multiple of one of the RNS ring's primes.
  [[nodiscard]] bool encode(const Modulus& modulus, std::span<Word> record) const;

 private:
  [[nodiscard]] unsigned value_words() const;
  [[nodiscard]] unsigned constants_offset() const;
  [[nodiscard]] Natural radix() const;
  void write_limb_constants_vartime(const Modulus& modulus, Word* constants) const;

  RecordForm form_;
  ModulusShape shape_;
};

}  // namespace residua::tables
