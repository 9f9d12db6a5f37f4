// OpenSSL's own RSA, through EVP, as the other party in the tests.
#pragma once

#include <openssl/evp.h>

#include <optional>

#include "residua/rsa.hpp"
#include "support/openssl.hpp"
#include "support/rsa_keys.hpp"

namespace residua::test {

// Unset options have Residua's defaults for an ordinary key.
class OpensslPeer {
 public:
  explicit OpensslPeer(Bytes private_der) : key_(evp_key(private_der)) {}

  [[nodiscard]] ByteString sign(Bytes message, const rsa::SignatureOptions& options = {}) const;
  [[nodiscard]] bool verify(Bytes message, Bytes signature,
                            const rsa::SignatureOptions& options = {}) const;
  [[nodiscard]] ByteString encrypt(Bytes message, const rsa::EncryptionOptions& options = {}) const;
  [[nodiscard]] std::optional<ByteString> decrypt(Bytes ciphertext,
                                                  const rsa::EncryptionOptions& options = {}) const;

 private:
  EvpKey key_;
};

}  // namespace residua::test
