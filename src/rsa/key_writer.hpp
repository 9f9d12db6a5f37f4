// Writes private keys. Unlike libcrypto's encoders, these are constant-time but for the lengths of
// the numbers in bytes, which DER spells out, and they leave no copy in freed memory.
#pragma once

#include <cstdint>

#include "rsa/key_data.hpp"

namespace residua::rsa {

// RSAPrivateKey (RFC 8017, A.1.2).
SecretVector<std::uint8_t> pkcs1_der(const PrivateKeyData& key);

}  // namespace residua::rsa
