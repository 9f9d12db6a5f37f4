// The order in which tensor_lookup.cuh finds a table's bytes.
#pragma once

#include <cstdint>

#include "residua/arith/curve/constants.hpp"

namespace residua::arith::curve {

inline constexpr unsigned kTensorEntries = 1U << (kTensorWindow - 1);
inline constexpr unsigned kTensorDepth = 32;  // the entries of one product

// Where a lane's four words start, for four words of each entry and one product's entries.
RESIDUA_INLINE constexpr unsigned tensor_fragment(unsigned first_word, unsigned step,
                                                  unsigned lane) {
  return first_word * kTensorEntries + (step * kWarpSize + lane) * 4;
}

// The offset in bytes of one byte of one word of one entry.
constexpr unsigned tensor_offset(unsigned entry, unsigned word, unsigned byte) {
  const unsigned column = word % 4 * 2 + byte % 2;
  const unsigned lane = column * 4 + entry / 4 % 4;
  const unsigned fragment = tensor_fragment(word / 4 * 4, entry / kTensorDepth, lane);
  return (fragment + byte / 2 * 2 + entry / 16 % 2) * sizeof(Word) + entry % 4;
}

}  // namespace residua::arith::curve
