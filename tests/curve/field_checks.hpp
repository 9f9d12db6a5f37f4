// What every field must do, checked against GMP.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "ec/curves.hpp"
#include "support/mpz_words.hpp"

namespace residua::test {

inline mpz_class prime_of(arith::Prime prime) {
  return from_words(arith::words_of<arith::kMaxFieldWords>(form_of(prime)).word);
}

template <int N>
arith::Words<N> words_from(const mpz_class& n) {
  arith::Words<N> words{};
  to_words(n, words.word);
  return words;
}

// Near 0, the prime, the radix and its excess; then runs of ones and zeros, in whole words too.
inline std::vector<mpz_class> awkward_integers(const mpz_class& p, int words) {
  constexpr unsigned long kSeed = 5;
  const mpz_class radix = mpz_class(1) << 32 * words;
  std::vector<mpz_class> values;
  for (const mpz_class& centre : {mpz_class(0), p, mpz_class(2 * p), mpz_class(p / 2),
                                  mpz_class(radix % p), mpz_class(radix / 2)}) {
    for (int offset = -2; offset <= 2; ++offset)
      values.emplace_back((centre + offset + radix) % radix);
  }
  gmp_randstate_t random;
  gmp_randinit_default(random);
  gmp_randseed_ui(random, kSeed);
  for (int i = 0; i < 40; ++i) {
    mpz_class n;
    mpz_rrandomb(n.get_mpz_t(), random, 32 * words);
    values.push_back(n);
    n = 0;
    for (int w = 0; w < words; ++w) {
      constexpr unsigned kWords[] = {0, 1, ~0U, ~0U, ~1U, 1U << 31U};
      n = (n << 32) + kWords[gmp_urandomm_ui(random, std::size(kWords))];
    }
    values.push_back(n);
  }
  gmp_randclear(random);
  return values;
}

template <class F>
struct Sample {
  typename F::Element element;
  mpz_class value;
};

template <class F>
void check_operations(const F& field, const mpz_class& p, const std::vector<Sample<F>>& samples) {
  const auto is = [&](const typename F::Element& x, const mpz_class& value) {
    return from_words(to_integers(x)[F::kLanes - 1].word) == (value % p + p) % p;
  };
  for (const auto& [x, a] : samples) {
    SCOPED_TRACE(a.get_str(16));
    ASSERT_TRUE(is(x, a));
    ASSERT_TRUE(is(squared(x), a * a));
    ASSERT_TRUE(is(halved(x), a * (p + 1) / 2));
    ASSERT_TRUE(is(x * field.small(121666), a * 121666));
    ASSERT_EQ(F::lane(is_zero(x), 0), a % p == 0 ? ~0U : 0);
    ASSERT_EQ(F::lane(is_odd(x), 0), a % p % 2 != 0 ? ~0U : 0);
    for (const auto& [y, b] : samples) {
      ASSERT_TRUE(is(x + y, a + b)) << b.get_str(16);
      ASSERT_TRUE(is(x - y, a - b)) << b.get_str(16);
      ASSERT_TRUE(is(x * y, a * b)) << b.get_str(16);
      ASSERT_TRUE(is(halved(x + y + y) * (x - y - y), (a + 2 * b) * (p + 1) / 2 * (a - 2 * b)))
          << b.get_str(16);
    }
  }
}

template <class F>
void check_field(const F& field, const mpz_class& p) {
  std::vector<Sample<F>> samples;
  for (const mpz_class& n : awkward_integers(p, F::kWords)) {
    samples.push_back({arith::constant(field, words_from<F::kWords>(n)), n});
  }
  check_operations(field, p, samples);
}

}  // namespace residua::test
