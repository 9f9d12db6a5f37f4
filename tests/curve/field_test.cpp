// The fields against GMP, on the values where carries and reductions go wrong.
#include <gtest/gtest.h>

#include <cstdlib>
#include <vector>

#include "backend/cpu/rings.hpp"
#include "curve/evaluate.hpp"
#include "ec/curves.hpp"
#include "residua/arith/field/special_field.hpp"
#include "support/mpz_words.hpp"
#include "support/number_source.hpp"

namespace residua::test {
namespace {

using arith::Prime;

// Near 0, the prime, the radix and its excess; then runs of ones and zeros, in whole words too.
std::vector<mpz_class> awkward_integers(const mpz_class& p, unsigned words) {
  constexpr unsigned kEdgeWords[] = {0, 1, ~0U, ~0U, ~1U, 1U << 31U};
  const mpz_class radix = power_of_two(32 * words);
  std::vector<mpz_class> values;
  for (const mpz_class& centre : std::vector<mpz_class>{0, p, 2 * p, p / 2, radix % p, radix / 2}) {
    for (int offset = -2; offset <= 2; ++offset) values.push_back(mod(centre + offset, radix));
  }
  NumberSource source(words);
  std::mt19937 random(words);
  for (int i = 0; i < 40; ++i) {
    values.push_back(source.below_power_of_two(32 * words));
    mpz_class& n = values.emplace_back();
    for (unsigned w = 0; w < words; ++w)
      n = (n << 32) + kEdgeWords[random() % std::size(kEdgeWords)];
  }
  return values;
}

std::vector<Evaluation> all_pairs(const mpz_class& p, unsigned words) {
  const std::vector<mpz_class> values = awkward_integers(p, words);
  std::vector<Evaluation> pairs;
  for (const mpz_class& x : values) {
    for (const mpz_class& y : values) {
      to_words(x, pairs.emplace_back().x.word);
      to_words(y, pairs.back().y.word);
    }
  }
  return pairs;
}

// The given integers stand for themselves over 2^radix_bits.
void expect_right(const std::vector<Evaluation>& evaluations, const mpz_class& p,
                  unsigned radix_bits) {
  mpz_class unscale;
  mpz_invert(unscale.get_mpz_t(), power_of_two(radix_bits).get_mpz_t(), p.get_mpz_t());
  const mpz_class half = (p + 1) / 2;
  for (const Evaluation& e : evaluations) {
    const mpz_class x = from_words(e.x.word) * unscale % p;
    const mpz_class y = from_words(e.y.word) * unscale % p;
    const auto is = [&](const arith::FieldInteger& result, const mpz_class& value) {
      return testing::AssertionResult(from_words(result.word) == mod(value, p))
             << from_words(e.x.word).get_str(16) << ", " << from_words(e.y.word).get_str(16);
    };
    ASSERT_TRUE(is(e.same, x));
    ASSERT_TRUE(is(e.square, x * x));
    ASSERT_TRUE(is(e.half, x * half));
    ASSERT_TRUE(is(e.scaled, x * kSmallFactor));
    ASSERT_TRUE(is(e.sum, x + y));
    ASSERT_TRUE(is(e.difference, x - y));
    ASSERT_TRUE(is(e.product, x * y));
    ASSERT_TRUE(is(e.mixed, (x + 2 * y) * half * (x - 2 * y)));
    ASSERT_EQ(e.is_zero, x == 0 ? ~0U : 0);
    ASSERT_EQ(e.is_odd, x % 2 != 0 ? ~0U : 0);
  }
}

class SpecialPrime : public testing::TestWithParam<Prime> {
 protected:
  const mpz_class p_ = from_words(arith::words_of<arith::kMaxFieldWords>(form_of(GetParam())).word);
  const unsigned radix_bits_ =
      with_prime(GetParam(), []<Prime P>(std::integral_constant<Prime, P>) {
        return arith::SpecialField<P>::kTableForm.radix_bits;
      });
  std::vector<Evaluation> pairs_ = all_pairs(p_, form_of(GetParam()).words());
};

TEST_P(SpecialPrime, GpuFieldOnTheHost) {
  with_prime(GetParam(), [&]<Prime P>(std::integral_constant<Prime, P>) {
    for (Evaluation& e : pairs_) evaluate_words(arith::SpecialField<P, true>(), e);
  });
  expect_right(pairs_, p_, radix_bits_);
}

TEST_P(SpecialPrime, GpuField) {
#ifdef RESIDUA_CUDA
  if (evaluate_on_gpu(GetParam(), pairs_.data(), pairs_.size()))
    return expect_right(pairs_, p_, radix_bits_);
#endif
  ASSERT_EQ(std::getenv("RESIDUA_REQUIRE_GPU"), nullptr) << "no GPU";
  GTEST_SKIP() << "needs a GPU";
}

TEST_P(SpecialPrime, IfmaField) {
  if (!cpu::has_ifma()) GTEST_SKIP() << "needs AVX-512 IFMA";
#ifdef __x86_64__
  evaluate_on_ifma(GetParam(), pairs_.data(), pairs_.size());
  expect_right(pairs_, p_, 0);
#endif
}

INSTANTIATE_TEST_SUITE_P(All, SpecialPrime,
                         testing::Values(Prime::p256, Prime::p384, Prime::secp256k1, Prime::sm2,
                                         Prime::p25519, Prime::p448));

template <int N>
void check_general_field(const arith::FieldModulus& modulus) {
  const mpz_class p = from_words(modulus.value.word);
  std::vector<Evaluation> pairs = all_pairs(p, N);
  for (Evaluation& e : pairs) evaluate_integers(arith::GeneralField<N>(modulus), e);
  expect_right(pairs, p, 0);
}

TEST(GeneralField, MatchesGmp) {
  check_general_field<8>(ec::constants_of(ec::Curve::p256).field);
  check_general_field<8>(ec::constants_of(ec::Curve::secp256k1).order);
  check_general_field<8>(ec::constants_of(ec::Curve::ed25519).order);
  check_general_field<12>(ec::constants_of(ec::Curve::p384).field);
  check_general_field<14>(ec::constants_of(ec::Curve::x448).field);
}

}  // namespace
}  // namespace residua::test
