// Constant-time natural numbers on the host, for preparing keys and moduli. Time and addresses
// depend only on the operands' lengths and on arguments that are said to be public.
#pragma once

#include <cstdint>
#include <span>

#include "residua/arith/integer/word.hpp"
#include "support/secret.hpp"

namespace residua::tables {

using arith::Mask;
using arith::Word;

// Least significant word first; leading zero words are allowed.
using Natural = SecretVector<Word>;
using NaturalView = std::span<const Word>;

constexpr unsigned words_for_bits(unsigned bits) {
  return (bits + arith::kWordBits - 1) / arith::kWordBits;
}

// Fills all of `words`, which must have room for the bytes. On the hot path of every batch.
void from_big_endian(std::span<const std::uint8_t> bytes, std::span<Word> words);
// Writes the low bytes.size() bytes of `words`, which must have that many. Likewise hot.
void to_big_endian(NaturalView words, std::span<std::uint8_t> bytes);

Natural natural_from_big_endian(std::span<const std::uint8_t> bytes);
// Truncates or pads with zeros.
Natural resized(NaturalView a, std::size_t words);
Natural power_of_two(unsigned public_exponent);

// Operands may differ in length.
Mask equal(NaturalView a, NaturalView b);
Mask less(NaturalView a, NaturalView b);
Natural add(NaturalView a, NaturalView b);       // one word longer than the longer
Natural subtract(NaturalView a, NaturalView b);  // a >= b; as long as a
Natural multiply(NaturalView a, NaturalView b);  // as long as both together

// a mod m, as long as m. m may be even, and has exactly `m_bits` bits, which is public.
Natural remainder(NaturalView a, NaturalView m, unsigned m_bits);

}  // namespace residua::tables
