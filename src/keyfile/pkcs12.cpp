#include "keyfile/pkcs12.hpp"

#include <openssl/pkcs7.h>

namespace residua::keyfile {
namespace {

void free_safes(STACK_OF(PKCS7) * safes) { sk_PKCS7_pop_free(safes, PKCS7_free); }
void free_bags(STACK_OF(PKCS12_SAFEBAG) * bags) {
  sk_PKCS12_SAFEBAG_pop_free(bags, PKCS12_SAFEBAG_free);
}
using Bags = Owned<STACK_OF(PKCS12_SAFEBAG), free_bags>;

[[noreturn]] void refuse_damaged() {
  throw Error(ErrorCode::malformed_key, "the PKCS#12 file is damaged");
}

void check_mac(PKCS12& file, Password& password) {
  if (PKCS12_mac_present(&file) == 0) return;
  const ASN1_INTEGER* iterations = nullptr;
  PKCS12_get0_mac(nullptr, nullptr, nullptr, &iterations, &file);
  password.charge(iterations);
  password.unlock_perhaps_without(
      [&](const char* text, int length) { return PKCS12_verify_mac(&file, text, length) == 1; });
}

Bags open_safe(PKCS7& safe, Password& password) {
  if (safe.d.ptr == nullptr) refuse_damaged();
  Bags bags;
  if (PKCS7_type_is_data(&safe)) {
    bags.reset(PKCS12_unpack_p7data(&safe));
    if (!bags) refuse_damaged();
  } else if (PKCS7_type_is_encrypted(&safe)) {
    const PKCS7_ENC_CONTENT& content = *safe.d.encrypted->enc_data;
    if (content.enc_data == nullptr) refuse_damaged();
    password.charge(*content.algorithm);
    password.unlock_perhaps_without([&](const char* text, int length) {
      bags.reset(PKCS12_unpack_p7encdata(&safe, text, length));
      return bags != nullptr;
    });
  }
  return bags;
}

// The depth of nested bags is limited by libcrypto's parser.
void append_bags(const STACK_OF(PKCS12_SAFEBAG) * bags, std::vector<Entry>& entries) {
  for (int i = 0; i < sk_PKCS12_SAFEBAG_num(bags); ++i) {
    const PKCS12_SAFEBAG* bag = sk_PKCS12_SAFEBAG_value(bags, i);
    if (const PKCS8_PRIV_KEY_INFO* key = PKCS12_SAFEBAG_get0_p8inf(bag)) {
      entries.push_back({Entry::Kind::private_key, encode<i2d_PKCS8_PRIV_KEY_INFO>(key), {}});
    } else if (const X509_SIG* encrypted = PKCS12_SAFEBAG_get0_pkcs8(bag)) {
      entries.push_back({Entry::Kind::private_key, encode<i2d_X509_SIG>(encrypted), {}, true});
    } else if (const Owned<X509, X509_free> certificate{PKCS12_SAFEBAG_get1_cert(bag)}) {
      entries.push_back({Entry::Kind::certificate, encode<i2d_X509>(certificate.get()), {}});
    } else if (const auto* nested = PKCS12_SAFEBAG_get0_safes(bag)) {
      append_bags(nested, entries);
    }
  }
}

}  // namespace

void append_pkcs12_entries(PKCS12& file, Password& password, std::vector<Entry>& entries) {
  const Owned<STACK_OF(PKCS7), free_safes> safes(PKCS12_unpack_authsafes(&file));
  if (!safes) refuse_damaged();
  check_mac(file, password);
  for (int i = 0; i < sk_PKCS7_num(safes.get()); ++i) {
    append_bags(open_safe(*sk_PKCS7_value(safes.get(), i), password).get(), entries);
  }
}

}  // namespace residua::keyfile
