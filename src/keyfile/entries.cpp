#define OPENSSL_SUPPRESS_DEPRECATED  // d2i_RSAPublicKey() has no replacement that needs no provider

#include "keyfile/entries.hpp"

#include <openssl/pkcs12.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>

#include <string_view>

#include "keyfile/pem.hpp"
#include "keyfile/pkcs12.hpp"

namespace residua::keyfile {
namespace {

Entry::Kind kind_of(Bytes der) {
  if (decode<d2i_X509, X509_free>(der)) return Entry::Kind::certificate;
  if (decode<d2i_X509_PUBKEY, X509_PUBKEY_free>(der) || decode<d2i_RSAPublicKey, RSA_free>(der)) {
    return Entry::Kind::public_key;
  }
  return Entry::Kind::private_key;
}

std::vector<Entry> der_entries(Bytes contents, Password& password) {
  // `openssl ecparam -genkey` writes the curve's name before the key.
  DerReader after_curve(contents);
  after_curve.take(Tag::object_identifier);
  contents = after_curve.rest();

  std::vector<Entry> entries;
  while (const std::optional<std::size_t> size = sequence_size(contents)) {
    const Bytes der = contents.first(*size);
    if (const auto file = decode<d2i_PKCS12, PKCS12_free>(der)) {
      append_pkcs12_entries(*file, password, entries);
    } else {
      entries.push_back({kind_of(der), SecretBytes(der.begin(), der.end()), {}});
    }
    contents = contents.subspan(*size);
  }
  return entries;
}

Error why_no_entries(std::string_view text) {
  const auto contains = [&](std::string_view part) {
    return text.find(part) != std::string_view::npos;
  };
  if (text.empty()) return {ErrorCode::malformed_key, "the key file is empty"};
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    return {ErrorCode::malformed_key, "the key file is UTF-16 text; save it as UTF-8"};
  }
  if (contains("ssh-rsa ") || contains("ssh-ed25519 ") || contains("ecdsa-sha2-")) {
    return {ErrorCode::unsupported_key,
            "this is an OpenSSH public key; convert it with `ssh-keygen -e -m PKCS8 -f FILE` "
            "(OpenSSH 9.2, for one, cannot for Ed25519)"};
  }
  if (contains(" PARAMETERS-----")) {
    return {ErrorCode::malformed_key, "the file holds parameters, but no key"};
  }
  return {ErrorCode::malformed_key,
          "found no whole key or certificate in PEM, DER or PKCS#12 form"};
}

}  // namespace

std::vector<Entry> split_entries(Bytes file_contents, Password& password) {
  const std::string_view text(reinterpret_cast<const char*>(file_contents.data()),
                              file_contents.size());
  std::vector<Entry> entries = text.find(kPemBegin) != std::string_view::npos
                                   ? pem_entries(text)
                                   : der_entries(file_contents, password);
  if (entries.empty()) throw why_no_entries(text);
  return entries;
}

// One wrong password in 256 leaves valid padding, and a stream cipher has none. Every form of
// private key is a SEQUENCE that begins with a version of one byte.
bool looks_decrypted(Bytes der) {
  const std::optional<Bytes> version = DerReader::inside(Tag::sequence, der).take(Tag::integer);
  return version && version->size() == 1;
}

SecretBytes unlocked(const Entry& private_key, Password& password) {
  if (!private_key.pem_headers.empty()) return decrypt_pem(private_key, password);
  const auto encrypted = decode<d2i_X509_SIG, X509_SIG_free>(private_key.der);
  if (!encrypted) return private_key.der;

  const X509_ALGOR* encryption = nullptr;
  const ASN1_OCTET_STRING* ciphertext = nullptr;
  X509_SIG_get0(encrypted.get(), &encryption, &ciphertext);
  password.charge(*encryption);
  SecretBytes der;
  // PKCS8_decrypt() would take version 2 of PKCS#8 for the result of a wrong password.
  const auto attempt = [&](const char* text, int length) {
    std::uint8_t* plain = nullptr;
    int size = 0;
    if (PKCS12_pbe_crypt(encryption, text, length, ASN1_STRING_get0_data(ciphertext),
                         ASN1_STRING_length(ciphertext), &plain, &size, 0) == nullptr) {
      return false;
    }
    der.assign(plain, plain + size);
    OPENSSL_clear_free(plain, der.size());
    return looks_decrypted(der);
  };
  if (private_key.from_pkcs12) {
    password.unlock_perhaps_without(attempt);
  } else {
    password.unlock(attempt);
  }
  return der;
}

}  // namespace residua::keyfile
