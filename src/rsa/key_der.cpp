// libcrypto's ASN.1 functions are called directly. Its decoder framework takes many times as long,
// and cannot say why it refuses a key.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "rsa/key_der.hpp"

#include <openssl/bn.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "keyfile/file_key.hpp"
#include "rsa/key_algorithm.hpp"
#include "rsa/key_data.hpp"
#include "rsa/libcrypto_key.hpp"
#include "rsa/padding/encryption.hpp"

namespace residua::rsa {
namespace {

using keyfile::decode;
using keyfile::FileKey;
using keyfile::SecretBytes;

// Seven times what the largest key takes. libcrypto's time is quadratic in the number of primes.
constexpr std::size_t kMaxPrivateKeyDer = 32768;

// Big-endian, with leading zeros up to `min_size`, so that the length tells nothing of a secret.
SecretBytes padded_bytes(const BIGNUM* number, int min_size = 0) {
  const int size = std::max(BN_num_bytes(number), min_size);
  SecretBytes bytes(static_cast<std::size_t>(size));
  if (size != 0) BN_bn2binpad(number, bytes.data(), size);
  return bytes;
}

PrimeNumbers prime_numbers(const BIGNUM* prime, const BIGNUM* exponent, const BIGNUM* coefficient) {
  const auto natural = [&](const BIGNUM* number) {
    return tables::natural_from_big_endian(padded_bytes(number, BN_num_bytes(prime)));
  };
  return {natural(prime), natural(exponent), natural(coefficient),
          static_cast<unsigned>(BN_num_bits(prime))};
}

std::vector<PrimeNumbers> primes_of(const RSA* key) {
  std::vector<PrimeNumbers> primes;
  primes.push_back(prime_numbers(RSA_get0_q(key), RSA_get0_dmq1(key), BN_value_one()));
  primes.push_back(prime_numbers(RSA_get0_p(key), RSA_get0_dmp1(key), RSA_get0_iqmp(key)));

  const auto count = static_cast<std::size_t>(RSA_get_multi_prime_extra_count(key));
  std::vector<const BIGNUM*> others(count);
  std::vector<const BIGNUM*> exponents(count);
  std::vector<const BIGNUM*> coefficients(count);
  RSA_get0_multi_prime_factors(key, others.data());
  RSA_get0_multi_prime_crt_params(key, exponents.data(), coefficients.data());
  for (std::size_t i = 0; i < count; ++i) {
    primes.push_back(prime_numbers(others[i], exponents[i], coefficients[i]));
  }
  return primes;
}

// `algorithm` is null for a key that no file held.
PublicKey make_public_key(Bytes n, Bytes e, const X509_ALGOR* algorithm) {
  auto data = make_public_key_data(n, e);
  if (algorithm != nullptr) adopt_algorithm(*algorithm, *data);
  data->libcrypto = make_libcrypto_public_key(*data);
  return PublicKey(std::move(data));
}

PublicKey public_half(const RSA* key, const X509_ALGOR* algorithm) {
  return make_public_key(padded_bytes(RSA_get0_n(key)), padded_bytes(RSA_get0_e(key)), algorithm);
}

// `d` is big-endian, with leading zeros up to the modulus's length.
PrivateKey make_private_key(PublicKey public_key, Bytes d, std::span<const PrimeNumbers> primes) {
  auto data =
      make_private_key_data(std::move(public_key), tables::natural_from_big_endian(d), primes);
  derive_rejection_key(d, data->rejection_key);
  data->libcrypto = make_libcrypto_private_key(*data);
  return PrivateKey(std::move(data));
}

void require_rsa(const FileKey& file) {
  if (!file.is_rsa()) {
    throw Error(ErrorCode::unsupported_key, "the key's type is " + file.type_name() + ", not RSA");
  }
}

bool is_public_half(Bytes der, const RSA* key) {
  const auto claimed = decode<d2i_RSAPublicKey, RSA_free>(der);
  return claimed && BN_cmp(RSA_get0_n(claimed.get()), RSA_get0_n(key)) == 0 &&
         BN_cmp(RSA_get0_e(claimed.get()), RSA_get0_e(key)) == 0;
}

}  // namespace

PrivateKey private_key_from(const FileKey& file) {
  require_rsa(file);
  if (file.key().size() > kMaxPrivateKeyDer) {
    throw Error(ErrorCode::unsupported_key, "the key is too large; RSA keys must have at most " +
                                                std::to_string(kMaxKeyBits) + " bits");
  }
  const auto key = decode<d2i_RSAPrivateKey, RSA_free>(file.key());
  if (!key) file.refuse_damaged();
  if (const auto attached = file.attached_public_key()) {
    if (!is_public_half(*attached, key.get())) keyfile::refuse_foreign_public_key();
  }
  const SecretBytes d = padded_bytes(RSA_get0_d(key.get()), RSA_size(key.get()));
  return make_private_key(public_half(key.get(), &file.algorithm()), d, primes_of(key.get()));
}

PublicKey public_key_from(const FileKey& file) {
  if (file.is_private()) return private_key_from(file).public_key();
  require_rsa(file);
  const auto key = decode<d2i_RSAPublicKey, RSA_free>(file.key());
  if (!key) file.refuse_damaged();
  return public_half(key.get(), &file.algorithm());
}

PrivateKey private_key_from_numbers(const KeyNumbers& numbers) {
  const auto bytes = [](tables::NaturalView number, std::size_t size) {
    SecretBytes result(size);
    tables::to_big_endian(number, result);
    return result;
  };
  const std::size_t size = (numbers.public_numbers.bits + 7) / 8;
  const tables::NaturalView e = numbers.public_numbers.e;
  return make_private_key(
      make_public_key(bytes(numbers.public_numbers.n, size), bytes(e, e.size_bytes()), nullptr),
      bytes(numbers.private_exponent, size), numbers.primes);
}

std::string public_key_pem(const PublicKeyData& key) {
  return keyfile::subject_public_key_pem(
      algorithm_der(key), keyfile::encode<i2d_RSAPublicKey>(to_libcrypto(key).get()));
}

}  // namespace residua::rsa
