// OpenSSL's keys and hashes, whatever the algorithm under test.
#pragma once

#include <openssl/evp.h>

#include "support/libcrypto.hpp"
#include "support/rsa_keys.hpp"

namespace residua::test {

using EvpKey = Owned<EVP_PKEY, EVP_PKEY_free>;

EvpKey evp_key(Bytes private_der);
const EVP_MD* evp_hash(Hash hash);
ByteString openssl_digest(Hash hash, Bytes message);

}  // namespace residua::test
