#include "factor/primes.hpp"

#include <limits>
#include <primesieve.hpp>

#include "residua/arith/integer/word.hpp"

namespace residua::factoring {
namespace {

constexpr std::uint64_t kMaxTrialLimit = 1U << 20;

// One long division by a group's product serves all its primes. A word r is a multiple of an odd p
// exactly when r / p mod 2^64 is at most (2^64 - 1) / p.
struct TrialGroup {
  struct Prime {
    std::uint64_t value;
    std::uint64_t inverse;
    std::uint64_t max_quotient;
  };
  std::uint64_t product = 1;
  std::vector<Prime> primes;
};

std::vector<TrialGroup> make_trial_groups(std::uint64_t limit) {
  constexpr std::uint64_t kMax = std::numeric_limits<std::uint64_t>::max();
  std::vector<TrialGroup> groups(1);
  primesieve::iterator primes(0, limit);
  primes.next_prime();  // 2
  for (std::uint64_t p = primes.next_prime(); p < limit; p = primes.next_prime()) {
    if (groups.back().product > kMax / p) groups.emplace_back();
    groups.back().product *= p;
    groups.back().primes.push_back({p, 0 - arith::negated_inverse(p), kMax / p});
  }
  return groups;
}

// The short table spares a short run the long one's millisecond.
const std::vector<TrialGroup>& trial_groups(std::uint32_t limit) {
  constexpr std::uint64_t kShortLimit = 1U << 16;
  if (limit <= kShortLimit) {
    static const std::vector<TrialGroup> groups = make_trial_groups(kShortLimit);
    return groups;
  }
  static const std::vector<TrialGroup> groups = make_trial_groups(kMaxTrialLimit);
  return groups;
}

void divide_out(mpz_class& n, std::uint64_t prime, const OnPrime& found) {
  found(prime, mpz_remove(n.get_mpz_t(), n.get_mpz_t(), mpz_class(prime).get_mpz_t()));
}

// Modulo a prime k degree + 1, all but about one in `degree` of other numbers fail this. It takes
// one pass over n, where a root takes many products.
bool may_be_power(const mpz_class& n, unsigned long degree) {
  mpz_class prime = 2 * degree + 1;
  while (!is_probable_prime(prime)) prime += 2 * degree;
  mpz_class rest = n % prime;
  mpz_powm_ui(rest.get_mpz_t(), rest.get_mpz_t(), prime.get_ui() / degree, prime.get_mpz_t());
  return rest <= 1;
}

}  // namespace

bool is_probable_prime(const mpz_class& n) {
  // From GMP 6.2 on, the first 24 rounds stand for one Baillie-PSW test.
  static_assert(__GNU_MP_RELEASE >= 60200);
  return mpz_probab_prime_p(n.get_mpz_t(), 24) != 0;
}

void divide_out_small_primes(mpz_class& n, std::uint32_t limit, std::vector<mpz_class>& primes) {
  divide_out_small_primes(n, limit, [&](std::uint64_t prime, std::uint64_t multiplicity) {
    primes.insert(primes.end(), multiplicity, prime);
  });
}

void divide_out_small_primes(mpz_class& n, std::uint32_t limit, const OnPrime& found) {
  if (limit > 2 && mpz_tstbit(n.get_mpz_t(), 0) == 0) divide_out(n, 2, found);
  for (const TrialGroup& group : trial_groups(limit)) {
    if (group.primes.front().value >= limit || n == 1) return;
    const std::uint64_t rest = mpz_fdiv_ui(n.get_mpz_t(), group.product);
    for (const TrialGroup::Prime& p : group.primes) {
      if (rest * p.inverse <= p.max_quotient && p.value < limit) divide_out(n, p.value, found);
    }
  }
}

unsigned long take_root(mpz_class& n) {
  unsigned long exponent = 1;
  mpz_class root;
  unsigned long degree = 2;
  while (mpz_perfect_power_p(n.get_mpz_t()) != 0) {
    while (!is_probable_prime(degree) || !may_be_power(n, degree) ||
           mpz_root(root.get_mpz_t(), n.get_mpz_t(), degree) == 0) {
      ++degree;
    }
    n = root;
    exponent *= degree;
  }
  return exponent;
}

}  // namespace residua::factoring
