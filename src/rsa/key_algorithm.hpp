// The AlgorithmIdentifier of a key: RSA, or RSA-PSS with its restrictions (RFC 4055).
// Everything here throws Error.
#pragma once

#include <openssl/x509.h>

#include "rsa/key_data.hpp"

namespace residua::rsa {

// Fills the PSS fields of a key whose numbers are set.
void adopt_algorithm(const X509_ALGOR& algorithm, PublicKeyData& key);
// The reverse.
SecretVector<std::uint8_t> algorithm_der(const PublicKeyData& key);

}  // namespace residua::rsa
