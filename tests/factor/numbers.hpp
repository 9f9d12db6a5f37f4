// Numbers whose factors are known by construction.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <map>
#include <string>

#include "residua/factor.hpp"

namespace residua::test {

inline mpz_class power(const mpz_class& base, unsigned long exponent) {
  mpz_class result;
  mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), exponent);
  return result;
}

inline mpz_class prime_after(const mpz_class& n) {
  mpz_class prime;
  mpz_nextprime(prime.get_mpz_t(), n.get_mpz_t());
  return prime;
}

// Just above `multiple` 2^bits, and out of reach of p - 1, as (p - 1) / 2 is prime.
inline mpz_class safe_prime(unsigned bits, unsigned multiple = 1) {
  for (mpz_class half = mpz_class(multiple) << (bits - 1);;) {
    half = prime_after(half);
    mpz_class p = 2 * half + 1;
    if (mpz_probab_prime_p(p.get_mpz_t(), 24) != 0) return p;
  }
}

// Beyond any curve or sieve that a test can run.
inline mpz_class hard_composite() { return prime_after(power(3, 130)) * prime_after(power(5, 90)); }

// Composites count as negative.
using Parts = std::map<mpz_class, std::uint64_t>;

inline Parts parts_of(const Factorization& result) {
  Parts parts;
  for (const Factorization::Factor& factor : result.factors) {
    parts[mpz_class(factor.value) * (factor.is_prime ? 1 : -1)] += factor.multiplicity;
  }
  return parts;
}

inline mpz_class product_of(const Parts& parts) {
  mpz_class product = 1;
  for (const auto& [value, multiplicity] : parts) product *= power(abs(value), multiplicity);
  return product;
}

}  // namespace residua::test
