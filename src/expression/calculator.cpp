#include "expression/calculator.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "residua/error.hpp"
#include "support/mpz_words.hpp"

namespace residua::expression {
namespace {

constexpr double kMaxWork = 3e8;
constexpr double kWorkPerOperation = 100;
// Work for each bit of a result, or of a gcd's smaller operand.
constexpr double kLinear = 1.0 / 64;
constexpr double kDivision = 3;
constexpr double kProductTree = 6;
constexpr double kGcd = 48;

double bits(const mpz_class& a) { return static_cast<double>(bit_length(a)); }

double log2_of(const mpz_class& a) {
  long exponent = 0;
  const double fraction = mpz_get_d_2exp(&exponent, a.get_mpz_t());
  return static_cast<double>(exponent) + std::log2(std::abs(fraction));
}

// A product is cheaper for each bit when one operand is short.
double product_work_per_bit(double shorter_bits) {
  return std::clamp(shorter_bits / 16384, kLinear, 1.0);
}

[[noreturn]] void refuse_size() {
  refuse("a value would exceed the limit of " + std::to_string(kMaxBits) + " bits");
}

unsigned long count_for(const mpz_class& n, const std::string& what) {
  if (n < 0) refuse(what + " is negative");
  if (!n.fits_ulong_p()) refuse_size();
  return n.get_ui();
}

}  // namespace

void refuse(const std::string& reason) { throw Error(ErrorCode::invalid_argument, reason); }

void Calculator::charge(double work) {
  work_ += work + kWorkPerOperation;
  if (work_ > kMaxWork) refuse("the expression would exceed the limit of about a second of work");
}

void Calculator::charge_result(double bits, double work_per_bit) {
  if (bits > static_cast<double>(kMaxBits)) refuse_size();
  charge(bits * work_per_bit);
}

void Calculator::charge_division(const mpz_class& a, const mpz_class& b) {
  if (b == 0) refuse("division by zero");
  charge(kDivision * bits(a) * product_work_per_bit(std::min(bits(b), bits(a) - bits(b))));
}

mpz_class Calculator::literal(std::string_view digits, int base) {
  charge_result(static_cast<double>(digits.size()) * std::log2(base), kProductTree);
  return mpz_class(std::string(digits), base);
}

mpz_class Calculator::add(const mpz_class& a, const mpz_class& b) {
  charge_result(std::max(bits(a), bits(b)) + 1, kLinear);
  return a + b;
}

mpz_class Calculator::subtract(const mpz_class& a, const mpz_class& b) { return add(a, -b); }

mpz_class Calculator::multiply(const mpz_class& a, const mpz_class& b) {
  charge_result(bits(a) + bits(b), product_work_per_bit(std::min(bits(a), bits(b))));
  return a * b;
}

mpz_class Calculator::divide_exactly(const mpz_class& a, const mpz_class& b) {
  charge_division(a, b);
  mpz_class quotient;
  mpz_class rest;
  mpz_tdiv_qr(quotient.get_mpz_t(), rest.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
  if (rest != 0) refuse("a division is not exact");
  return quotient;
}

mpz_class Calculator::remainder(const mpz_class& a, const mpz_class& b) {
  charge_division(a, b);
  return a % b;
}

mpz_class Calculator::power(const mpz_class& base, const mpz_class& exponent) {
  if (exponent < 0) refuse("an exponent is negative");
  if (exponent == 0) return 1;
  if (abs(base) <= 1) return mpz_tstbit(exponent.get_mpz_t(), 0) != 0 ? base : abs(base);
  const unsigned long count = count_for(exponent, "an exponent");
  charge_result(static_cast<double>(count) * log2_of(base) + 1, 1);
  mpz_class result;
  mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), count);
  return result;
}

mpz_class Calculator::square_root(const mpz_class& a) {
  charge(kDivision * bits(a));
  return sqrt(a);
}

mpz_class Calculator::gcd(const mpz_class& a, const mpz_class& b) {
  charge(kDivision * std::max(bits(a), bits(b)) + kGcd * std::min(bits(a), bits(b)));
  return ::gcd(a, b);
}

mpz_class Calculator::factorial(const mpz_class& n, const mpz_class& step) {
  const unsigned long top = count_for(n, "the number before !");
  if (step <= 0) refuse("the number after ! must be at least 1");
  if (step >= n) return std::max(top, 1UL);
  // Stirling's formula, and one more factor for what it leaves out.
  const double terms = n.get_d() / step.get_d();
  charge_result(terms * (log2_of(n) - std::numbers::log2e) + bits(n), kProductTree);
  mpz_class result;
  mpz_mfac_uiui(result.get_mpz_t(), top, step.get_ui());
  return result;
}

mpz_class Calculator::primorial(const mpz_class& n, const mpz_class& least) {
  const unsigned long top = count_for(n, "the number before #");
  if (least > n) return 1;
  charge_result(static_cast<double>(top) * std::numbers::log2e, kProductTree);  // n# is about e^n
  mpz_class result;
  mpz_primorial_ui(result.get_mpz_t(), top);
  return least > 2 ? divide_exactly(result, primorial(least - 1, 2)) : result;
}

}  // namespace residua::expression
