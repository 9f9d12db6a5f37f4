// The EC_KEY functions run the code that EVP runs, with no look-up of algorithms. The other curves
// are offered only through EVP, so each call copies a context that has done its look-ups.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "ec/library.hpp"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/proverr.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <vector>

#include "support/libcrypto.hpp"

namespace residua::ec {
namespace {

using Number = Owned<BIGNUM, BN_clear_free>;
using Point = Owned<EC_POINT, EC_POINT_free>;
using EcKey = Owned<EC_KEY, EC_KEY_free>;
using EcSignature = Owned<ECDSA_SIG, ECDSA_SIG_free>;
using EvpKey = Owned<EVP_PKEY, EVP_PKEY_free>;
using KeyContext = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;
using MessageContext = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;

constexpr int kP256Bytes = 32;

Status failed(Status status) {
  ERR_clear_error();
  return status;
}

int size_of(Bytes bytes) { return static_cast<int>(bytes.size()); }

Number to_number(Bytes bytes) { return Number(BN_bin2bn(bytes.data(), size_of(bytes), nullptr)); }

// It lives as long as the process.
const EC_GROUP* p256() {
  static const EC_GROUP* const group = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
  return group;
}

EcKey new_p256_key() {
  EcKey key(EC_KEY_new());
  if (key && (p256() == nullptr || EC_KEY_set_group(key.get(), p256()) != 1)) key.reset();
  return key;
}

bool read_p256_point(Bytes encoded, EC_POINT* point) {
  return EC_POINT_oct2point(p256(), point, encoded.data(), encoded.size(), nullptr) == 1 &&
         EC_POINT_is_at_infinity(p256(), point) == 0;
}

Status p256_sign(EC_KEY* key, Bytes digest, std::span<std::uint8_t> signature) {
  const EcSignature numbers(ECDSA_do_sign(digest.data(), size_of(digest), key));
  if (!numbers) return failed(Status::fault);
  BN_bn2binpad(ECDSA_SIG_get0_r(numbers.get()), signature.data(), kP256Bytes);
  BN_bn2binpad(ECDSA_SIG_get0_s(numbers.get()), &signature[kP256Bytes], kP256Bytes);
  return Status::ok;
}

Status p256_derive(const EC_KEY* key, Bytes peer, std::span<std::uint8_t> secret) {
  const Point point(EC_POINT_new(p256()));
  if (!point) return failed(Status::fault);
  if (!read_p256_point(peer, point.get())) return failed(Status::bad_point);
  const int size = ECDH_compute_key(secret.data(), kP256Bytes, point.get(), key, nullptr);
  return size == kP256Bytes ? Status::ok : failed(Status::fault);
}

Status p256_verify(Bytes encoded_point, Bytes digest, Bytes signature) {
  const EcKey key = new_p256_key();
  const Point point(EC_POINT_new(p256()));
  const EcSignature numbers(ECDSA_SIG_new());
  Number r = to_number(signature.first(kP256Bytes));
  Number s = to_number(signature.last(kP256Bytes));
  if (!key || !point || !numbers || !r || !s) return failed(Status::fault);
  ECDSA_SIG_set0(numbers.get(), r.release(), s.release());
  if (!read_p256_point(encoded_point, point.get())) return failed(Status::bad_point);
  if (EC_KEY_set_public_key(key.get(), point.get()) != 1) return failed(Status::fault);

  const int verdict = ECDSA_do_verify(digest.data(), size_of(digest), numbers.get(), key.get());
  if (verdict == 1) return Status::ok;
  // To libcrypto, a sum at infinity is an error and not a verdict.
  const bool bad = verdict == 0 || ERR_GET_REASON(ERR_peek_error()) == EC_R_POINT_AT_INFINITY;
  return failed(bad ? Status::bad_signature : Status::fault);
}

EVP_PKEY_CTX* new_importer(const char* algorithm) {
  KeyContext context(EVP_PKEY_CTX_new_from_name(nullptr, algorithm, nullptr));
  return context && EVP_PKEY_fromdata_init(context.get()) == 1 ? context.release() : nullptr;
}

// They live as long as the process. Importing a key only reads them.
EVP_PKEY_CTX* importer(Curve curve) {
  static EVP_PKEY_CTX* const ed25519 = new_importer("ED25519");
  static EVP_PKEY_CTX* const x25519 = new_importer("X25519");
  static EVP_PKEY_CTX* const x448 = new_importer("X448");
  if (curve == Curve::ed25519) return ed25519;
  return curve == Curve::x25519 ? x25519 : x448;
}

// Given both halves, libcrypto does not compute the public one again.
EvpKey import_key(Curve curve, Bytes point, Bytes secret = {}) {
  const auto field = [](const char* name, Bytes value) {
    return OSSL_PARAM_construct_octet_string(name, const_cast<std::uint8_t*>(value.data()),
                                             value.size());
  };
  std::array fields{field(OSSL_PKEY_PARAM_PUB_KEY, point), OSSL_PARAM_construct_end(),
                    OSSL_PARAM_construct_end()};
  if (!secret.empty()) fields[1] = field(OSSL_PKEY_PARAM_PRIV_KEY, secret);
  EVP_PKEY* key = nullptr;
  const int halves = secret.empty() ? EVP_PKEY_PUBLIC_KEY : EVP_PKEY_KEYPAIR;
  const bool imported = EVP_PKEY_fromdata(importer(curve), &key, halves, fields.data()) == 1;
  return EvpKey(imported ? key : nullptr);
}

Status ed25519_sign(const EVP_MD_CTX* signer, Bytes message, std::span<std::uint8_t> signature) {
  const MessageContext context(EVP_MD_CTX_new());
  std::size_t size = signature.size();
  const bool done =
      context && EVP_MD_CTX_copy_ex(context.get(), signer) == 1 &&
      EVP_DigestSign(context.get(), signature.data(), &size, message.data(), message.size()) == 1;
  return done ? Status::ok : failed(Status::fault);
}

bool is_ed25519_point(Bytes point) {
  try {
    PublicKey::from_bytes(Curve::ed25519, point);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// What one Ed25519 verification at a time works in. Setting it up for another key adds a tenth.
struct Verifier {
  MessageContext context;
  std::vector<std::uint8_t> point;  // the context's key

  bool set_key(Bytes wanted) {
    const bool is_same = std::ranges::equal(point, wanted);
    point.clear();
    const EvpKey key = is_same ? nullptr : import_key(Curve::ed25519, wanted);
    if (!is_same) context.reset(key ? EVP_MD_CTX_new() : nullptr);
    if (!context || EVP_DigestVerifyInit_ex(context.get(), nullptr, nullptr, nullptr, nullptr,
                                            key.get(), nullptr) != 1) {
      return false;
    }
    point.assign(wanted.begin(), wanted.end());
    return true;
  }
};

Status ed25519_verify(Bytes point, Bytes message, Bytes signature) {
  static std::mutex mutex;
  static Verifier& kept = *new Verifier();  // outlives libcrypto's own clean-up
  if (point.size() != curve_size(Curve::ed25519)) return Status::bad_point;
  const std::unique_lock lock(mutex, std::try_to_lock);
  Verifier own;
  Verifier& verifier = lock ? kept : own;
  if (!verifier.set_key(point)) return failed(Status::fault);
  const int verdict = EVP_DigestVerify(verifier.context.get(), signature.data(), signature.size(),
                                       message.data(), message.size());
  if (verdict == 1) return Status::ok;
  if (verdict != 0) return failed(Status::fault);
  // libcrypto does not say which of the two is bad.
  return failed(is_ed25519_point(point) ? Status::bad_signature : Status::bad_point);
}

// What one agreement at a time works in. Using it again spares a tenth of X25519's time.
struct Exchange {
  KeyContext context;
  EvpKey peer;

  bool set_peer(Curve curve, const EVP_PKEY_CTX* deriver, Bytes point) {
    if (!context) context.reset(EVP_PKEY_CTX_dup(deriver));
    if (!peer || EVP_PKEY_set1_encoded_public_key(peer.get(), point.data(), point.size()) != 1) {
      peer = import_key(curve, point);
    }
    return context && peer &&
           EVP_PKEY_derive_set_peer_ex(context.get(), peer.get(), /*validate_peer=*/0) == 1;
  }
};

Status ladder_derive(Curve curve, const EVP_PKEY_CTX* deriver, Exchange& exchange, Bytes peer,
                     std::span<std::uint8_t> secret) {
  if (peer.size() != curve_size(curve)) return Status::bad_point;
  if (!exchange.set_peer(curve, deriver, peer)) return failed(Status::fault);
  std::size_t size = secret.size();
  if (EVP_PKEY_derive(exchange.context.get(), secret.data(), &size) == 1) return Status::ok;
  const bool zero = ERR_GET_REASON(ERR_peek_last_error()) == PROV_R_FAILED_DURING_DERIVATION;
  return failed(zero ? Status::small_order : Status::fault);
}

EcKey new_p256_private_key(Bytes secret) {
  EcKey key = new_p256_key();
  const Number number = to_number(secret);
  if (key && (!number || EC_KEY_set_private_key(key.get(), number.get()) != 1)) key.reset();
  return key;
}

MessageContext new_signer(EVP_PKEY* key) {
  MessageContext context(key == nullptr ? nullptr : EVP_MD_CTX_new());
  if (context &&
      EVP_DigestSignInit_ex(context.get(), nullptr, nullptr, nullptr, nullptr, key, nullptr) != 1) {
    context.reset();
  }
  return context;
}

KeyContext new_deriver(EVP_PKEY* key) {
  KeyContext context(key == nullptr ? nullptr : EVP_PKEY_CTX_new_from_pkey(nullptr, key, nullptr));
  if (context && EVP_PKEY_derive_init(context.get()) != 1) context.reset();
  return context;
}

}  // namespace

// The curve's own member is set, unless libcrypto failed.
struct LibraryKey::State {
  Curve curve;
  EcKey p256_key;
  MessageContext ed25519_signer;
  KeyContext ladder_deriver;
  std::mutex exchange_mutex;
  Exchange exchange;
};

LibraryKey::LibraryKey(const PrivateKey& key) : state_(std::make_unique<State>()) {
  state_->curve = key.curve();
  const auto imported = [&] {
    return import_key(key.curve(), key.public_key().bytes(), key.secret());
  };
  if (key.curve() == Curve::p256) {
    state_->p256_key = new_p256_private_key(key.secret());
  } else if (key.curve() == Curve::ed25519) {
    state_->ed25519_signer = new_signer(imported().get());
  } else if (!can_sign(key.curve())) {
    state_->ladder_deriver = new_deriver(imported().get());
  }
  ERR_clear_error();
}

LibraryKey::~LibraryKey() = default;

Status LibraryKey::sign(Bytes input, std::span<std::uint8_t> signature) const {
  if (state_->p256_key) return p256_sign(state_->p256_key.get(), input, signature);
  if (state_->ed25519_signer) return ed25519_sign(state_->ed25519_signer.get(), input, signature);
  return Status::fault;
}

Status LibraryKey::derive(Bytes peer, std::span<std::uint8_t> secret) const {
  if (state_->p256_key) return p256_derive(state_->p256_key.get(), peer, secret);
  if (!state_->ladder_deriver) return Status::fault;
  const std::unique_lock lock(state_->exchange_mutex, std::try_to_lock);
  Exchange own;
  return ladder_derive(state_->curve, state_->ladder_deriver.get(), lock ? state_->exchange : own,
                       peer, secret);
}

Status library_verify(Curve curve, Bytes point, Bytes input, Bytes signature) {
  if (curve == Curve::p256) return p256_verify(point, input, signature);
  return curve == Curve::ed25519 ? ed25519_verify(point, input, signature) : Status::fault;
}

}  // namespace residua::ec
