// Integer arithmetic that refuses an operation, before starting it, if it would cost too much.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace residua::expression {

// For every value, intermediate ones included. It is five million digits.
inline constexpr std::uint64_t kMaxBits = std::uint64_t{1} << 24;

// Throws Error(invalid_argument).
[[noreturn]] void refuse(const std::string& reason);

// One calculator serves one expression: its operations share a budget of work.
class Calculator {
 public:
  mpz_class literal(std::string_view digits, int base);
  mpz_class add(const mpz_class& a, const mpz_class& b);
  mpz_class subtract(const mpz_class& a, const mpz_class& b);
  mpz_class multiply(const mpz_class& a, const mpz_class& b);
  mpz_class divide_exactly(const mpz_class& a, const mpz_class& b);
  // It has the sign of a.
  mpz_class remainder(const mpz_class& a, const mpz_class& b);
  mpz_class power(const mpz_class& base, const mpz_class& exponent);
  // Rounds down; a is not negative.
  mpz_class square_root(const mpz_class& a);
  mpz_class gcd(const mpz_class& a, const mpz_class& b);
  // n (n - step) (n - 2 step) ...
  mpz_class factorial(const mpz_class& n, const mpz_class& step);
  // The product of the primes from `least` to n.
  mpz_class primorial(const mpz_class& n, const mpz_class& least);

  // A unit of work is what a large product spends on one bit of its result, about 3 ns.
  void charge(double work);

 private:
  void charge_result(double bits, double work_per_bit);
  void charge_division(const mpz_class& a, const mpz_class& b);

  double work_ = 0;
};

}  // namespace residua::expression
