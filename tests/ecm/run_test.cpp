// What a run does around its curves: passes, snapshots, separation and refusals.
#include <gtest/gtest.h>

#include "ecm/reference.hpp"
#include "residua/error.hpp"

namespace residua::test {
namespace {

using ecm::Family;

class Runs : public testing::Test {
 protected:
  Runs() { random.seed(5); }

  void expect_split(const mpz_class& n, ecm::CurveRange curves, ecm::Bounds bounds) {
    ecm::Run run(engine, n, curves, bounds);
    const std::vector<ecm::Find> finds = finish(run);
    EXPECT_TRUE(std::ranges::any_of(finds, [&](const ecm::Find& f) { return f.factor != n; }))
        << n << ", curve " << curves.first;
    for (const ecm::Find& find : finds) EXPECT_EQ(n % find.factor, 0);
  }

  Engine engine;
  gmp_randclass random{gmp_randinit_mt};
};

TEST_F(Runs, ASnapshotContinuesAnywhere) {
  const mpz_class p = random_prime(random, 52);
  const mpz_class q = random_prime(random, 100);
  const ecm::CurveRange curves{Family::edwards, 77, 8};
  const ecm::Bounds bounds{50'000, 25'000'000};
  const Engine other({.device = "cpu", .cpu_ring = CpuRing::portable});

  ecm::Run whole(engine, p * q, curves, bounds);
  std::vector<std::uint32_t> snapshot = whole.snapshot();
  int passes[3] = {};
  std::size_t finds = 0;
  for (double progress = 0; whole.stage() != 0; progress = whole.progress()) {
    ecm::Run resumed(engine, p * q, curves, bounds);
    ASSERT_TRUE(resumed.restore(snapshot));
    ++passes[whole.stage()];
    const std::size_t found = whole.advance().size();
    EXPECT_EQ(resumed.advance().size(), found);
    finds += found;
    snapshot = resumed.snapshot();
    EXPECT_EQ(snapshot, whole.snapshot());
    EXPECT_GT(whole.progress(), progress);
  }
  EXPECT_GT(passes[1], 1);
  EXPECT_GT(passes[2], 1);
  EXPECT_GT(finds, 0U);
  EXPECT_EQ(whole.progress(), 1);

  ecm::Run elsewhere(other, p * q, curves, bounds);
  ASSERT_TRUE(elsewhere.restore(snapshot));
  const auto xs = elsewhere.abscissas();
  const auto x = std::ranges::find_if(xs, [](const auto& value) { return value.has_value(); });
  ASSERT_NE(x, xs.end());
  EXPECT_EQ(x->value_or(0) % q, ReferenceCurve(q, curves.family, curves.first + (x - xs.begin()))
                                    .abscissa(lcm_up_to(bounds.b1)));
}

TEST_F(Runs, AWrongSnapshotIsRefused) {
  const mpz_class n = random_prime(random, 90);
  ecm::Run run(engine, n, {Family::edwards, 2, 3}, {100, 1000});
  run.advance();
  const std::vector<std::uint32_t> good = run.snapshot();
  EXPECT_FALSE(ecm::Run(engine, n + 2, {Family::edwards, 2, 3}, {100, 1000}).restore(good));
  EXPECT_FALSE(ecm::Run(engine, n, {Family::edwards, 3, 3}, {100, 1000}).restore(good));
  EXPECT_FALSE(ecm::Run(engine, n, {Family::edwards, 2, 3}, {100, 1001}).restore(good));
  for (std::size_t size = 0; size < good.size(); ++size) {
    EXPECT_FALSE(run.restore(std::span(good).first(size)));
  }
  std::vector<std::uint32_t> unreduced = good;
  unreduced.back() = 1;
  EXPECT_FALSE(run.restore(unreduced));
  EXPECT_EQ(run.snapshot(), good);
}

TEST_F(Runs, FactorsFoundTogetherAreSeparated) {
  const mpz_class n = mpz_class(1000003) * 1000033;
  for (std::uint64_t first = 6; first < 16; ++first) {
    expect_split(n, {Family::edwards, first, 1}, {11000, 1'000'000});
    expect_split(n, {Family::suyama, first, 1}, {11000, 1'000'000});
    expect_split(n, {Family::suyama, first, 1}, {40, 1'000'000});
  }
  expect_split(n, {Family::edwards, 2, 100}, {20'000});
  expect_split(mpz_class(179424673) * 179424673, {Family::suyama, 6, 4}, {11000, 1'000'000});
}

// 2^29 - 1 is 233 * 1103 * 2089, and 29 is the largest prime in each order of 3.
TEST_F(Runs, OrdersThatEndOnOnePrimeAreSeparated) {
  expect_split((1 << 29) - 1, {Family::p_minus_1, 3, 1}, {100});
  expect_split((1 << 29) - 1, {Family::p_minus_1, 3, 1}, {20, 100});
}

TEST_F(Runs, EqualOrdersAndPrimesGiveTheNumber) {
  for (const auto& [n, base] : {std::pair{(1 << 29) - 1, 2U}, std::pair{1009, 3U}}) {
    ecm::Run run(engine, n, {Family::p_minus_1, base, 1}, {100});
    const std::vector<ecm::Find> finds = finish(run);
    ASSERT_EQ(finds.size(), 1U);
    EXPECT_EQ(finds[0].factor, n);
  }
}

// Modulo such small primes, curves are singular and points have order 2.
TEST_F(Runs, TinyNumbersEnd) {
  for (int n = 3; n < 7000; n += n < 200 ? 2 : 1322) {
    for (const Family family : {Family::edwards, Family::param1}) {
      ecm::Run run(engine, n, {family, 2879145053, 20}, {300});
      const std::vector<ecm::Find> finds = finish(run);
      EXPECT_FALSE(finds.empty()) << n;
      for (const ecm::Find& find : finds) EXPECT_EQ(n % find.factor, 0);
    }
  }
}

TEST_F(Runs, SigmasNameTheEdwardsCurves) {
  const mpz_class p = random_prime(random, 300);
  const auto sigmas = ecm::suyama_sigmas(engine, p, {Family::edwards, 2, 9});
  EXPECT_EQ(sigmas[0].value_or(0) * 13 % p, 11);
  EXPECT_EQ(sigmas[1].value_or(0) * 719 % p, p - 2171);
  EXPECT_EQ(sigmas[8], reference_sigma(p, 10));
}

TEST_F(Runs, BadArgumentsAreRefused) {
  const auto start = [&](const mpz_class& n, ecm::CurveRange curves, ecm::Bounds bounds) {
    return ecm::Run(engine, n, curves, bounds);
  };
  EXPECT_THROW(start(100, {}, {10}), Error);
  EXPECT_THROW(start(1, {}, {10}), Error);
  EXPECT_THROW(start(101, {}, {10, ecm::kMaxBound + 1}), Error);
  EXPECT_THROW(start(101, {Family::edwards, 1, 1}, {10}), Error);
  EXPECT_THROW(start(101, {Family::edwards, 2, 0}, {10}), Error);
  EXPECT_THROW(start(101, {Family::edwards, ~std::uint64_t{0}, 2}, {10}), Error);
  EXPECT_THROW(start(101, {Family::coefficient, 5, 1}, {10}), Error);
}

}  // namespace
}  // namespace residua::test
