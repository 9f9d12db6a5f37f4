// The checks on a key's numbers.
#include <openssl/err.h>

#include <thread>

#include "rsa/fixture.hpp"
#include "rsa/key_data.hpp"

namespace residua::test {
namespace {

const RsaNumbers& sound() { return rsa_key_with_primes({342, 341, 341}).numbers; }

template <class Change>
testing::AssertionResult is_refused_after(Change change, const char* phrase,
                                          ErrorCode code = ErrorCode::inconsistent_key) {
  RsaNumbers numbers = sound();
  change(numbers);
  return refused([&] { rsa::PrivateKey::parse(pkcs1_der(numbers)); }, code, phrase);
}

testing::AssertionResult public_is_refused(const mpz_class& n, const mpz_class& e, ErrorCode code,
                                           const char* phrase) {
  return refused([&] { rsa::PublicKey::parse(pkcs1_public_der(n, e)); }, code, phrase);
}

mpz_class all_ones(unsigned bits) { return (mpz_class(1) << bits) - 1; }

TEST(KeyNumbers, EveryNumberIsChecked) {
  EXPECT_TRUE(is_refused_after([](auto& key) { key.n += 2; }, "do not multiply"));
  EXPECT_TRUE(is_refused_after([](auto& key) { key.e += 2; }, "inverse of its public exponent"));
  EXPECT_TRUE(is_refused_after([](auto& key) { key.d += 2; }, "private exponent"));
  EXPECT_TRUE(is_refused_after([](auto& key) { key.d <<= 2048; }, "far longer"));
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_TRUE(is_refused_after([&](auto& key) { key.primes[i] += 2; }, "do not multiply"));
    EXPECT_TRUE(is_refused_after([&](auto& key) { key.primes[i] <<= 900; }, "do not multiply"));
    EXPECT_TRUE(is_refused_after([&](auto& key) { key.exponents[i] += 2; }, "CRT exponent is"));
  }
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_TRUE(is_refused_after([&](auto& key) { key.coefficients[i] += 1; }, "coefficient"));
  }
  EXPECT_TRUE(is_refused_after([](auto& key) { key.d += key.primes[1] - 1; }, "private exponent"));
}

TEST(KeyNumbers, ARepeatedPrimeIsRefused) {
  RsaNumbers key = rsa_key(1024).numbers;
  key.primes[1] = key.primes[0];
  key.exponents[1] = key.d = key.exponents[0];
  key.n = key.primes[0] * key.primes[0];
  EXPECT_TRUE(refused([&] { rsa::PrivateKey::parse(pkcs1_der(key)); }, ErrorCode::inconsistent_key,
                      "coefficient"));
}

TEST(KeyNumbers, MissingAndTinyPrimesAreRefused) {
  const ErrorCode unsupported = ErrorCode::unsupported_key;
  EXPECT_TRUE(is_refused_after(
      [](auto& key) {
        key.primes = {0, 0, 0};
      },
      "does not hold its primes", unsupported));
  EXPECT_TRUE(is_refused_after(
      [](auto& key) {
        key = generate_rsa_numbers({481, 480, 63});
      },
      "prime of 63 bits", unsupported));
  EXPECT_TRUE(is_refused_after([](auto& key) { key.d <<= 300'000; }, "too large", unsupported));
}

TEST(KeyNumbers, SizesOutsideTheLimitsAreRefused) {
  for (const unsigned bits : {rsa::kMinKeyBits, rsa::kMaxKeyBits}) {
    const auto key = rsa::PublicKey::parse(pkcs1_public_der(all_ones(bits), 3));
    EXPECT_EQ(key.bits(), bits);
    EXPECT_EQ(key.size(), bits / 8);
    EXPECT_EQ(copy_of(key.exponent()), ByteString{3});
  }
  for (const unsigned bits : {0U, rsa::kMinKeyBits - 1, rsa::kMaxKeyBits + 1, 4'000'000U}) {
    const std::string phrase = "has " + std::to_string(bits) + " bits";
    EXPECT_TRUE(public_is_refused(all_ones(bits), 3, ErrorCode::unsupported_key, phrase.c_str()));
  }
}

TEST(KeyNumbers, UselessPublicNumbersAreRefused) {
  const mpz_class& n = sound().n;
  const ErrorCode code = ErrorCode::inconsistent_key;
  EXPECT_TRUE(public_is_refused(n + 1, 3, code, "modulus is even"));
  EXPECT_TRUE(public_is_refused(n, 0, code, "exponent is even"));
  EXPECT_TRUE(public_is_refused(n, 65536, code, "exponent is even"));
  EXPECT_TRUE(public_is_refused(n, 1, code, "exponent is 1"));
  EXPECT_TRUE(public_is_refused(n, n, code, "not below"));
}

TEST(LibcryptoKey, ServesManyThreadsAtOnce) {
  const RsaKey& key = rsa_key(1024);
  const auto round_trips = [&](unsigned first) {
    for (unsigned value = first; value < first + 40; ++value) {
      ByteString block = to_bytes(value, key.public_key.size());
      ASSERT_TRUE(key.private_key.data().libcrypto->apply(block));
      EXPECT_EQ(from_bytes(block), power(value, key.numbers.d, key.numbers.n));
      ASSERT_TRUE(key.public_key.data().libcrypto->apply(block));
      EXPECT_EQ(from_bytes(block), value);
    }
  };
  std::vector<std::jthread> threads;
  for (unsigned i = 0; i < 4; ++i) threads.emplace_back(round_trips, 40 * i);
}

// libcrypto refuses long exponents with long moduli.
TEST(LibcryptoKey, DecliningLeavesTheBlockAsItWas) {
  const auto key = rsa::PublicKey::parse(pkcs1_public_der(all_ones(4096), all_ones(100)));
  ByteString block = to_bytes(5, key.size());
  EXPECT_FALSE(key.data().libcrypto->apply(block));
  EXPECT_EQ(block, to_bytes(5, key.size()));
  EXPECT_EQ(ERR_peek_error(), 0U);
}

}  // namespace
}  // namespace residua::test
