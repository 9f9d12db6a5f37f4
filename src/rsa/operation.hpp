// The RSA permutation and its inverse over a batch, on whichever device suits it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "residua/rsa.hpp"

namespace residua::rsa {

// Turns items into blocks and blocks into results. A block is big-endian and as long as its key's
// modulus. Many threads call it at once, for distinct items. An item can be encoded again after a
// fault or a GPU error; it ends with exactly one call of decode() or fail().
class Codec {
 public:
  virtual ~Codec() = default;
  // Anything but Status::ok skips the item and comes back through fail().
  virtual Status encode(std::size_t item, std::span<std::uint8_t> block) = 0;
  // May overwrite the block, which the caller wipes.
  virtual void decode(std::size_t item, std::span<std::uint8_t> block) = 0;
  // Also receives out_of_range for a block that is not below the modulus, and fault.
  virtual void fail(std::size_t item, Status status) = 0;
};

enum class Secrecy : std::uint8_t { public_blocks, secret_blocks };

// block^e mod n. Constant-time either way; secret blocks are also wiped from staging memory.
void apply_public(const Engine& engine, Keys<PublicKey> keys, std::size_t count, Codec& codec,
                  Secrecy secrecy);

// block^d mod n: blinded, constant-time, and checked with the public exponent.
void apply_private(const Engine& engine, Keys<PrivateKey> keys, std::size_t count, Codec& codec);

}  // namespace residua::rsa
