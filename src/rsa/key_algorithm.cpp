#include "rsa/key_algorithm.hpp"

#include <openssl/objects.h>
#include <openssl/rsa.h>

#include <cstdint>
#include <string>

#include "keyfile/der.hpp"
#include "rsa/padding/signature.hpp"

namespace residua::rsa {
namespace {

[[noreturn]] void refuse_parameters(const std::string& reason) {
  throw Error(ErrorCode::malformed_key, "the RSA-PSS key's parameters are invalid: " + reason);
}

// Absent fields have the defaults of RFC 4055: SHA-1, and a salt of 20 bytes.

Hash hash_of(const X509_ALGOR* algorithm) {
  if (algorithm == nullptr) return Hash::sha1;
  const std::string name = keyfile::name_of(*algorithm->algorithm);
  if (const std::optional<Hash> hash = hash_named(name)) return *hash;
  throw Error(ErrorCode::unsupported_key,
              "the RSA-PSS key is restricted to the hash " + name + ", which is not supported");
}

Hash mgf1_hash_of(const X509_ALGOR* mask) {
  if (mask == nullptr) return Hash::sha1;
  const auto hash = keyfile::parameters_of<d2i_X509_ALGOR, X509_ALGOR_free>(*mask);
  if (OBJ_obj2nid(mask->algorithm) != NID_mgf1 || !hash) refuse_parameters("the mask is not MGF1");
  return hash_of(hash.get());
}

// -1 if it is out of range.
long integer_or(const ASN1_INTEGER* integer, long absent) {
  return integer == nullptr ? absent : ASN1_INTEGER_get(integer);
}

PssRestrictions restrictions_of(Bytes der, unsigned modulus_bits) {
  const auto parameters = keyfile::decode<d2i_RSA_PSS_PARAMS, RSA_PSS_PARAMS_free>(der);
  if (!parameters) refuse_parameters("they cannot be read");
  if (integer_or(parameters->trailerField, 1) != 1) refuse_parameters("the trailer is not 1");
  const PssShape shape{hash_of(parameters->hashAlgorithm),
                       mgf1_hash_of(parameters->maskGenAlgorithm), modulus_bits};
  const long salt_length = integer_or(parameters->saltLength, 20);
  if (salt_length < 0 || static_cast<std::size_t>(salt_length) > shape.max_salt_length()) {
    refuse_parameters("the salt length does not fit the key");
  }
  return {shape.hash, shape.mgf1_hash, static_cast<std::size_t>(salt_length)};
}

}  // namespace

void adopt_algorithm(const X509_ALGOR& algorithm, PublicKeyData& key) {
  key.pss_only = OBJ_obj2nid(algorithm.algorithm) == NID_rsassaPss;
  if (!key.pss_only || algorithm.parameter == nullptr) return;
  const Bytes der = keyfile::parameter_bytes(algorithm);
  key.pss_restrictions = restrictions_of(der, key.numbers.bits);
  key.pss_parameters.assign(der.begin(), der.end());
}

SecretVector<std::uint8_t> algorithm_der(const PublicKeyData& key) {
  constexpr std::uint8_t kNull[] = {V_ASN1_NULL, 0};
  const Bytes parameters = key.pss_only ? Bytes(key.pss_parameters) : Bytes(kNull);
  return keyfile::element(
      keyfile::Tag::sequence,
      {keyfile::object_der(key.pss_only ? NID_rsassaPss : NID_rsaEncryption), parameters});
}

}  // namespace residua::rsa
