#include "keyfile/file_key.hpp"

#include <openssl/err.h>
#include <openssl/objects.h>

namespace residua::keyfile {
namespace {

// DSA's bare form is six integers, where RSA's is nine.
bool is_bare_dsa(DerReader after_version) {
  int count = 1;
  while (after_version.take(Tag::integer)) ++count;
  return count == 6 && after_version.empty();
}

}  // namespace

FileKey::ErrorQueueCleaner::~ErrorQueueCleaner() { ERR_clear_error(); }

FileKey::FileKey(Bytes file_contents, const LoadOptions& options, Need need)
    : entry_(choose_entry(file_contents, options, need)) {
  if (is_private()) {
    open_private_key();
  } else {
    open_public_key();
  }
}

// OneAsymmetricKey (RFC 5958). libcrypto 3.0 reads only its first version.
void FileKey::open_private_key() {
  DerReader fields = DerReader::inside(Tag::sequence, entry_.der);
  if (!fields.take(Tag::integer)) refuse_damaged();
  if (fields.next_is(Tag::octet_string)) return take_as_bare(NID_X9_62_id_ecPublicKey);
  if (fields.next_is(Tag::integer)) {
    return take_as_bare(is_bare_dsa(fields) ? NID_dsa : NID_rsaEncryption);
  }
  take_algorithm(fields);
  const std::optional<Bytes> key = fields.take(Tag::octet_string);
  fields.take(Tag::explicit_0);  // attributes
  // The tag is implicit, but some writers have made it explicit.
  attached_public_key_ = fields.next_is(Tag::explicit_1) ? fields.take_wrapped_bits(Tag::explicit_1)
                                                         : fields.take_bits(Tag::implicit_1);
  if (!key || !fields.empty()) refuse_damaged();
  key_ = *key;
}

void FileKey::open_public_key() {
  if (const auto certificate = decode<d2i_X509, X509_free>(entry_.der)) {
    entry_.der = encode<i2d_X509_PUBKEY>(X509_get_X509_PUBKEY(certificate.get()));
  }
  DerReader fields = DerReader::inside(Tag::sequence, entry_.der);
  if (fields.next_is(Tag::integer)) return take_as_bare(NID_rsaEncryption);
  take_algorithm(fields);
  const std::optional<Bytes> key = fields.take_bits(Tag::bit_string);
  if (!key || !fields.empty()) refuse_damaged();
  key_ = *key;
}

void FileKey::take_algorithm(DerReader& fields) {
  algorithm_ = decode<d2i_X509_ALGOR, X509_ALGOR_free>(fields.rest());
  if (!algorithm_ || !fields.take(Tag::sequence)) refuse_damaged();
}

void FileKey::take_as_bare(int algorithm) {
  algorithm_.reset(X509_ALGOR_new());
  require_libcrypto(algorithm_ && X509_ALGOR_set0(algorithm_.get(), OBJ_nid2obj(algorithm),
                                                  V_ASN1_UNDEF, nullptr) == 1,
                    "store a key");
  key_ = entry_.der;
}

bool FileKey::is_rsa() const {
  const int nid = OBJ_obj2nid(algorithm_->algorithm);
  return nid == NID_rsaEncryption || nid == NID_rsa || nid == NID_rsassaPss;
}

std::string FileKey::type_name() const {
  if (is_rsa()) return "RSA";
  switch (OBJ_obj2nid(algorithm_->algorithm)) {
    case NID_X9_62_id_ecPublicKey: {
      const ASN1_TYPE* curve = algorithm_->parameter;
      const bool sm2 = curve != nullptr && curve->type == V_ASN1_OBJECT &&
                       OBJ_obj2nid(curve->value.object) == NID_sm2;
      return sm2 ? "SM2" : "EC";
    }
    case NID_dsa:
      return "DSA";
    case NID_dhKeyAgreement:
    case NID_dhpublicnumber:
      return "DH";
    default:
      return name_of(*algorithm_->algorithm);
  }
}

void FileKey::refuse_damaged() const {
  throw Error(ErrorCode::malformed_key,
              std::string(is_private() ? "the private key" : "the public key or certificate") +
                  " is damaged or in an unknown form");
}

void refuse_foreign_public_key() {
  throw Error(ErrorCode::inconsistent_key,
              "the public key in the file does not belong to its private key");
}

}  // namespace residua::keyfile
