// The public API, on the CPU and on a GPU.
#include "residua/factor.hpp"

#include <algorithm>

#include "factor/numbers.hpp"
#include "factor/sieve.hpp"
#include "factor/stopwatch.hpp"
#include "residua/arith/ring/ring.hpp"
#include "support/backends.hpp"
#include "tables/rns_tables.hpp"

namespace residua::test {
namespace {

class Factoring : public BackendTest {
 protected:
  // Sigmas are always worked out on the CPU.
  Factoring() { allow_recomputation(); }

  void TearDown() override {
    if (!IsSkipped()) {
      EXPECT_EQ(engine().counters().gpu_errors, 0U) << engine().counters().last_gpu_error;
    }
  }

  [[nodiscard]] Factorization factor(const mpz_class& n, const FactorOptions& options = {}) const {
    return residua::factor(engine(), n.get_str(), options);
  }

  void expect_found_by_curves(const Parts& expected) const {
    const Factorization result = factor(product_of(expected), {.sieve = false});
    EXPECT_EQ(result.status, FactorStatus::complete);
    EXPECT_EQ(parts_of(result), expected);
    EXPECT_FALSE(result.curves.empty());
  }
};

std::vector<Backend> devices() {
  std::vector<Backend> chosen = all_backends();
  std::erase_if(chosen, [](const Backend& b) { return b.name != b.options.device; });
  return chosen;
}

INSTANTIATE_TEST_SUITE_P(, Factoring, testing::ValuesIn(devices()), backend_name);

TEST_P(Factoring, RepeatedPrimesOfEveryKind) {
  expect_found_by_curves({{2, 70},
                          {47, 2},
                          {safe_prime(22), 3},
                          {safe_prime(50), 2},
                          {safe_prime(50, 3), 3},
                          {safe_prime(100), 5}});
  expect_found_by_curves({{safe_prime(50), 6}, {safe_prime(90), 6}});
  if (GetParam().name == "gpu") {
    EXPECT_GT(engine().counters().gpu_items, 0U);
  }
}

TEST_P(Factoring, ManyPrimesThatEveryCurveFindsTogether) {
  Parts expected;
  for (unsigned i = 1; i <= 6; ++i) expected[safe_prime(34, i)] = 1;
  const Factorization result = factor(product_of(expected), {.done_digits = 20, .sieve = false});
  EXPECT_EQ(parts_of(result), expected);
}

// The cofactor is a prime's power, which is quick to make and to recognise.
TEST_P(Factoring, SizesAtEachRingsLimit) {
  const mpz_class p = safe_prime(32);
  for (const unsigned width : arith::kWidths) {
    if (width > 128) break;
    for (const unsigned bits : {width * arith::kWordBits, width * arith::kWordBits + 1}) {
      const unsigned exponent = bits / 128;
      mpz_class q = (mpz_class(1) << bits) / p;
      mpz_root(q.get_mpz_t(), q.get_mpz_t(), exponent);
      const Parts expected = {{p, 1}, {prime_after(q - 5000), exponent}};
      ASSERT_EQ(mpz_sizeinbase(product_of(expected).get_mpz_t(), 2), bits);
      expect_found_by_curves(expected);
    }
  }
}

TEST_P(Factoring, MultiplesOfRnsPrimes) {
  const tables::RnsTables& tables = tables::rns_tables(16);
  Parts expected = {{prime_after(power(7, 110)), 1}};
  for (const unsigned position : {0, 1, 2}) {
    expected[tables.first_prime(position).value] = 1;
    expected[tables.second_prime(position).value] = 1;
  }
  EXPECT_EQ(parts_of(factor(product_of(expected))), expected);
}

TEST_P(Factoring, DigitsBoundTheDepthAndDoneDigitsCount) {
  const mpz_class n = 12 * hard_composite();
  const Factorization shallow = factor(n, {.digits = 18});
  EXPECT_EQ(shallow.status, FactorStatus::depth_reached);
  EXPECT_EQ(parts_of(shallow), (Parts{{2, 2}, {3, 1}, {-hard_composite(), 1}}));
  EXPECT_GE(shallow.level, 17.9);
  EXPECT_LT(shallow.level, 25);

  const Factorization credited = factor(n, {.digits = 18, .done_digits = 18});
  EXPECT_EQ(credited.status, FactorStatus::depth_reached);
  EXPECT_TRUE(credited.curves.empty());
}

TEST_P(Factoring, ADeepNumberIsLeftToTheNumberFieldSieve) {
  EXPECT_EQ(factor(hard_composite(), {.done_digits = 60}).status, FactorStatus::needs_nfs);
  // The short runs that a timeout allows are no measure of what curves can do.
  EXPECT_EQ(factor(hard_composite(), {.done_digits = 28, .timeout = 0.1}).status,
            FactorStatus::timed_out);
}

TEST_P(Factoring, TheSieveSplitsWhatCurvesWouldTakeLongerOver) {
  if (!factoring::Sieve::is_available()) GTEST_SKIP() << "FLINT is not installed";
  const Parts expected = {{safe_prime(50), 1}, {safe_prime(50, 3), 1}, {safe_prime(48), 1}};
  const Factorization result = factor(product_of(expected), {.done_digits = 40});
  EXPECT_EQ(parts_of(result), expected);
  EXPECT_TRUE(std::ranges::any_of(
      result.factors, [](const auto& one) { return one.found.method == FactorMethod::sieve; }));
}

TEST_P(Factoring, PMinus1GoesDeeperBesideTheCurves) {
  mpz_class p = 1;
  const mpz_class smooth =
      power(2, 10) * 20011 * 20021 * 20023 * 20029 * 20047 * 20051 * 20063 * 20071 * 20089 * 20101;
  while (mpz_probab_prime_p(p.get_mpz_t(), 24) == 0) p += smooth;
  const Factorization result = factor(p * safe_prime(200), {.timeout = 60});
  ASSERT_EQ(result.status, FactorStatus::complete);
  EXPECT_EQ(result.factors[0].found.method, FactorMethod::p_minus_1);
}

TEST_P(Factoring, ABatchKeepsItsOrderAmongBadAndLargeNumbers) {
  std::vector<Parts> expected;
  std::vector<std::string> texts;
  for (unsigned i = 0; i < 300; ++i) {
    Parts& parts = expected.emplace_back();
    parts[prime_after(mpz_class(i + 1) << 20)] = 1 + i % 3;
    parts[prime_after(mpz_class(i + 1) << (i % 100 == 7 ? 45 : 30))] = 1;
    parts[prime_after(mpz_class(i + 1) << (i % 50 == 0 ? 300 : 60))] = 1;
    texts.push_back(product_of(parts).get_str());
  }
  texts.insert(texts.end(), {"12x", "0", "1"});
  const std::vector<Factorization> results = residua::factor(engine(), texts);
  ASSERT_EQ(results.size(), texts.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    ASSERT_EQ(results[i].number, texts[i]);
    ASSERT_EQ(parts_of(results[i]), expected[i]) << i;
  }
  EXPECT_EQ(results[1].factors[0].found.method, FactorMethod::batch);
  EXPECT_EQ(results[300].status, FactorStatus::failed);
  for (const std::size_t i : {301, 302}) {
    EXPECT_EQ(results[i].status, FactorStatus::complete);
    EXPECT_TRUE(results[i].factors.empty());
  }
}

TEST_P(Factoring, SmallCofactorsOfLongNumbersAreBatchedToo) {
  const mpz_class large = safe_prime(120);
  std::vector<Parts> expected;
  std::vector<std::string> texts;
  for (unsigned i = 1; i <= 40; ++i) {
    expected.push_back({{2, 300}, {safe_prime(36, i), 1 + i % 2}, {large, 1}});
    texts.push_back(product_of(expected.back()).get_str());
  }
  std::size_t batched = 0;
  const std::vector<Factorization> results = residua::factor(engine(), texts);
  for (std::size_t i = 0; i < results.size(); ++i) {
    ASSERT_EQ(parts_of(results[i]), expected[i]) << i;
    if (results[i].factors[1].found.method == FactorMethod::batch) ++batched;
  }
  EXPECT_GE(batched, 35U);
}

TEST_P(Factoring, AHardNumberHidesNothing) {
  const Parts easy = {{safe_prime(50), 1}, {safe_prime(200), 1}};
  const std::vector<std::string> texts = {hard_composite().get_str(), product_of(easy).get_str()};
  Parts shown;
  const factoring::Stopwatch stopwatch;
  const std::vector<Factorization> results = residua::factor(
      engine(), texts,
      {.stop = [&] { return !shown.empty() || stopwatch.seconds() > 60; },
       .on_factor = [&](std::uint64_t, const Factorization& so_far) { shown = parts_of(so_far); }});
  EXPECT_EQ(shown, easy);
  EXPECT_EQ(results[0].status, FactorStatus::unfinished);
  EXPECT_EQ(results[1].status, FactorStatus::complete);
  EXPECT_LT(stopwatch.seconds(), 60);
}

TEST(FactorOptions, BadOnesAndABadLoneNumberThrow) {
  const Engine engine({.device = "cpu"});
  for (const FactorOptions& options : {FactorOptions{.digits = 0},
                                       {.digits = 101},
                                       {.done_digits = -1},
                                       {.timeout = 0},
                                       {.checkpoint_seconds = 0}}) {
    EXPECT_THROW(static_cast<void>(factor(engine, "6", options)), Error);
  }
  EXPECT_THROW(static_cast<void>(factor(engine, "-6")), Error);
}

TEST(FactorOptions, AShortNumberTouchesNoDevice) {
  const Engine engine;
  const Parts expected = {{safe_prime(32), 1}, {safe_prime(33), 1}};
  EXPECT_EQ(parts_of(factor(engine, product_of(expected).get_str())), expected);
  EXPECT_EQ(engine.counters().gpu_items + engine.counters().cpu_items, 0U);
}

}  // namespace
}  // namespace residua::test
