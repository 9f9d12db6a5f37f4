// What a loaded key holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "residua/rsa.hpp"
#include "rsa/prepared_key.hpp"
#include "tables/natural.hpp"

namespace residua::rsa {

// The parameters that an RSA-PSS key is restricted to.
struct PssRestrictions {
  Hash hash;
  Hash mgf1_hash;
  std::size_t min_salt_length;
};

// libcrypto's form of a key, for lone operations. Safe to share between threads.
class LibcryptoKey {
 public:
  virtual ~LibcryptoKey() = default;
  // Raises a block below the modulus, in place, to the private exponent if this is a private key's
  // form and to the public one otherwise. False if libcrypto declines the key or fails.
  [[nodiscard]] virtual bool apply(std::span<std::uint8_t> block) const = 0;
};

struct PublicKeyData {
  PublicNumbers numbers;
  std::vector<std::uint8_t> modulus_bytes;
  std::vector<std::uint8_t> exponent_bytes;
  bool pss_only = false;
  std::optional<PssRestrictions> pss_restrictions;
  std::unique_ptr<const LibcryptoKey> libcrypto;
  LazyPreparedKey prepared;
};

struct PrivateKeyData {
  PublicKey public_key;
  std::vector<PrimeNumbers> primes;
  std::unique_ptr<const LibcryptoKey> libcrypto;
  LazyPreparedKey prepared;
};

}  // namespace residua::rsa
