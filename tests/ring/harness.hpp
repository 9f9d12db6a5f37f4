// Runs one formula over numbers given as GMP integers, through the engine.
#pragma once

#include <gmpxx.h>

#include <random>
#include <vector>

#include "residua/arith/algo/formula.hpp"
#include "residua/engine.hpp"
#include "support/mpz_words.hpp"

namespace residua::test {

using Numbers = std::vector<mpz_class>;

// A formula finds operand i of an item at operand(i), and leaves result i at result(i).
struct FormulaIo {
  unsigned width;
  unsigned operands;
  unsigned results;
  unsigned public_bits = 0;  // as in ModulusShape; a mixture of public moduli is transient

  [[nodiscard]] arith::Integer operand(unsigned i) const { return {0, i * width, width}; }
  [[nodiscard]] arith::Integer result(unsigned i) const { return {1, i * width, width}; }
};

// Item i uses moduli[i % moduli.size()], whose one factor is 1. A single modulus is shared.
std::vector<Numbers> run_formula(const Engine& engine, const arith::Formula& formula, FormulaIo io,
                                 const Numbers& moduli, const std::vector<Numbers>& operands);

// Seeded numbers, half of them made of long runs of ones and zeros.
class NumberSource {
 public:
  explicit NumberSource(unsigned seed) : random_(seed) {}

  mpz_class below_power_of_two(unsigned bits);
  // Odd, of exactly this length, and with no factor among the RNS primes.
  mpz_class modulus(unsigned bits);

 private:
  std::mt19937 random_;
};

inline mpz_class power_of_two(unsigned exponent) { return mpz_class(1) << exponent; }

inline mpz_class mod(const mpz_class& a, const mpz_class& n) {
  mpz_class rest;
  mpz_mod(rest.get_mpz_t(), a.get_mpz_t(), n.get_mpz_t());
  return rest;
}

}  // namespace residua::test
