// Batches of short numbers, built from known primes.
#include "factor/small.hpp"

#include "ecm/reference.hpp"
#include "support/backends.hpp"

namespace residua::test {
namespace {

class SmallNumbers : public BackendTest {
 protected:
  void add(std::vector<mpz_class> primes) {
    std::ranges::sort(primes);
    numbers.emplace_back(1);
    for (const mpz_class& prime : primes) numbers.back() *= prime;
    expected.push_back(std::move(primes));
  }

  std::vector<mpz_class> numbers;
  std::vector<std::vector<mpz_class>> expected;
  gmp_randclass random{gmp_randinit_mt};
};

TEST_P(SmallNumbers, AreFactoredAndHardOnesMarked) {
  add({});
  add({2, 2, 3, 2053});
  add({15073, 15073, 15073});
  add({2053, 2063, 2069, 2081, 2083, 2087});
  for (unsigned i = 0; i < 300; ++i) {
    const mpz_class p = random_prime(random, 12 + i % 22);
    const mpz_class q = random_prime(random, 12 + i % 19);
    const mpz_class large = random_prime(random, 20 + i % 139);
    add(i % 3 == 0   ? std::vector{p, q}
        : i % 3 == 1 ? std::vector{p, q, p, large}
                     : std::vector{p, p, q, q});
  }
  const std::size_t easy = numbers.size();
  const mpz_class hard = random_prime(random, 100) * random_prime(random, 100);
  numbers.insert(numbers.end(), {hard * 7 * 1000003, hard});

  const factoring::SmallBatch batch =
      factoring::factor_small(engine(), numbers, 15, [] { return false; });
  for (std::size_t i = 0; i < easy; ++i) {
    EXPECT_EQ(batch.results[i].primes, expected[i]) << numbers[i];
    EXPECT_TRUE(batch.results[i].composites.empty());
  }
  EXPECT_EQ(batch.results[easy].primes, (std::vector<mpz_class>{7, 1000003}));
  EXPECT_EQ(batch.results[easy].composites, std::vector{hard});
  EXPECT_GE(batch.depth.level(), 15);

  const factoring::SmallBatch stopped =
      factoring::factor_small(engine(), numbers, 15, [] { return true; });
  EXPECT_EQ(stopped.results[easy].composites, std::vector<mpz_class>{hard * 1000003});
  EXPECT_EQ(stopped.depth.level(), 0);
}

// A sweep never runs on the RNS ring.
std::vector<Backend> limb_backends() {
  std::vector<Backend> backends = all_backends();
  std::erase_if(backends, [](const Backend& b) {
    return b.slow || (b.name.starts_with("gpu_") && b.name != "gpu_limbs");
  });
  return backends;
}

INSTANTIATE_TEST_SUITE_P(All, SmallNumbers, testing::ValuesIn(limb_backends()), backend_name);

}  // namespace
}  // namespace residua::test
