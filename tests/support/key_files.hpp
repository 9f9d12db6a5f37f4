// Key files as OpenSSL writes them.
#pragma once

#include <openssl/x509.h>

#include <optional>
#include <string>
#include <vector>

#include "support/openssl.hpp"

namespace residua::test {

// The arguments are those of OSSL_ENCODER: "PEM" or "DER"; "type-specific", "PrivateKeyInfo" or
// "SubjectPublicKeyInfo".
std::string private_key_file(const EvpKey& key, const char* format, const char* structure,
                             const char* cipher = nullptr, const std::string& password = {});
std::string public_key_file(const EvpKey& key, const char* format, const char* structure);

// Encrypted PKCS#8, as DER, that claims `iterations` without having been through them.
std::string key_file_claiming_iterations(const EvpKey& key, long iterations);

using Certificate = Owned<X509, X509_free>;
// Signed by `signer`, or else by the key itself.
Certificate certificate(const EvpKey& key, const std::string& subject, const std::string& issuer,
                        EVP_PKEY* signer = nullptr);
std::string certificate_file(const Certificate& certificate, const char* format);

struct Pkcs12Recipe {
  std::vector<const EvpKey*> keys;
  const char* password = nullptr;
  int cipher = NID_aes_256_cbc;  // -1: none
  bool mac = true;
};
// The keys, and `certificate` in a safe of its own.
std::string pkcs12_file(const Certificate& certificate, const Pkcs12Recipe& recipe);

struct PssLimits {
  const char* hash;
  const char* mgf1_hash;
  int salt_length;
};
// The same numbers as an RSA-PSS key: PKCS#8, as DER.
ByteString pss_key_der(const RsaKey& key, const std::optional<PssLimits>& limits);

// Gives this thread's OpenSSL calls the old ciphers while it lives, for writing files with them.
// False if the legacy provider is not installed.
class LegacyCiphers {
 public:
  LegacyCiphers();
  explicit operator bool() const { return available_; }

 private:
  bool available_ = false;
  Owned<OSSL_LIB_CTX, OSSL_LIB_CTX_set0_default> previous_;
};

}  // namespace residua::test
