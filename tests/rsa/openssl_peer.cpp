#include "rsa/openssl_peer.hpp"

#include <openssl/err.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>

#include <string>

namespace residua::test {
namespace {

using Context = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

void require(int result) { require_libcrypto(result > 0, "do what a test asked"); }

Context start(EVP_PKEY* key, int (*init)(EVP_PKEY_CTX*), int padding) {
  Context context(EVP_PKEY_CTX_new(key, nullptr));
  require(init(context.get()));
  require(EVP_PKEY_CTX_set_rsa_padding(context.get(), padding));
  return context;
}

Context start(EVP_PKEY* key, int (*init)(EVP_PKEY_CTX*), const rsa::SignatureOptions& options) {
  const bool pss = options.padding == rsa::SignaturePadding::pss;
  const Hash hash = options.hash.value_or(Hash::sha256);
  Context context = start(key, init, pss ? RSA_PKCS1_PSS_PADDING : RSA_PKCS1_PADDING);
  require(EVP_PKEY_CTX_set_signature_md(context.get(), evp_hash(hash)));
  if (pss) {
    const auto salt_length = static_cast<int>(options.salt_length.value_or(digest_size(hash)));
    require(
        EVP_PKEY_CTX_set_rsa_mgf1_md(context.get(), evp_hash(options.mgf1_hash.value_or(hash))));
    require(EVP_PKEY_CTX_set_rsa_pss_saltlen(context.get(), salt_length));
  }
  return context;
}

Context start(EVP_PKEY* key, int (*init)(EVP_PKEY_CTX*), const rsa::EncryptionOptions& options) {
  if (options.padding == rsa::EncryptionPadding::pkcs1) return start(key, init, RSA_PKCS1_PADDING);
  Context context = start(key, init, RSA_PKCS1_OAEP_PADDING);
  require(EVP_PKEY_CTX_set_rsa_oaep_md(context.get(), evp_hash(options.hash)));
  require(EVP_PKEY_CTX_set_rsa_mgf1_md(context.get(),
                                       evp_hash(options.mgf1_hash.value_or(options.hash))));
  if (const ByteString& label = options.label; !label.empty()) {
    require(EVP_PKEY_CTX_set0_rsa_oaep_label(
        context.get(), OPENSSL_memdup(label.data(), label.size()), static_cast<int>(label.size())));
  }
  return context;
}

template <auto kOperation>
std::optional<ByteString> transform(const Context& context, Bytes input) {
  static constexpr std::uint8_t kNothing = 0;
  ByteString output(rsa::kMaxKeyBits / 8);
  std::size_t size = output.size();
  const std::uint8_t* data = input.empty() ? &kNothing : input.data();
  if (kOperation(context.get(), output.data(), &size, data, input.size()) != 1) {
    ERR_clear_error();
    return std::nullopt;
  }
  output.resize(size);
  return output;
}

ByteString digest_for(Bytes message, const rsa::SignatureOptions& options) {
  return openssl_digest(options.hash.value_or(Hash::sha256), message);
}

}  // namespace

ByteString OpensslPeer::sign(Bytes message, const rsa::SignatureOptions& options) const {
  return transform<EVP_PKEY_sign>(start(key_.get(), EVP_PKEY_sign_init, options),
                                  digest_for(message, options))
      .value();
}

bool OpensslPeer::verify(Bytes message, Bytes signature,
                         const rsa::SignatureOptions& options) const {
  const ByteString digest = digest_for(message, options);
  const int result =
      EVP_PKEY_verify(start(key_.get(), EVP_PKEY_verify_init, options).get(), signature.data(),
                      signature.size(), digest.data(), digest.size());
  ERR_clear_error();
  return result == 1;
}

ByteString OpensslPeer::encrypt(Bytes message, const rsa::EncryptionOptions& options) const {
  return transform<EVP_PKEY_encrypt>(start(key_.get(), EVP_PKEY_encrypt_init, options), message)
      .value();
}

std::optional<ByteString> OpensslPeer::decrypt(Bytes ciphertext,
                                               const rsa::EncryptionOptions& options) const {
  return transform<EVP_PKEY_decrypt>(start(key_.get(), EVP_PKEY_decrypt_init, options), ciphertext);
}

}  // namespace residua::test
