// Key generation: its arithmetic on seeded primes, then whole keys.
#include <set>

#include "rsa/fixture.hpp"
#include "rsa/key_der.hpp"
#include "rsa/key_derivation.hpp"
#include "rsa/key_writer.hpp"
#include "rsa/openssl_peer.hpp"
#include "support/key_files.hpp"
#include "support/mpz_words.hpp"

namespace residua::test {
namespace {

using tables::Natural;

mpz_class two_to(unsigned exponent) { return mpz_class(1) << exponent; }

Natural in_words(const mpz_class& number) {
  Natural words(tables::words_for_bits(bit_length(number)));
  to_words(number, words);
  return words;
}

// The first prime above `start` that is 7 modulo 8, is 1 modulo `odd` and suits e.
mpz_class prime_after(const mpz_class& start, unsigned e = 65537, const mpz_class& odd = 1) {
  mpz_class p = (start / (8 * odd) + 1) * 8 * odd + 1;
  while (p % 8 != 7) p += odd;
  while (gcd(p - 1, e) != 1 || mpz_probab_prime_p(p.get_mpz_t(), 1) == 0) p += 8 * odd;
  return p;
}

rsa::KeyNumbers derive(const mpz_class& p, const mpz_class& q, unsigned e = 65537) {
  return rsa::derive_key(in_words(p), in_words(q), bit_length(p), e);
}

ByteString der_of(const rsa::PrivateKey& key) { return copy_of(rsa::pkcs1_der(key.data())); }

TEST(KeyDerivation, CandidatesKeepAllButFiveBits) {
  for (const unsigned bits : {1024, 1025, 1026, 1055}) {
    Natural zeros(tables::words_for_bits(bits));
    Natural ones(zeros.size(), ~0U);
    rsa::shape_candidate(zeros, bits);
    rsa::shape_candidate(ones, bits);
    EXPECT_EQ(from_words(zeros), 3 * two_to(bits - 2) + 7);
    EXPECT_EQ(from_words(ones), two_to(bits) - 1);
  }
}

TEST(KeyDerivation, APrimeLessOneMustBeCoprimeToTheExponent) {
  const Natural prime = in_words(prime_after(two_to(200), 7, 3 * 65537));
  EXPECT_FALSE(rsa::suits_exponent(prime, 65537));
  EXPECT_FALSE(rsa::suits_exponent(prime, 3 * 65539));
  EXPECT_TRUE(rsa::suits_exponent(prime, 7 * 65539));
}

TEST(KeyDerivation, AgreesWithGmpWhateverThePrimesShare) {
  for (const unsigned bits : {512, 513, 529}) {
    for (const unsigned e : {65537U, 0xffffffffU}) {
      for (const mpz_class& shared : {mpz_class(1), mpz_class(77), mpz_class(two_to(127) - 1)}) {
        const mpz_class p = prime_after(two_to(bits) / 13 * 10, e, shared);
        const mpz_class q = prime_after(two_to(bits) / 11 * 10, e, shared);
        EXPECT_EQ(der_of(rsa::private_key_from_numbers(derive(p, q, e))),
                  pkcs1_der(rsa_numbers({p, q}, e)));
        EXPECT_EQ(der_of(rsa::private_key_from_numbers(derive(q, p, e))),
                  pkcs1_der(rsa_numbers({q, p}, e)));
      }
    }
  }
}

TEST(KeyDerivation, RefusesClosePrimesAndSmallPrivateExponents) {
  const auto is_refused = [](const mpz_class& p, const mpz_class& q, const char* phrase) {
    return refused([&] { rsa::require_strong(derive(p, q)); }, ErrorCode::internal, phrase);
  };
  const mpz_class p = prime_after(3 * two_to(510));
  const mpz_class close = prime_after(p + two_to(412) - two_to(30));
  EXPECT_TRUE(is_refused(p, p, "almost equal"));
  EXPECT_TRUE(is_refused(p, close, "almost equal"));
  EXPECT_TRUE(is_refused(close, p, "almost equal"));
  EXPECT_FALSE(is_refused(p, prime_after(p + two_to(412)), ""));

  // The arithmetic never asks for primes. This pair has lcm(p - 1, q - 1) = 30 u, and
  // d = (30 u + 1) / e.
  mpz_class u = two_to(512) / 11 | 3;
  while ((30 * u + 1) % 65537 != 0) u += 4;
  EXPECT_TRUE(is_refused(10 * u + 1, 6 * u + 1, "small private exponent"));
}

class Generate : public RsaTest {
 protected:
  // Also checks each key against the standard and OpenSSL.
  std::vector<rsa::PrivateKey> generate(std::size_t count, const rsa::GenerateOptions& options) {
    std::vector<rsa::PrivateKey> keys = rsa::generate(engine(), count, options);
    std::set<mpz_class> primes;
    for (const rsa::PrivateKey& key : keys) {
      const mpz_class p = from_words(key.data().primes[1].prime);
      const mpz_class q = from_words(key.data().primes[0].prime);
      const RsaNumbers numbers = rsa_numbers({p, q}, options.exponent);
      expect_standard(numbers, options.bits);
      EXPECT_EQ(der_of(key), pkcs1_der(numbers));
      EXPECT_EQ(der_of(rsa::PrivateKey::parse(as_bytes(key.pem()))), der_of(key));
      primes.insert({p, q});
    }
    EXPECT_EQ(primes.size(), 2 * count);
    return keys;
  }

 private:
  static void expect_standard(const RsaNumbers& numbers, unsigned bits) {
    EXPECT_EQ(bit_length(numbers.n), bits);
    for (const mpz_class& prime : numbers.primes) {
      EXPECT_NE(mpz_probab_prime_p(prime.get_mpz_t(), 1), 0);
      EXPECT_GT(prime * prime, two_to(bits - 1));
      EXPECT_LT(prime, two_to(bits / 2));
      EXPECT_EQ(mpz_class(gcd(prime - 1, numbers.e)), 1);
    }
    EXPECT_GT(abs(numbers.primes[0] - numbers.primes[1]), two_to(bits / 2 - 100));
    EXPECT_GT(numbers.d, two_to(bits / 2));
  }
};

// Keys cannot be seeded, but every one that can come out must pass.
TEST_P(Generate, KeysAreStandardAndSign) {
  const std::vector<rsa::PrivateKey> keys = generate(3, {});
  const Batch messages = random.batch(keys.size(), 40);
  const Batch signatures = sign(keys, messages).all_ok();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    EXPECT_TRUE(OpensslPeer(der_of(keys[i])).verify(messages[i], signatures[i]));
  }
  const EvpKey key = evp_key(der_of(keys[0]));
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(EVP_PKEY_CTX_new(key.get(), nullptr));
  EXPECT_EQ(EVP_PKEY_check(context.get()), 1);
}

// Half of all primes do not suit this exponent, a multiple of 3.
TEST_P(Generate, AnyEvenSizeAndOddExponent) { generate(2, {.bits = 2050, .exponent = 3 * 65539}); }

std::vector<Backend> quick_backends() {
  std::vector<Backend> backends = all_backends();
  std::erase_if(backends, [](const Backend& b) { return b.name != "cpu" && b.name != "gpu"; });
  return backends;
}

// The prime test has its own tests on the others.
INSTANTIATE_TEST_SUITE_P(Backends, Generate, testing::ValuesIn(quick_backends()), backend_name);

TEST(GenerateOptions, WhatIsOutOfRangeIsRefusedWithTheReason) {
  const Engine engine;
  const auto is_refused = [&](std::size_t count, const rsa::GenerateOptions& options,
                              const char* phrase) {
    return refused([&] { rsa::generate(engine, count, options); }, ErrorCode::invalid_argument,
                   phrase);
  };
  EXPECT_TRUE(is_refused(0, {.bits = 2046}, "at least 2048"));
  EXPECT_TRUE(is_refused(1, {.bits = 8194}, "limit is 8192"));
  EXPECT_TRUE(is_refused(1, {.bits = 2049}, "even number"));
  EXPECT_TRUE(is_refused(1, {.exponent = 65535}, "at least 65537"));
  EXPECT_TRUE(is_refused(1, {.exponent = 65538}, "an odd one"));
  EXPECT_TRUE(is_refused(rsa::kMaxGeneratedKeys + 1, {}, "at most 10000000"));
  EXPECT_TRUE(rsa::generate(engine, 0, {.bits = 8192}).empty());
}

TEST(GenerateOptions, StopEndsTheSearch) {
  const Engine engine;
  std::stop_source source;
  source.request_stop();
  EXPECT_TRUE(refused([&] { rsa::generate(engine, 3, {.stop = source.get_token()}); },
                      ErrorCode::stopped, ""));
}

}  // namespace
}  // namespace residua::test
