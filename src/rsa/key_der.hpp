// RSA keys to and from DER. Everything here throws Error.
#pragma once

#include <string>

#include "residua/rsa.hpp"

namespace residua::rsa {

// PKCS#1 or unencrypted PKCS#8.
PrivateKey private_key_from_der(Bytes der);
// PKCS#1, SubjectPublicKeyInfo or a certificate.
PublicKey public_key_from_der(Bytes der);

std::string public_key_pem(const PublicKeyData& key);

}  // namespace residua::rsa
