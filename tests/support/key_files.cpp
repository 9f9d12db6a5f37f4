#include "support/key_files.hpp"

#include <openssl/core_names.h>
#include <openssl/encoder.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/provider.h>

#include <array>

#include "keyfile/der.hpp"

namespace residua::test {
namespace {

constexpr int kIterations = 100;

void require(bool succeeded) { require_libcrypto(succeeded, "write a test's key file"); }

template <class Write>
std::string written(Write write) {
  const Owned<BIO, BIO_free> sink(BIO_new(BIO_s_mem()));
  require(write(sink.get()) == 1);
  char* data = nullptr;
  const long size = BIO_get_mem_data(sink.get(), &data);
  return {data, static_cast<std::size_t>(size)};
}

std::string key_file(const EvpKey& key, int selection, const char* format, const char* structure,
                     const char* cipher, const std::string& password) {
  const Owned<OSSL_ENCODER_CTX, OSSL_ENCODER_CTX_free> encoder(
      OSSL_ENCODER_CTX_new_for_pkey(key.get(), selection, format, structure, nullptr));
  if (cipher != nullptr) {
    require(OSSL_ENCODER_CTX_set_cipher(encoder.get(), cipher, nullptr) == 1 &&
            OSSL_ENCODER_CTX_set_passphrase(encoder.get(), as_bytes(password).data(),
                                            password.size()) == 1);
  }
  return written([&](BIO* sink) { return OSSL_ENCODER_to_bio(encoder.get(), sink); });
}

void set_name(X509_NAME* name, const std::string& text) {
  require(X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, as_bytes(text).data(), -1, -1, 0) ==
          1);
}

void add_safe(STACK_OF(PKCS7) * *safes, STACK_OF(PKCS12_SAFEBAG) * bags, int cipher,
              const char* password) {
  require(PKCS12_add_safe(safes, bags, cipher, kIterations, password) == 1);
  sk_PKCS12_SAFEBAG_pop_free(bags, PKCS12_SAFEBAG_free);
}

}  // namespace

std::string private_key_file(const EvpKey& key, const char* format, const char* structure,
                             const char* cipher, const std::string& password) {
  return key_file(key, EVP_PKEY_KEYPAIR, format, structure, cipher, password);
}

std::string public_key_file(const EvpKey& key, const char* format, const char* structure) {
  return key_file(key, EVP_PKEY_PUBLIC_KEY, format, structure, nullptr, {});
}

std::string key_file_claiming_iterations(const EvpKey& key, long iterations) {
  const std::string der = private_key_file(key, "DER", "PrivateKeyInfo", "AES-128-CBC", "x");
  const auto file = keyfile::decode<d2i_X509_SIG, X509_SIG_free>(as_bytes(der));
  X509_ALGOR* encryption = nullptr;
  X509_SIG_getm(file.get(), &encryption, nullptr);
  const Owned<X509_ALGOR, X509_ALGOR_free> claim(
      PKCS5_pbe2_set(EVP_aes_128_cbc(), static_cast<int>(iterations), nullptr, 0));
  require(X509_ALGOR_copy(encryption, claim.get()) == 1);
  return written([&](BIO* sink) { return i2d_PKCS8_bio(sink, file.get()); });
}

Certificate certificate(const EvpKey& key, const std::string& subject, const std::string& issuer,
                        EVP_PKEY* signer) {
  Certificate result(X509_new());
  set_name(X509_get_subject_name(result.get()), subject);
  set_name(X509_get_issuer_name(result.get()), issuer);
  X509_gmtime_adj(X509_getm_notBefore(result.get()), 0);
  X509_gmtime_adj(X509_getm_notAfter(result.get()), 60);
  require(X509_set_pubkey(result.get(), key.get()) == 1 &&
          X509_sign(result.get(), signer != nullptr ? signer : key.get(), EVP_sha256()) > 0);
  return result;
}

std::string certificate_file(const Certificate& certificate, const char* format) {
  return written([&](BIO* sink) {
    return std::string_view(format) == "PEM" ? PEM_write_bio_X509(sink, certificate.get())
                                             : i2d_X509_bio(sink, certificate.get());
  });
}

std::string pkcs12_file(const Certificate& certificate, const Pkcs12Recipe& recipe) {
  STACK_OF(PKCS7)* safes = nullptr;
  STACK_OF(PKCS12_SAFEBAG)* certificates = nullptr;
  require(PKCS12_add_cert(&certificates, certificate.get()) != nullptr);
  add_safe(&safes, certificates, recipe.cipher, recipe.password);
  for (const EvpKey* key : recipe.keys) {
    STACK_OF(PKCS12_SAFEBAG)* bags = nullptr;
    require(PKCS12_add_key(&bags, key->get(), 0, kIterations, recipe.cipher, recipe.password) !=
            nullptr);
    add_safe(&safes, bags, -1, nullptr);
  }
  const Owned<PKCS12, PKCS12_free> file(PKCS12_add_safes(safes, 0));
  sk_PKCS7_pop_free(safes, PKCS7_free);
  require(!recipe.mac ||
          PKCS12_set_mac(file.get(), recipe.password, -1, nullptr, 0, kIterations, nullptr) == 1);
  return written([&](BIO* sink) { return i2d_PKCS12_bio(sink, file.get()); });
}

ByteString pss_key_der(const RsaKey& key, const std::optional<PssLimits>& limits) {
  using Params = Owned<OSSL_PARAM, OSSL_PARAM_free>;
  OSSL_PARAM* exported = nullptr;
  require(EVP_PKEY_todata(evp_key(key.der).get(), EVP_PKEY_KEYPAIR, &exported) == 1);
  const Params numbers(exported);

  PssLimits values = limits.value_or(PssLimits{"", "", 0});
  std::array fields{OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_RSA_DIGEST,
                                                     const_cast<char*>(values.hash), 0),
                    OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_RSA_MGF1_DIGEST,
                                                     const_cast<char*>(values.mgf1_hash), 0),
                    OSSL_PARAM_construct_int(OSSL_PKEY_PARAM_RSA_PSS_SALTLEN, &values.salt_length),
                    OSSL_PARAM_construct_end()};
  const Params merged(OSSL_PARAM_merge(numbers.get(), limits ? fields.data() : nullptr));

  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(
      EVP_PKEY_CTX_new_from_name(nullptr, "RSA-PSS", nullptr));
  EVP_PKEY* made = nullptr;
  require(EVP_PKEY_fromdata_init(context.get()) == 1 &&
          EVP_PKEY_fromdata(context.get(), &made, EVP_PKEY_KEYPAIR, merged.get()) == 1);
  const std::string der = private_key_file(EvpKey(made), "DER", "PrivateKeyInfo");
  return {der.begin(), der.end()};
}

LegacyCiphers::LegacyCiphers() {
  static OSSL_LIB_CTX* const context = OSSL_LIB_CTX_new();
  static const bool loaded = OSSL_PROVIDER_load(context, "default") != nullptr &&
                             OSSL_PROVIDER_load(context, "legacy") != nullptr;
  available_ = loaded;
  previous_.reset(OSSL_LIB_CTX_set0_default(context));
}

}  // namespace residua::test
