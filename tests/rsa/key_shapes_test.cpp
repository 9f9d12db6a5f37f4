// Awkward keys and awkward blocks, on every back end.
#include <algorithm>
#include <string>
#include <vector>

#include "rsa/fixture.hpp"
#include "rsa/formulas.hpp"
#include "rsa/key_data.hpp"
#include "rsa/openssl_peer.hpp"

namespace residua::test {
namespace {

const rsa::SignatureOptions kRaw = signing(rsa::SignaturePadding::none);
const rsa::SignatureOptions kPss = signing(rsa::SignaturePadding::pss);

mpz_class two_to(unsigned exponent) { return mpz_class(1) << exponent; }

// The nearest prime above (step 2) or below (step -2) an even number that suits e = 65537.
mpz_class prime_near(const mpz_class& even, int step) {
  mpz_class prime = even + step / 2;
  while (mpz_probab_prime_p(prime.get_mpz_t(), 16) == 0 || prime % 65537 == 1) prime += step;
  return prime;
}

// Valid, though only the primes are fully reduced.
RsaNumbers unreduced(RsaNumbers key) {
  key.d += (key.primes[0] - 1) * (key.primes[1] - 1);
  key.exponents[0] += 3 * (key.primes[0] - 1);
  key.coefficients[0] += key.primes[0];
  return key;
}

// A block for every way that a carry or a residue can be extreme, the most telling first.
std::vector<mpz_class> awkward_values(const RsaNumbers& key, unsigned bits) {
  std::vector<mpz_class> values{key.n - 1, key.primes[0], 0, 1, 2, key.n - 2, key.n / 2};
  for (const mpz_class& prime : key.primes) {
    values.insert(values.end(), {key.n - prime, key.n / prime, prime - 1, prime + 1});
  }
  for (const unsigned length : {bits - 1, bits / 2, 32U, 52U, 64U}) {
    values.emplace_back(two_to(length) - 1);
    values.emplace_back(two_to(bits - 1) - two_to(bits - 1 - length));
  }
  return values;
}

class KeyShapes : public RsaTest {
 protected:
  // Each value is met as an input and as a result, which covers results with leading zeros.
  void check_raw(const RsaKey& key) {
    const std::size_t size = key.public_key.size();
    std::vector<mpz_class> values = awkward_values(key.numbers, key.public_key.bits());
    const bool costly = GetParam().slow || key.public_key.bits() > 4096;
    if (costly) values.resize(2);

    Batch blocks;
    Batch images;
    for (const mpz_class& value : values) {
      blocks.push_back(to_bytes(value, size));
      images.push_back(to_bytes(power(value, key.numbers.e, key.numbers.n), size));
    }
    const auto raw = encrypting(rsa::EncryptionPadding::none);
    EXPECT_EQ(encrypt(key.public_key, blocks, raw).all_ok(), images);
    EXPECT_EQ(decrypt(key.private_key, images, raw).all_ok(), blocks);
    if (costly) return;

    const Batch roots = sign(key.private_key, blocks, kRaw).all_ok();
    for (std::size_t i = 0; i < values.size(); ++i) {
      EXPECT_EQ(power(from_bytes(roots[i]), key.numbers.e, key.numbers.n), values[i]);
    }
    EXPECT_EQ(verify(key.public_key, blocks, roots, kRaw), all(blocks, Status::ok));
  }

  void check_against_openssl(const RsaKey& key) {
    const OpensslPeer peer(key.der);
    const Batch messages = random.batch(GetParam().slow ? 1 : 3, 62);
    const Batch signatures = sign(key.private_key, messages).all_ok();
    for (std::size_t i = 0; i < messages.size(); ++i) {
      EXPECT_EQ(signatures[i], peer.sign(messages[i]));
    }
    EXPECT_EQ(verify(key.public_key, messages, signatures), all(messages, Status::ok));
    if (GetParam().slow) return;

    const Batch one{messages[0]};
    EXPECT_TRUE(peer.verify(one[0], sign(key.private_key, one, kPss).all_ok()[0], kPss));
    EXPECT_EQ(verify(key.public_key, one, {peer.sign(one[0], kPss)}, kPss), all(one, Status::ok));
    EXPECT_EQ(peer.decrypt(encrypt(key.public_key, one).all_ok()[0]), one[0]);
    EXPECT_EQ(decrypt(key.private_key, {peer.encrypt(one[0])}).all_ok(), one);
  }

  void check(const RsaKey& key) {
    std::string shape =
        "e has " + std::to_string(key.public_key.exponent().size()) + " bytes; primes:";
    for (const mpz_class& prime : key.numbers.primes) {
      shape += " " + std::to_string(mpz_sizeinbase(prime.get_mpz_t(), 2));
    }
    SCOPED_TRACE(shape);
    check_raw(key);
    check_against_openssl(key);
  }
};

TEST_P(KeyShapes, UsualSizes) {
  for (const unsigned bits : {1024U, 2048U, 3072U, 4096U}) check(rsa_key(bits));
}

TEST_P(KeyShapes, SizesBetween) {
  for (const unsigned bits : {1025U, 1536U, 2047U, 2049U}) check(rsa_key(bits));
}

TEST_P(KeyShapes, UnequalPrimesInEitherOrder) {
  check(rsa_key_with_primes({700, 324}));
  check(rsa_key_with_primes({324, 700}));
  check(rsa_key_with_primes({1023, 1025}));
  check(rsa_key_with_primes({960, 64}));
}

TEST_P(KeyShapes, PrimesBesidePowersOfTwo) {
  static const RsaKey ones(
      rsa_numbers({prime_near(two_to(512) - two_to(20), -2), prime_near(two_to(512), -2)}, 65537));
  static const RsaKey zeros(
      rsa_numbers({prime_near(two_to(511), 2), prime_near(two_to(512), 2)}, 65537));
  check(ones);
  check(zeros);
}

TEST_P(KeyShapes, MoreThanTwoPrimes) {
  check(rsa_key_with_primes({342, 341, 341}));
  check(rsa_key_with_primes({300, 600, 500, 648}));
  check(rsa_key_with_primes({256, 256, 256, 256, 257}));
  // OpenSSL loads this key but cannot use it.
  check_raw(rsa_key_with_primes({160, 160, 160, 160, 160, 160, 160}));
}

// Its modulus is 24 times as wide as its primes' ring, so it is read in 24 pieces.
const RsaKey& key_of_many_primes() {
  static const RsaKey key([] {
    std::vector<mpz_class> primes{prime_near(two_to(200), 2)};
    while (primes.size() < 21) primes.push_back(prime_near(primes.back() + 1, 2));
    return rsa_numbers(primes, 65537);
  }());
  return key;
}

TEST_P(KeyShapes, ManySmallPrimes) { check_raw(key_of_many_primes()); }

// The most terms that any sum in the formula combines.
unsigned longest_sum(const arith::Formula& formula) {
  std::vector<unsigned> slots(formula.slots());
  unsigned x = 1;
  unsigned longest = 1;
  for (const arith::Step step : formula.steps()) {
    if (step.loads()) x = slots[step.source()];
    if (step.squarings() > 0) x = 1;
    if (step.op() == arith::Op::select) {
      x = slots[step.slot()];
    } else if (step.op() == arith::Op::add || step.op() == arith::Op::subtract) {
      x += slots[step.slot()];
    } else if (step.op() == arith::Op::twice) {
      x *= 2;
    } else if (step.op() != arith::Op::nothing) {
      x = 1;
    }
    if (step.stores()) slots[step.target()] = x;
    longest = std::max(longest, x);
  }
  return longest;
}

// The RNS ring's bounds are proved only for these, and random operands would not show a breach.
TEST(Formulas, SumsAreShortForAnyNumberOfPrimes) {
  const rsa::PrivateKeyData& key = key_of_many_primes().private_key.data();
  const rsa::KeyGroup group(key.public_key.data().numbers, key.primes);
  ASSERT_GT(group.shape.pieces(), arith::kMaxSumTerms);
  for (const backend::Stage& stage : rsa::private_pipeline(group, 2).stages) {
    EXPECT_LE(longest_sum(stage.formula), arith::kMaxSumTerms);
  }
}

TEST_P(KeyShapes, AnyPublicExponent) {
  for (const mpz_class& e :
       std::vector<mpz_class>{3, two_to(32) + 1, two_to(64) - 1, two_to(1020) - 1}) {
    check(rsa_key_with_primes({512, 512}, e));
  }
  // OpenSSL refuses public operations with this key.
  check_raw(rsa_key_with_primes({776, 776, 776, 776}, two_to(70) + 1));
}

// OpenSSL loads this key but cannot use it.
TEST_P(KeyShapes, UnreducedNumbers) { check_raw(RsaKey(unreduced(rsa_key(1024).numbers))); }

// Loading does not test the primes, so the check on each result has to catch this.
TEST_P(KeyShapes, ACompositePrimeLetsNoResultOut) {
  allow_recomputation();
  const RsaNumbers three = rsa_key_with_primes({342, 341, 341}).numbers;
  const RsaKey key(rsa_numbers({three.primes[0] * three.primes[1], three.primes[2]}, 65537));
  for (const std::size_t count : {std::size_t{1}, batch_size(20)}) {
    const Batch messages = random.batch(count, 40);
    const Outcome outcome = sign(key.private_key, messages);
    EXPECT_EQ(outcome.statuses, all(messages, Status::fault));
    EXPECT_EQ(outcome.items, Batch(count));
  }
}

TEST_P(KeyShapes, TheLargestSize) { check(rsa_key_with_primes({1639, 1639, 1638, 1638, 1638})); }

TEST_P(KeyShapes, OneBatchMixesThem) {
  const std::vector<const RsaKey*> shapes{&rsa_key(1024),
                                          &rsa_key(2048),
                                          &rsa_key_with_primes({512, 512}, 3),
                                          &rsa_key(1025),
                                          &rsa_key(1024, 1),
                                          &rsa_key_with_primes({342, 341, 341}),
                                          &rsa_key_with_primes({324, 700}),
                                          &rsa_key_with_primes({512, 512}, two_to(64) - 1)};
  std::vector<OpensslPeer> peers;
  peers.reserve(shapes.size());
  for (const RsaKey* shape : shapes) peers.emplace_back(shape->der);

  Batch messages = random.batch(GetParam().slow ? 12 : 300, 62);
  std::vector<rsa::PrivateKey> private_keys;
  std::vector<rsa::PublicKey> public_keys;
  Batch expected;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    const std::size_t shape = i < shapes.size() ? i : random.below(shapes.size());
    private_keys.push_back(shapes[shape]->private_key);
    public_keys.push_back(shapes[shape]->public_key);
    expected.push_back(peers[shape].sign(messages[i]));
  }
  EXPECT_EQ(sign(private_keys, messages).all_ok(), expected);
  EXPECT_EQ(decrypt(private_keys, encrypt(public_keys, messages).all_ok()).all_ok(), messages);

  Statuses verdicts = all(messages, Status::ok);
  for (std::size_t i = 1; i < messages.size(); i += 5) {
    messages[i].push_back(0);
    verdicts[i] = Status::bad_signature;
  }
  EXPECT_EQ(verify(public_keys, messages, expected), verdicts);
}

RESIDUA_ON_EVERY_BACKEND(KeyShapes);

}  // namespace
}  // namespace residua::test
