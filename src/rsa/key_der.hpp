// RSA keys to and from DER, and from bare numbers. Everything here throws Error.
#pragma once

#include <string>

#include "residua/rsa.hpp"
#include "rsa/key_derivation.hpp"

namespace residua::keyfile {
class FileKey;
}

namespace residua::rsa {

PrivateKey private_key_from(const keyfile::FileKey& file);
PublicKey public_key_from(const keyfile::FileKey& file);

PrivateKey private_key_from_numbers(const KeyNumbers& numbers);

std::string public_key_pem(const PublicKeyData& key);

}  // namespace residua::rsa
