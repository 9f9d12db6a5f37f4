#include "support/openssl.hpp"

#include <string>

#include "keyfile/der.hpp"

namespace residua::test {

EvpKey evp_key(Bytes private_der) {
  EvpKey key = keyfile::decode<d2i_AutoPrivateKey, EVP_PKEY_free>(private_der);
  require_libcrypto(key != nullptr, "read a test's key");
  return key;
}

const EVP_MD* evp_hash(Hash hash) {
  return EVP_get_digestbyname(std::string(hash_name(hash)).c_str());
}

ByteString openssl_digest(Hash hash, Bytes message) {
  ByteString digest(static_cast<std::size_t>(EVP_MD_get_size(evp_hash(hash))));
  require_libcrypto(EVP_Digest(message.data(), message.size(), digest.data(), nullptr,
                               evp_hash(hash), nullptr) == 1,
                    "hash a message");
  return digest;
}

}  // namespace residua::test
