#include "bench/openssl.hpp"

#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include <string>
#include <utility>

#include "support/random.hpp"
#include "support/secret.hpp"
#include "support/thread_pool.hpp"

namespace residua::cli {
namespace {

using Number = std::shared_ptr<BIGNUM>;
using Context = std::shared_ptr<EVP_PKEY_CTX>;

constexpr std::size_t kMessageBytes = 32;
constexpr std::string_view kSm2Identity = "1234567812345678";

void require(bool succeeded) {
  if (succeeded) return;
  const char* reason = ERR_reason_error_string(ERR_get_error());
  throw Error(ErrorCode::internal,
              std::string("OpenSSL failed: ") + (reason != nullptr ? reason : "no reason given"));
}

template <class T>
std::shared_ptr<T> owned(T* object, void (*release)(T*)) {
  require(object != nullptr);
  return {object, release};
}

Number new_number() { return owned(BN_new(), BN_clear_free); }

// Its top two bits are set, so that the product of two has exactly twice as many.
Number generate_prime(unsigned bits) {
  Number prime = new_number();
  do {
    require(BN_generate_prime_ex(prime.get(), static_cast<int>(bits), 0, nullptr, nullptr,
                                 nullptr) == 1);
  } while (BN_mod_word(prime.get(), RSA_F4) == 1);
  return prime;
}

using NamedNumbers = std::vector<std::pair<const char*, Number>>;

NamedNumbers key_numbers(const Number& p, const Number& q) {
  const auto context = owned(BN_CTX_new(), BN_CTX_free);
  const auto product = [&](const Number& a, const Number& b) {
    Number result = new_number();
    require(BN_mul(result.get(), a.get(), b.get(), context.get()) == 1);
    return result;
  };
  const auto inverse = [&](const Number& a, const Number& modulus) {
    return owned(BN_mod_inverse(nullptr, a.get(), modulus.get(), context.get()), BN_clear_free);
  };
  const auto less_one = [](const Number& a) {
    Number result = new_number();
    require(BN_sub(result.get(), a.get(), BN_value_one()) == 1);
    return result;
  };
  const Number e = new_number();
  require(BN_set_word(e.get(), RSA_F4) == 1);
  return {{OSSL_PKEY_PARAM_RSA_N, product(p, q)},
          {OSSL_PKEY_PARAM_RSA_E, e},
          {OSSL_PKEY_PARAM_RSA_D, inverse(e, product(less_one(p), less_one(q)))},
          {OSSL_PKEY_PARAM_RSA_FACTOR1, p},
          {OSSL_PKEY_PARAM_RSA_FACTOR2, q},
          {OSSL_PKEY_PARAM_RSA_EXPONENT1, inverse(e, less_one(p))},
          {OSSL_PKEY_PARAM_RSA_EXPONENT2, inverse(e, less_one(q))},
          {OSSL_PKEY_PARAM_RSA_COEFFICIENT1, inverse(q, p)}};
}

std::shared_ptr<EVP_PKEY> built_key(const char* algorithm, OSSL_PARAM_BLD* builder) {
  const auto parameters = owned(OSSL_PARAM_BLD_to_param(builder), OSSL_PARAM_free);
  const auto context =
      owned(EVP_PKEY_CTX_new_from_name(nullptr, algorithm, nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY* made = nullptr;
  require(EVP_PKEY_fromdata_init(context.get()) == 1 &&
          EVP_PKEY_fromdata(context.get(), &made, EVP_PKEY_KEYPAIR, parameters.get()) == 1);
  return owned(made, EVP_PKEY_free);
}

KeyPair make_key(const NamedNumbers& numbers) {
  const auto builder = owned(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  for (const auto& [name, number] : numbers) {
    require(OSSL_PARAM_BLD_push_BN(builder.get(), name, number.get()) == 1);
  }
  const auto key = built_key("RSA", builder.get());

  SecretVector<std::uint8_t> der(rsa::kMaxKeyBits);  // an encoding has under 5 bits for each one
  std::uint8_t* end = der.data();
  require(i2d_PrivateKey(key.get(), &end) > 0);
  return {rsa::PrivateKey::parse({der.data(), end}), {key, "SHA256"}};
}

struct CurveNames {
  const char* algorithm;
  const char* group = nullptr;
  const char* hash = nullptr;
};

// In the order of ec::Curve.
constexpr CurveNames kCurveNames[] = {{"EC", "P-256", "SHA256"},
                                      {"EC", "P-384", "SHA384"},
                                      {"EC", "secp256k1", "SHA256"},
                                      {"SM2", "SM2", "SM3"},
                                      {"ED25519"},
                                      {"X25519"},
                                      {"X448"}};
static_assert(std::size(kCurveNames) == std::size(ec::kCurves));

// A public key if `secret` is empty.
OpenSslKey curve_key(const ec::PublicKey& key, Bytes secret) {
  const CurveNames& names = kCurveNames[static_cast<std::size_t>(key.curve())];
  const auto builder = owned(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  const auto push = [&](const char* name, Bytes bytes) {
    require(OSSL_PARAM_BLD_push_octet_string(builder.get(), name, bytes.data(), bytes.size()) == 1);
  };
  push(OSSL_PKEY_PARAM_PUB_KEY, key.bytes());
  const Number scalar =
      owned(BN_bin2bn(secret.data(), static_cast<int>(secret.size()), nullptr), BN_clear_free);
  if (names.group != nullptr) {
    require(OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, names.group,
                                            0) == 1);
    require(secret.empty() ||
            OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_PRIV_KEY, scalar.get()) == 1);
  } else if (!secret.empty()) {
    push(OSSL_PKEY_PARAM_PRIV_KEY, secret);
  }
  return {built_key(names.algorithm, builder.get()), names.hash};
}

Context new_context(const OpenSslKey& key, int (*init)(EVP_PKEY_CTX*)) {
  Context context = owned(EVP_PKEY_CTX_new(key.key.get(), nullptr), EVP_PKEY_CTX_free);
  require(init(context.get()) == 1);
  return context;
}

std::vector<std::uint8_t> result_buffer(const OpenSslKey& key) {
  return std::vector<std::uint8_t>(static_cast<std::size_t>(EVP_PKEY_get_size(key.key.get())));
}

// Each of the next three sets up an operation, and returns a way to repeat it into `result`. That
// gives the result's length.
using Repeater = std::function<std::size_t(std::span<std::uint8_t> result)>;

Repeater agreement(const OpenSslKey& key, const OpenSslKey& peer) {
  const Context context = new_context(key, EVP_PKEY_derive_init);
  require(EVP_PKEY_derive_set_peer_ex(context.get(), peer.key.get(), 0) == 1);
  return [context](std::span<std::uint8_t> secret) {
    std::size_t size = secret.size();
    require(EVP_PKEY_derive(context.get(), secret.data(), &size) == 1);
    return size;
  };
}

std::vector<std::uint8_t> random_bytes(std::size_t count) {
  std::vector<std::uint8_t> bytes(count);
  secret_random(bytes.data(), count);
  return bytes;
}

// To verify, `result` is a signature of the same digest.
Repeater on_digest(const OpenSslKey& key, bool signs, const std::vector<std::uint8_t>& digest) {
  const Context context = new_context(key, signs ? EVP_PKEY_sign_init : EVP_PKEY_verify_init);
  require(EVP_PKEY_CTX_set_signature_md(context.get(), EVP_get_digestbyname(key.hash)) == 1);
  return [=](std::span<std::uint8_t> signature) {
    std::size_t size = signature.size();
    require(
        (signs ? EVP_PKEY_sign(context.get(), signature.data(), &size, digest.data(), digest.size())
               : EVP_PKEY_verify(context.get(), signature.data(), size, digest.data(),
                                 digest.size())) == 1);
    return size;
  };
}

// The same for Ed25519, which takes no digests.
Repeater on_message(const OpenSslKey& key, bool signs, const std::vector<std::uint8_t>& message) {
  const auto context = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const auto init = signs ? EVP_DigestSignInit : EVP_DigestVerifyInit;
  require(init(context.get(), nullptr, nullptr, nullptr, key.key.get()) == 1);
  return [=](std::span<std::uint8_t> signature) {
    std::size_t size = signature.size();
    require(init(context.get(), nullptr, nullptr, nullptr, nullptr) == 1 &&
            (signs ? EVP_DigestSign(context.get(), signature.data(), &size, message.data(),
                                    message.size())
                   : EVP_DigestVerify(context.get(), signature.data(), size, message.data(),
                                      message.size())) == 1);
    return size;
  };
}

// One thread's share of openssl_rate().
struct Share {
  Share(const OpenSslKey& shared, KeyOperation operation) : result(result_buffer(shared)) {
    const OpenSslKey key{owned(EVP_PKEY_dup(shared.key.get()), EVP_PKEY_free), shared.hash};
    if (operation == KeyOperation::derive) {
      repeat = agreement(key, key);
      return;
    }
    const bool hashes = key.hash != nullptr;
    const auto set_up = hashes ? on_digest : on_message;
    const std::vector<std::uint8_t> input = random_bytes(
        hashes ? static_cast<std::size_t>(EVP_MD_get_size(EVP_get_digestbyname(key.hash)))
               : kMessageBytes);
    repeat = set_up(key, true, input);
    const std::size_t size = repeat(result);  // also sets up blinding, which is not to be timed
    if (operation == KeyOperation::sign) return;
    result.resize(size);
    repeat = set_up(key, false, input);
  }

  std::vector<std::uint8_t> result;
  Repeater repeat;
};

}  // namespace

std::vector<KeyPair> generate_test_keys(unsigned bits, std::size_t count, unsigned threads) {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t i = 1; pairs.size() < count; ++i) {
    for (std::size_t j = 0; j < i && pairs.size() < count; ++j) pairs.emplace_back(i, j);
  }
  ThreadPool pool(threads);
  std::vector<Number> primes(pairs.back().first + 1);
  pool.for_each(primes.size(), 1, [&](std::size_t i, std::size_t /*count*/) {
    primes[i] = generate_prime(bits / 2);
  });
  std::vector<KeyPair> keys;
  keys.reserve(count);
  for (const auto& [i, j] : pairs) keys.push_back(make_key(key_numbers(primes[i], primes[j])));
  return keys;
}

OpenSslKey openssl_key(const ec::PublicKey& key) { return curve_key(key, {}); }

OpenSslKey openssl_key(const ec::PrivateKey& key) {
  return curve_key(key.public_key(), key.secret());
}

bool openssl_accepts(const OpenSslKey& key, Bytes message, Bytes signature) {
  const auto context = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_PKEY_CTX* options = nullptr;
  require(EVP_DigestVerifyInit_ex(context.get(), &options, key.hash, nullptr, nullptr,
                                  key.key.get(), nullptr) == 1);
  if (EVP_PKEY_is_a(key.key.get(), "SM2") == 1) {
    require(EVP_PKEY_CTX_set1_id(options, kSm2Identity.data(), kSm2Identity.size()) == 1);
  }
  const int verdict = EVP_DigestVerify(context.get(), signature.data(), signature.size(),
                                       message.data(), message.size());
  ERR_clear_error();
  return verdict == 1;
}

std::vector<std::uint8_t> openssl_secret(const OpenSslKey& key, const OpenSslKey& peer) {
  std::vector<std::uint8_t> secret = result_buffer(key);
  secret.resize(agreement(key, peer)(secret));
  return secret;
}

bool openssl_accepts(const rsa::PrivateKey& key, unsigned bits) {
  const std::string pem = key.pem();
  const auto text = owned(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_vfree);
  const auto theirs =
      owned(PEM_read_bio_PrivateKey(text.get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
  const auto context = owned(EVP_PKEY_CTX_new(theirs.get(), nullptr), EVP_PKEY_CTX_free);
  return EVP_PKEY_check(context.get()) == 1 &&
         EVP_PKEY_get_bits(theirs.get()) == static_cast<int>(bits);
}

void openssl_generate(unsigned bits) {
  owned(EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", std::size_t{bits}), EVP_PKEY_free);
}

double openssl_rate(const OpenSslKey& key, KeyOperation operation, std::size_t threads,
                    Seconds duration) {
  std::vector<Share> shares;
  while (shares.size() < threads) shares.emplace_back(key, operation);
  return repeated_rate(threads, duration,
                       [&](std::size_t i) { shares[i].repeat(shares[i].result); });
}

}  // namespace residua::cli
