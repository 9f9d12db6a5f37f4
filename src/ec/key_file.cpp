// Reading and writing keys by RFC 5480 and 5915 on the Weierstrass curves, RFC 8410 on the others.
#define OPENSSL_SUPPRESS_DEPRECATED  // d2i_ECPKParameters() has no replacement that names a curve

#include "ec/key_file.hpp"

#include <openssl/ec.h>
#include <openssl/objects.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "keyfile/file_key.hpp"

namespace residua::ec {
namespace {

using keyfile::DerReader;
using keyfile::element;
using keyfile::FileKey;
using keyfile::SecretBytes;
using keyfile::Tag;

struct Naming {
  Curve curve;
  int nid;
  bool sec1;  // `nid` is the parameter of the algorithm id-ecPublicKey, and not an algorithm
};

constexpr std::array<Naming, std::size(kCurves)> kNamings{{
    {Curve::p256, NID_X9_62_prime256v1, true},
    {Curve::p384, NID_secp384r1, true},
    {Curve::secp256k1, NID_secp256k1, true},
    {Curve::sm2, NID_sm2, true},
    {Curve::ed25519, NID_ED25519, false},
    {Curve::x25519, NID_X25519, false},
    {Curve::x448, NID_X448, false},
}};

// In the order of the enumeration.
std::size_t index_of(Curve curve) { return static_cast<std::size_t>(curve); }
static_assert(std::ranges::equal(kNamings, kCurves, {}, &Naming::curve));

bool is_sec1(Curve curve) { return kNamings[index_of(curve)].sec1; }

std::optional<Curve> curve_with(int nid, bool sec1) {
  for (const Naming& naming : kNamings) {
    if (naming.nid == nid && naming.sec1 == sec1) return naming.curve;
  }
  return std::nullopt;
}

Bytes algorithm_der(Curve curve) {
  static const auto algorithms = [] {
    std::array<SecretBytes, kNamings.size()> all;
    const SecretBytes sec1 = keyfile::object_der(NID_X9_62_id_ecPublicKey);
    for (const Naming& naming : kNamings) {
      all[index_of(naming.curve)] = element(
          Tag::sequence, {naming.sec1 ? Bytes(sec1) : Bytes(), keyfile::object_der(naming.nid)});
    }
    return all;
  }();
  return algorithms[index_of(curve)];
}

[[noreturn]] void refuse_unsupported(const std::string& what) {
  throw Error(ErrorCode::unsupported_key,
              what +
                  "; the supported keys are RSA, P-256, P-384, secp256k1, SM2, Ed25519, X25519 "
                  "and X448");
}

Curve named_curve(const ASN1_OBJECT& object) {
  const int nid = OBJ_obj2nid(&object);
  if (const std::optional<Curve> curve = curve_with(nid, true)) return *curve;
  const char* nist_name = EC_curve_nid2nist(nid);
  refuse_unsupported("the key's curve is " + keyfile::name_of(object) +
                     (nist_name == nullptr ? "" : std::string(" (") + nist_name + ")"));
}

// From ECParameters. Nothing if they are absent or NULL.
std::optional<Curve> curve_in(Bytes parameters, const FileKey& file) {
  if (parameters.empty() || parameters.front() == V_ASN1_NULL) return std::nullopt;
  if (const auto object = keyfile::decode<d2i_ASN1_OBJECT, ASN1_OBJECT_free>(parameters)) {
    return named_curve(*object);
  }
  // libcrypto names the group if its field, coefficients, generator and order are a known curve's.
  const auto group = keyfile::decode<d2i_ECPKParameters, EC_GROUP_free>(parameters);
  if (!group) file.refuse_damaged();
  const int nid = EC_GROUP_get_curve_name(group.get());
  if (nid == NID_undef) refuse_unsupported("the key spells out a curve that has no name");
  return named_curve(*OBJ_nid2obj(nid));
}

// Nothing if the algorithm leaves the curve to a SEC 1 key inside.
std::optional<Curve> curve_of_algorithm(const FileKey& file) {
  const X509_ALGOR& algorithm = file.algorithm();
  const int nid = OBJ_obj2nid(algorithm.algorithm);
  // Some writers give SM2's curve as the algorithm too.
  if (nid == NID_X9_62_id_ecPublicKey || nid == NID_sm2) {
    if (algorithm.parameter == nullptr) return curve_with(nid, true);
    return curve_in(keyfile::encode<i2d_ASN1_TYPE>(algorithm.parameter), file);
  }
  if (const std::optional<Curve> curve = curve_with(nid, false)) return curve;
  if (file.is_rsa()) {
    throw Error(ErrorCode::unsupported_key, "the key's type is RSA, not an elliptic curve");
  }
  refuse_unsupported("the key's type is " + file.type_name());
}

[[noreturn]] void refuse_without_curve() {
  throw Error(ErrorCode::malformed_key, "the EC key does not say which curve it is on");
}

void require_own(std::optional<Bytes> claimed_point, const PublicKey& key) {
  if (!claimed_point) return;
  try {
    const PublicKey claimed = PublicKey::from_bytes(key.curve(), *claimed_point);
    if (std::ranges::equal(claimed.bytes(), key.bytes())) return;
  } catch (const Error&) {
    // What is no point is not the right one either.
  }
  keyfile::refuse_foreign_public_key();
}

// Old writers drop leading zeros, or add a sign byte. Too long a number stays too long.
SecretBytes at_full_length(Bytes number, std::size_t size) {
  while (number.size() > size && number.front() == 0) number = number.subspan(1);
  SecretBytes padded(std::max(size, number.size()));
  std::copy_backward(number.begin(), number.end(), padded.end());
  return padded;
}

// ECPrivateKey.
PrivateKey sec1_private_key(const FileKey& file, std::optional<Curve> outer_curve) {
  DerReader fields = DerReader::inside(Tag::sequence, file.key());
  const std::optional<Bytes> version = fields.take(Tag::integer);
  const std::optional<Bytes> number = fields.take(Tag::octet_string);
  const Bytes parameters = fields.take(Tag::explicit_0).value_or(Bytes());
  const std::optional<Bytes> point = fields.take_wrapped_bits(Tag::explicit_1);
  if (!version || !number || !fields.empty()) file.refuse_damaged();

  const std::optional<Curve> inner_curve = curve_in(parameters, file);
  if (!inner_curve && !outer_curve) refuse_without_curve();
  const Curve curve = inner_curve ? *inner_curve : *outer_curve;
  if (outer_curve.value_or(curve) != curve) {
    throw Error(ErrorCode::inconsistent_key, "the key names two different curves");
  }
  PrivateKey key = PrivateKey::from_bytes(curve, at_full_length(*number, curve_size(curve)));
  require_own(point, key.public_key());
  return key;
}

// CurvePrivateKey.
PrivateKey rfc8410_private_key(const FileKey& file, Curve curve) {
  DerReader contents(file.key());
  const std::optional<Bytes> secret = contents.take(Tag::octet_string);
  if (!secret || !contents.empty()) file.refuse_damaged();
  return PrivateKey::from_bytes(curve, *secret);
}

}  // namespace

PrivateKey private_key_from(const FileKey& file) {
  const std::optional<Curve> curve = curve_of_algorithm(file);
  PrivateKey key =
      !curve || is_sec1(*curve) ? sec1_private_key(file, curve) : rfc8410_private_key(file, *curve);
  require_own(file.attached_public_key(), key.public_key());
  return key;
}

PublicKey public_key_from(const FileKey& file) {
  if (file.is_private()) return private_key_from(file).public_key();
  const std::optional<Curve> curve = curve_of_algorithm(file);
  if (!curve) refuse_without_curve();
  return PublicKey::from_bytes(*curve, file.key());
}

PublicKey PublicKey::parse(Bytes file_contents, const LoadOptions& options) {
  return public_key_from({file_contents, options, keyfile::Need::any_key});
}

PublicKey PublicKey::load(const std::filesystem::path& path, const LoadOptions& options) {
  return keyfile::load(path, options, parse);
}

std::string PublicKey::pem() const {
  return keyfile::subject_public_key_pem(algorithm_der(curve_), bytes());
}

PrivateKey PrivateKey::parse(Bytes file_contents, const LoadOptions& options) {
  return private_key_from({file_contents, options, keyfile::Need::private_key});
}

PrivateKey PrivateKey::load(const std::filesystem::path& path, const LoadOptions& options) {
  return keyfile::load(path, options, parse);
}

std::string PrivateKey::pem() const {
  constexpr std::uint8_t kVersion[] = {V_ASN1_INTEGER, 1, 1};
  SecretBytes key = element(Tag::octet_string, {secret()});
  if (is_sec1(curve())) {
    const SecretBytes point = element(Tag::explicit_1, {keyfile::bit_string(public_key().bytes())});
    key = element(Tag::sequence, {kVersion, key, point});
  }
  return keyfile::private_key_info_pem(algorithm_der(curve()), key);
}

}  // namespace residua::ec
