// The pieces of the driver: rho, p - 1, the record of a number, and the choice of a sieve.
#include <gtest/gtest.h>

#include "factor/numbers.hpp"
#include "factor/pm1.hpp"
#include "factor/record.hpp"
#include "factor/rho.hpp"
#include "factor/sieve_model.hpp"

namespace residua::test {
namespace {

using factoring::continue_pm1;
using factoring::Pm1Result;
using factoring::Record;

Parts parts_of(const Record& record) {
  return test::parts_of(record.summary(FactorStatus::unfinished));
}

// The least prime that is 1 modulo 2 `largest`, so that p - 1 has no larger prime.
mpz_class prime_above_multiple_of(const mpz_class& largest) {
  for (mpz_class p = 2 * largest + 1;; p += 2 * largest) {
    if (mpz_probab_prime_p(p.get_mpz_t(), 24) != 0) return p;
  }
}

TEST(Rho, SplitsEveryOddCompositeThatIsNoPower) {
  for (mpz_class n = 15; n < 5000; n += 2) {
    if (mpz_probab_prime_p(n.get_mpz_t(), 24) != 0 || mpz_perfect_power_p(n.get_mpz_t()) != 0) {
      continue;
    }
    const mpz_class divisor = factoring::rho(n, 100'000);
    ASSERT_TRUE(divisor > 1 && divisor < n && n % divisor == 0) << n;
  }
}

TEST(Rho, FindsASmallPrimeInNumbersAroundEachLimbBoundary) {
  const mpz_class p = safe_prime(24);
  for (const unsigned bits : {63, 64, 65, 123, 124, 125, 128, 129, 300}) {
    const mpz_class n = p * prime_after((mpz_class(1) << bits) / p - 2000);
    ASSERT_EQ(mpz_sizeinbase(n.get_mpz_t(), 2), bits);
    EXPECT_EQ(factoring::rho(n, 1 << 16), p) << bits;
    EXPECT_EQ(factoring::rho(n, 16), 1) << bits;
  }
}

TEST(Pm1, GoesOnFromItsStateInAFactorOfTheNumber) {
  const mpz_class p = prime_above_multiple_of(mpz_class(997) * 29989 * 100003);
  const mpz_class n = p * hard_composite();
  const Pm1Result first = continue_pm1(n * safe_prime(70), {}, 1000);
  EXPECT_EQ(first.divisor, 1);
  const Pm1Result second = continue_pm1(n, first.state, 30000);
  EXPECT_EQ(second.divisor, p);
  EXPECT_EQ(second.found.stage, 2);
}

TEST(Pm1, SeparatesPrimesThatAppearTogether) {
  for (const auto& [low, high] : {std::pair(7001, 9001), std::pair(50021, 190027)}) {
    const mpz_class p = prime_above_multiple_of(mpz_class(997) * low);
    const mpz_class q = prime_above_multiple_of(mpz_class(991) * high);
    EXPECT_EQ(continue_pm1(p * q, {}, 10000).divisor, p) << low;
  }
}

TEST(Record, KeepsMultiplicitiesRightInWhateverOrderDivisorsCome) {
  gmp_randclass random(gmp_randinit_default);
  const auto below = [&](unsigned bound) { return mpz_class(random.get_z_range(bound)).get_ui(); };
  for (int trial = 0; trial < 200; ++trial) {
    Parts expected;
    for (unsigned i = 0; i < 4; ++i) expected[prime_after(mpz_class(i + 1) << 30)] = 1 + below(5);
    Record record(product_of(expected));
    for (int round = 0; round < 200 && !record.composites.empty(); ++round) {
      std::vector<mpz_class> divisors(1 + below(3), 1);
      for (mpz_class& divisor : divisors) {
        for (const auto& [prime, multiplicity] : expected) divisor *= power(prime, below(3));
      }
      const Parts before = parts_of(record);
      const bool changed =
          record.split(divisors, [](std::size_t) { return factoring::Discovery{}; });
      ASSERT_EQ(changed, parts_of(record) != before);
      ASSERT_TRUE(record.is_consistent()) << trial;
    }
    ASSERT_EQ(parts_of(record), expected) << trial;
  }
}

TEST(Record, ACompositeDivisorStartsAfreshAndTheCofactorKeepsItsDepth) {
  const mpz_class divisor = safe_prime(40) * safe_prime(41);
  Record record(divisor * hard_composite());
  record.composites.at(0).credit = 40;
  ASSERT_TRUE(record.split(divisor, {}));
  EXPECT_EQ(record.composite(divisor)->depth().level(), 0);
  EXPECT_NEAR(record.composite(hard_composite())->depth().level(), 40, 0.01);
}

TEST(Record, OnlyAFinishedRunEarnsDepth) {
  Record record(hard_composite());
  record.open_runs = {{record.number, {2, 74, 11000, 1'900'000, 0.9}},
                      {record.number, {76, 74, 11000, 1'900'000, 1}}};
  record.close_run(2);
  EXPECT_EQ(record.summary(FactorStatus::unfinished).level, 0);
  record.close_run(76);
  EXPECT_NEAR(record.summary(FactorStatus::unfinished).level, 20, 1);
}

TEST(SieveModel, CurvesLoseTheirAppealWithDepth) {
  const ecm::Plan run{100, {250'000, 25'000'000}, 1};
  double previous = run.seconds;
  for (const double level : {20, 25, 30, 35, 90}) {
    ecm::Depth done;
    done.credit(level);
    const double seconds = factoring::curve_seconds_per_factor(280, done, run);
    EXPECT_GT(seconds, previous) << level;
    EXPECT_LT(seconds, 1e6) << "the least prime has at most 43 digits";
    previous = seconds;
  }
}

}  // namespace
}  // namespace residua::test
