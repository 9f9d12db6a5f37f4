// The CPU's rings. Each function runs a whole launch on the calling thread and wipes what it used.
#pragma once

#include "residua/arith/algo/step.hpp"

namespace residua::cpu {

// Both limb rings keep a record's constants as plain integers of `width` words.

// The Montgomery radix is 2^(32 width).
void run_portable(const arith::Launch& launch);
// The fastest window for a secret exponent as wide as the ring, measured on Zen 5.
constexpr unsigned portable_window(unsigned width) { return width < 32 ? 4 : 5; }

// Whether this processor and this build have AVX-512 IFMA.
bool has_ifma();
inline constexpr unsigned kIfmaLanes = 8;
constexpr unsigned ifma_radix_bits(unsigned width) { return width / 8 * 5 * 52; }
void run_ifma(const arith::Launch& launch);
// Likewise. Eight lanes make a table large, so scanning it soon costs more than it saves.
constexpr unsigned ifma_window(unsigned width) { return width < 128 ? 4 : 5; }

// The RNS ring with plain loops for tensor cores: slow, but the same tables and arithmetic.
// The folded form needs launch.shared_records.
void run_rns(const arith::Launch& launch, bool folded);

}  // namespace residua::cpu
