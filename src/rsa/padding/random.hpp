// Salts, seeds and fillers from libcrypto's generator. A call to it costs more than padding an
// item, so each thread draws in bulk. A forked child never repeats its parent's bytes.
#pragma once

#include <cstdint>
#include <span>

namespace residua::rsa {

// Both throw Error if the generator fails.
void draw_random(std::span<std::uint8_t> bytes);
void draw_nonzero_random(std::span<std::uint8_t> bytes);

}  // namespace residua::rsa
