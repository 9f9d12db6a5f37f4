// ECDSA and ECDH go through EC_KEY, as EVP would build the group again for each key.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "ec/openssl_peer.hpp"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/param_build.h>

#include <array>
#include <string>

namespace residua::test::openssl {
namespace {

using ec::Curve;
using Number = Owned<BIGNUM, BN_free>;
using Point = Owned<EC_POINT, EC_POINT_free>;
using EcKey = Owned<EC_KEY, EC_KEY_free>;
using KeyContext = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;
using MessageContext = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;

struct Naming {
  const char* algorithm;
  int group = NID_undef;
};

constexpr std::size_t kMaxSignatureBytes = 104;

void require(bool succeeded) { require_libcrypto(succeeded, "play its part in a test"); }

// A refusal leaves its reason in the queue.
bool accepted(bool verdict) {
  if (!verdict) ERR_clear_error();
  return verdict;
}

Naming naming(Curve curve) {
  constexpr std::array<Naming, 7> kNamings{{{"EC", NID_X9_62_prime256v1},
                                            {"EC", NID_secp384r1},
                                            {"EC", NID_secp256k1},
                                            {"SM2", NID_sm2},
                                            {"ED25519"},
                                            {"X25519"},
                                            {"X448"}}};
  return kNamings.at(static_cast<std::size_t>(curve));
}

bool is_weierstrass(Curve curve) { return naming(curve).group != NID_undef; }
bool is_ecdsa(Curve curve) { return is_weierstrass(curve) && curve != Curve::sm2; }

const EC_GROUP* group(Curve curve) {
  const auto make = [](Curve which) { return EC_GROUP_new_by_curve_name(naming(which).group); };
  static const std::array groups{make(Curve::p256), make(Curve::p384), make(Curve::secp256k1),
                                 make(Curve::sm2)};
  return groups.at(static_cast<std::size_t>(curve));
}

int size_of(Bytes bytes) { return static_cast<int>(bytes.size()); }

Number to_number(Bytes bytes) { return Number(BN_bin2bn(bytes.data(), size_of(bytes), nullptr)); }

mpz_class to_mpz(const BIGNUM* number) {
  ByteString bytes(static_cast<std::size_t>(BN_num_bytes(number)));
  BN_bn2bin(number, bytes.data());
  return from_bytes(bytes);
}

// Null unless it is a valid public key.
Point read_point(Curve curve, Bytes encoded) {
  Point point(EC_POINT_new(group(curve)));
  const bool valid =
      EC_POINT_oct2point(group(curve), point.get(), encoded.data(), encoded.size(), nullptr) == 1 &&
      EC_POINT_is_at_infinity(group(curve), point.get()) == 0;
  return accepted(valid) ? std::move(point) : nullptr;
}

ByteString written(Curve curve, const EC_POINT* point) {
  ByteString encoded(ec::kMaxPublicKeyBytes);
  encoded.resize(EC_POINT_point2oct(group(curve), point, POINT_CONVERSION_UNCOMPRESSED,
                                    encoded.data(), encoded.size(), nullptr));
  return encoded;
}

ByteString multiplied(Curve curve, const BIGNUM* u, const EC_POINT* point, const BIGNUM* v) {
  const Point sum(EC_POINT_new(group(curve)));
  require(EC_POINT_mul(group(curve), sum.get(), u, point, v, nullptr) == 1);
  return written(curve, sum.get());
}

EcKey ec_key(Curve curve, Bytes secret = {}) {
  EcKey result(EC_KEY_new());
  require(EC_KEY_set_group(result.get(), group(curve)) == 1);
  require(secret.empty() || EC_KEY_set_private_key(result.get(), to_number(secret).get()) == 1);
  return result;
}

ByteString ecdsa_digest(Curve curve, Bytes message, const ec::SignatureOptions& options) {
  if (options.prehashed) return {message.begin(), message.end()};
  return openssl_digest(options.hash.value_or(curve == Curve::p384 ? Hash::sha384 : Hash::sha256),
                        message);
}

KeyContext context_of(const EvpKey& key) {
  return KeyContext(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
}

// For SM2 and Ed25519.
template <auto kInit>
MessageContext start_message(Curve curve, const EvpKey& key, const ec::SignatureOptions& options) {
  MessageContext context(EVP_MD_CTX_new());
  EVP_PKEY_CTX* inner = nullptr;
  const bool sm2 = curve == Curve::sm2;
  require(kInit(context.get(), &inner, sm2 ? "SM3" : nullptr, nullptr, nullptr, key.get(),
                nullptr) == 1);
  const std::string identity = options.sm2_identity.value_or("1234567812345678");
  if (sm2 && !identity.empty()) {
    require(EVP_PKEY_CTX_set1_id(inner, identity.data(), size_of(as_bytes(identity))) == 1);
  }
  return context;
}

}  // namespace

EvpKey key(Curve curve, Bytes point, Bytes secret) {
  const Owned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> fields(OSSL_PARAM_BLD_new());
  const auto add = [&](const char* name, Bytes value) {
    if (!value.empty()) {
      OSSL_PARAM_BLD_push_octet_string(fields.get(), name, value.data(), value.size());
    }
  };
  const Number number = to_number(secret);
  add(OSSL_PKEY_PARAM_PUB_KEY, point);
  if (is_weierstrass(curve)) {
    OSSL_PARAM_BLD_push_utf8_string(fields.get(), OSSL_PKEY_PARAM_GROUP_NAME,
                                    OBJ_nid2sn(naming(curve).group), 0);
    if (!secret.empty())
      OSSL_PARAM_BLD_push_BN(fields.get(), OSSL_PKEY_PARAM_PRIV_KEY, number.get());
  } else {
    add(OSSL_PKEY_PARAM_PRIV_KEY, secret);
  }
  const Owned<OSSL_PARAM, OSSL_PARAM_free> list(OSSL_PARAM_BLD_to_param(fields.get()));
  const KeyContext context(EVP_PKEY_CTX_new_from_name(nullptr, naming(curve).algorithm, nullptr));
  EVP_PKEY* made = nullptr;
  require(EVP_PKEY_fromdata_init(context.get()) == 1);
  const int status = EVP_PKEY_fromdata(context.get(), &made, EVP_PKEY_KEYPAIR, list.get());
  return EvpKey(accepted(status == 1) ? made : nullptr);
}

ByteString public_key(Curve curve, Bytes secret) {
  if (is_weierstrass(curve)) return multiplied(curve, to_number(secret).get(), nullptr, nullptr);
  ByteString point(secret.size());
  std::size_t size = point.size();
  require(EVP_PKEY_get_raw_public_key(key(curve, {}, secret).get(), point.data(), &size) == 1);
  return point;
}

ByteString sign(const ec::PrivateKey& signer, Bytes message, const ec::SignatureOptions& options) {
  const Curve curve = signer.curve();
  ByteString signature(kMaxSignatureBytes);
  if (is_ecdsa(curve)) {
    const ByteString digest = ecdsa_digest(curve, message, options);
    unsigned size = 0;
    require(ECDSA_sign(0, digest.data(), size_of(digest), signature.data(), &size,
                       ec_key(curve, signer.secret()).get()) == 1);
    signature.resize(size);
    return signature;
  }
  const EvpKey pair = key(curve, signer.public_key().bytes(), signer.secret());
  std::size_t size = signature.size();
  require(!options.prehashed &&
          EVP_DigestSign(start_message<EVP_DigestSignInit_ex>(curve, pair, options).get(),
                         signature.data(), &size, message.data(), message.size()) == 1);
  signature.resize(size);
  return signature;
}

bool verify(Curve curve, Bytes point, Bytes message, Bytes signature,
            const ec::SignatureOptions& options) {
  const Point checked = is_weierstrass(curve) ? read_point(curve, point) : nullptr;
  if (is_weierstrass(curve) && !checked) return false;
  if (is_ecdsa(curve)) {
    const EcKey signer = ec_key(curve);
    require(EC_KEY_set_public_key(signer.get(), checked.get()) == 1);
    const ByteString digest = ecdsa_digest(curve, message, options);
    return accepted(ECDSA_verify(0, digest.data(), size_of(digest), signature.data(),
                                 size_of(signature), signer.get()) == 1);
  }
  const EvpKey signer = key(curve, point);
  if (!signer) return false;
  if (options.prehashed) {
    const KeyContext context = context_of(signer);
    require(EVP_PKEY_verify_init(context.get()) == 1);
    return accepted(EVP_PKEY_verify(context.get(), signature.data(), signature.size(),
                                    message.data(), message.size()) == 1);
  }
  const MessageContext context = start_message<EVP_DigestVerifyInit_ex>(curve, signer, options);
  return accepted(EVP_DigestVerify(context.get(), signature.data(), signature.size(),
                                   message.data(), message.size()) == 1);
}

ByteString derive(const ec::PrivateKey& own, Bytes peer) {
  const Curve curve = own.curve();
  ByteString secret(own.secret().size());
  if (is_weierstrass(curve)) {
    const Point point = read_point(curve, peer);
    if (!point) return {};
    require(ECDH_compute_key(secret.data(), secret.size(), point.get(),
                             ec_key(curve, own.secret()).get(), nullptr) == size_of(secret));
    return secret;
  }
  const EvpKey other = key(curve, peer);
  if (!other) return {};
  const KeyContext context = context_of(key(curve, own.public_key().bytes(), own.secret()));
  require(EVP_PKEY_derive_init(context.get()) == 1 &&
          EVP_PKEY_derive_set_peer_ex(context.get(), other.get(), 0) == 1);
  std::size_t size = secret.size();
  return accepted(EVP_PKEY_derive(context.get(), secret.data(), &size) == 1) ? secret
                                                                             : ByteString();
}

Domain domain(Curve curve) {
  const Number p(BN_new());
  const Number a(BN_new());
  const Number b(BN_new());
  require(EC_GROUP_get_curve(group(curve), p.get(), a.get(), b.get(), nullptr) == 1);
  return {to_mpz(p.get()), to_mpz(a.get()), to_mpz(b.get()),
          to_mpz(EC_GROUP_get0_order(group(curve)))};
}

ByteString combination(Curve curve, const mpz_class& u, Bytes point, const mpz_class& v) {
  const mpz_class n = domain(curve).n;
  const auto reduced = [&](const mpz_class& x) { return to_number(to_bytes((x % n + n) % n)); };
  if (point.empty()) return multiplied(curve, reduced(u).get(), nullptr, nullptr);
  const Point base = read_point(curve, point);
  require(base != nullptr);
  return multiplied(curve, reduced(u).get(), base.get(), reduced(v).get());
}

ByteString point_from(Curve curve, mpz_class x) {
  for (;; ++x) {
    ByteString compressed = to_bytes(x, ec::curve_size(curve) + 1);
    compressed[0] = 2;
    if (const Point point = read_point(curve, compressed)) return written(curve, point.get());
  }
}

}  // namespace residua::test::openssl
