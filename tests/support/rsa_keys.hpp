// RSA keys for tests, made with GMP: quick, and the same on every run.
#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "residua/rsa.hpp"

namespace residua::test {

using ByteString = std::vector<std::uint8_t>;

mpz_class from_bytes(Bytes big_endian);
// With leading zeros up to `size`.
ByteString to_bytes(const mpz_class& number, std::size_t size = 0);

ByteString der_element(std::uint8_t tag, const ByteString& contents);
// Of integers that are not negative, then `tail` as it is.
ByteString der_sequence(const std::vector<mpz_class>& integers, const ByteString& tail = {});

// The fields of PKCS#1's RSAPrivateKey. The lists run p, q, then any further primes.
struct RsaNumbers {
  mpz_class n, e, d;
  std::vector<mpz_class> primes;
  std::vector<mpz_class> exponents;
  std::vector<mpz_class> coefficients;  // one fewer: 1/q mod p, then one for each further prime
};

RsaNumbers rsa_numbers(const std::vector<mpz_class>& primes, const mpz_class& e);

// Neither checks the numbers, so tests can spoil them first.
ByteString pkcs1_der(const RsaNumbers& numbers);
ByteString pkcs1_public_der(const mpz_class& n, const mpz_class& e);

// The modulus has as many bits as the primes together.
RsaNumbers generate_rsa_numbers(const std::vector<unsigned>& prime_bits, const mpz_class& e = 65537,
                                unsigned seed = 0);

struct RsaKey {
  explicit RsaKey(RsaNumbers key_numbers);

  RsaNumbers numbers;
  ByteString der;
  rsa::PrivateKey private_key;
  rsa::PublicKey public_key;
};

// Each key is made once in a process. Safe to call from many threads.
const RsaKey& rsa_key_with_primes(const std::vector<unsigned>& prime_bits,
                                  const mpz_class& e = 65537, unsigned seed = 0);
// Two primes of about equal length, and e = 65537.
const RsaKey& rsa_key(unsigned bits, unsigned seed = 0);

}  // namespace residua::test
