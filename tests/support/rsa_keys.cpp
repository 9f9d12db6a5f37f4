#include "support/rsa_keys.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace residua::test {
namespace {

void append(ByteString& bytes, const ByteString& more) {
  bytes.insert(bytes.end(), more.begin(), more.end());
}

mpz_class inverse(const mpz_class& a, const mpz_class& modulus) {
  mpz_class result;
  if (mpz_invert(result.get_mpz_t(), a.get_mpz_t(), modulus.get_mpz_t()) == 0) {
    throw std::invalid_argument("these numbers make no RSA key");
  }
  return result;
}

// The top six bits are set, so that a product of up to 44 such primes loses no bit.
mpz_class random_prime(gmp_randclass& random, unsigned bits, const mpz_class& e) {
  mpz_class prime = (mpz_class(63) << (bits - 6)) + random.get_z_bits(bits - 7);
  do {
    mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
  } while (gcd(prime - 1, e) != 1);
  return prime;
}

}  // namespace

mpz_class from_bytes(Bytes big_endian) {
  mpz_class number;
  mpz_import(number.get_mpz_t(), big_endian.size(), 1, 1, 0, 0, big_endian.data());
  return number;
}

ByteString to_bytes(const mpz_class& number, std::size_t size) {
  const std::size_t needed = number == 0 ? 0 : mpz_sizeinbase(number.get_mpz_t(), 256);
  ByteString bytes(std::max(size, needed));
  if (needed != 0) {
    mpz_export(&bytes[bytes.size() - needed], nullptr, 1, 1, 0, 0, number.get_mpz_t());
  }
  return bytes;
}

ByteString der_element(std::uint8_t tag, const ByteString& contents) {
  ByteString element = to_bytes(contents.size(), 1);
  if (contents.size() >= 0x80) {
    element.insert(element.begin(), static_cast<std::uint8_t>(0x80 | element.size()));
  }
  element.insert(element.begin(), tag);
  element.insert(element.end(), contents.begin(), contents.end());
  return element;
}

ByteString der_sequence(const std::vector<mpz_class>& integers, const ByteString& tail) {
  ByteString contents;
  for (const mpz_class& integer : integers) {
    const std::size_t size_with_sign = mpz_sizeinbase(integer.get_mpz_t(), 2) / 8 + 1;
    append(contents, der_element(0x02, to_bytes(integer, size_with_sign)));
  }
  append(contents, tail);
  return der_element(0x30, contents);
}

RsaNumbers rsa_numbers(const std::vector<mpz_class>& primes, const mpz_class& e) {
  RsaNumbers numbers{1, e, 0, primes, {}, {inverse(primes[1], primes[0])}};
  mpz_class order = 1;
  for (std::size_t i = 0; i < primes.size(); ++i) {
    numbers.exponents.push_back(inverse(e, primes[i] - 1));
    if (i >= 2) numbers.coefficients.push_back(inverse(numbers.n, primes[i]));
    numbers.n *= primes[i];
    order = lcm(order, primes[i] - 1);
  }
  numbers.d = inverse(e, order);
  return numbers;
}

ByteString pkcs1_der(const RsaNumbers& numbers) {
  const auto& [n, e, d, primes, exponents, coefficients] = numbers;
  ByteString others;
  for (std::size_t i = 2; i < primes.size(); ++i) {
    append(others, der_sequence({primes[i], exponents[i], coefficients[i - 1]}));
  }
  const int version = others.empty() ? 0 : 1;
  return der_sequence(
      {version, n, e, d, primes[0], primes[1], exponents[0], exponents[1], coefficients[0]},
      others.empty() ? others : der_sequence({}, others));
}

ByteString pkcs1_public_der(const mpz_class& n, const mpz_class& e) { return der_sequence({n, e}); }

RsaNumbers generate_rsa_numbers(const std::vector<unsigned>& prime_bits, const mpz_class& e,
                                unsigned seed) {
  gmp_randclass random(gmp_randinit_lc_2exp_size, 128);
  mpz_class mixed_seed = seed;
  for (const unsigned bits : prime_bits) mixed_seed = mixed_seed * 8209 + bits;
  random.seed(mixed_seed);
  std::vector<mpz_class> primes;
  primes.reserve(prime_bits.size());
  for (const unsigned bits : prime_bits) primes.push_back(random_prime(random, bits, e));
  return rsa_numbers(primes, e);
}

RsaKey::RsaKey(RsaNumbers key_numbers)
    : numbers(std::move(key_numbers)),
      der(pkcs1_der(numbers)),
      private_key(rsa::PrivateKey::parse(der)),
      public_key(private_key.public_key()) {}

const RsaKey& rsa_key_with_primes(const std::vector<unsigned>& prime_bits, const mpz_class& e,
                                  unsigned seed) {
  static std::mutex mutex;
  static std::map<std::tuple<std::vector<unsigned>, std::string, unsigned>, RsaKey> keys;
  const std::lock_guard lock(mutex);
  const std::tuple name(prime_bits, e.get_str(), seed);
  if (const auto found = keys.find(name); found != keys.end()) return found->second;
  return keys.try_emplace(name, generate_rsa_numbers(prime_bits, e, seed)).first->second;
}

const RsaKey& rsa_key(unsigned bits, unsigned seed) {
  return rsa_key_with_primes({bits - bits / 2, bits / 2}, 65537, seed);
}

}  // namespace residua::test
