// The cheap steps of factoring. All take variable time.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <functional>
#include <vector>

namespace residua::factoring {

// The Baillie-PSW test.
bool is_probable_prime(const mpz_class& n);

// Divides out of n, which is above 0, the primes below `limit`, and appends them in ascending
// order, with repeats. The limit is at most 2^20.
void divide_out_small_primes(mpz_class& n, std::uint32_t limit, std::vector<mpz_class>& primes);
// The same, giving each prime once, with its multiplicity.
using OnPrime = std::function<void(std::uint64_t prime, std::uint64_t multiplicity)>;
void divide_out_small_primes(mpz_class& n, std::uint32_t limit, const OnPrime& found);

// Replaces n, which is above 1, by its smallest root, and returns the exponent: 1 if it is no
// power.
unsigned long take_root(mpz_class& n);

}  // namespace residua::factoring
