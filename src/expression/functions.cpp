#include "expression/functions.hpp"

#include <strings.h>

#include <array>
#include <functional>
#include <limits>
#include <vector>

namespace residua::expression {
namespace {

using Arguments = std::span<const mpz_class>;
using Primes = std::span<const unsigned long>;

constexpr unsigned long kMaxIndex = std::numeric_limits<std::uint32_t>::max();

unsigned long index_from(const mpz_class& n, unsigned long least) {
  if (n < least) refuse("a function's index must be at least " + std::to_string(least));
  if (n > kMaxIndex) refuse("a function's index exceeds the limit of " + std::to_string(kMaxIndex));
  return n.get_ui();
}

std::vector<unsigned long> distinct_primes(Calculator& calculator, unsigned long n) {
  std::vector<unsigned long> primes;
  unsigned long divisor = 2;
  for (; divisor * divisor <= n; ++divisor) {
    if (n % divisor == 0) primes.push_back(divisor);
    while (n % divisor == 0) n /= divisor;
  }
  calculator.charge(2.0 * static_cast<double>(divisor));
  if (n > 1) primes.push_back(n);
  return primes;
}

// The product of term(n / d)^mu(d) over the products d of `primes`. Taking one prime at a time
// keeps every quotient whole, and no larger than term(n).
mpz_class primitive_part(Calculator& calculator, unsigned long n, Primes primes,
                         const std::function<mpz_class(unsigned long)>& term) {
  if (primes.empty()) return term(n);
  const mpz_class whole = primitive_part(calculator, n, primes.subspan(1), term);
  return calculator.divide_exactly(
      whole, primitive_part(calculator, n / primes[0], primes.subspan(1), term));
}

mpz_class cyclotomic(Calculator& calculator, unsigned long n, const mpz_class& x) {
  if (n == 1) return calculator.subtract(x, 1);
  if (x == -1 && n % 4 != 0) return cyclotomic(calculator, n % 2 == 0 ? n / 2 : 2 * n, 1);
  const std::vector<unsigned long> primes = distinct_primes(calculator, n);
  if (abs(x) == 1) return primes.size() == 1 ? primes[0] : 1;
  return primitive_part(calculator, n, primes, [&](unsigned long k) {
    return calculator.subtract(calculator.power(x, k), 1);
  });
}

// Let x = s t^2 with s squarefree, and n = h s (if s is 1 mod 4) or 2 h s (if not), with h odd.
// Modulo Phi(n, x), y = x^h is a root of unity, so the Gauss sum G of (s|k) y^((k + 1) / 2) over
// the odd k below 2 s is a square root of s y. So is the integer r = sqrt(s y), and G - r and G + r
// split Phi(n, x) into its Aurifeuillian factors L and M.
mpz_class aurifeuillian(Calculator& calculator, Arguments arguments, int sign) {
  const unsigned long n = index_from(arguments[0], 1);
  const mpz_class& x = arguments[1];
  const mpz_class whole = cyclotomic(calculator, n, x);
  unsigned long s = 1;
  for (const unsigned long prime : distinct_primes(calculator, n)) {
    mpz_class rest;
    if (x > 0 &&
        mpz_remove(rest.get_mpz_t(), x.get_mpz_t(), mpz_class(prime).get_mpz_t()) % 2 != 0) {
      s *= prime;
    }
  }
  const unsigned long period = s % 4 == 1 ? s : 2 * s;
  if (s < 2 || n % (2 * period) != period ||
      mpz_perfect_square_p(calculator.multiply(x, s).get_mpz_t()) == 0) {
    refuse(
        "PhiL(n,x) and PhiM(n,x) need x = s*t^2 with s squarefree and above 1, and n an odd "
        "multiple of s (if s is 1 mod 4) or of 2*s (if not)");
  }
  const mpz_class y = calculator.power(x, n / period);
  mpz_class sum = 0;
  for (unsigned long j = s; j > 0; --j) {
    const int character = mpz_ui_kronecker(s, mpz_class(2 * j - 1).get_mpz_t());
    sum = calculator.multiply(calculator.add(sum, character), y);
  }
  const mpz_class root = calculator.square_root(calculator.multiply(y, s));
  return calculator.gcd(whole, calculator.add(sum, sign * root));
}

// U(0) = 0, U(1) = 1, U(k + 1) = P U(k) - Q U(k - 1).
mpz_class lucas(Calculator& c, const mpz_class& p, const mpz_class& q, unsigned long n) {
  mpz_class u = 0;  // U(k), where k is the bits of n so far
  mpz_class next = 1;
  for (unsigned long bit = kMaxIndex / 2 + 1; bit != 0; bit /= 2) {
    mpz_class even = c.multiply(u, c.subtract(2 * next, c.multiply(p, u)));
    next = c.subtract(c.multiply(next, next), c.multiply(q, c.multiply(u, u)));
    u = std::move(even);
    if ((n & bit) != 0) {
      u = c.subtract(c.multiply(p, next), c.multiply(q, u));
      u.swap(next);
    }
  }
  return u;
}

mpz_class primitive_lucas(Calculator& calculator, Arguments arguments) {
  const unsigned long n = index_from(arguments[2], 1);
  return primitive_part(calculator, n, distinct_primes(calculator, n), [&](unsigned long k) {
    return lucas(calculator, arguments[0], arguments[1], k);
  });
}

constexpr std::array kFunctions = {
    Function{"Phi", 2,
             [](Calculator& c, Arguments a) { return cyclotomic(c, index_from(a[0], 1), a[1]); }},
    Function{"PhiL", 2, [](Calculator& c, Arguments a) { return aurifeuillian(c, a, -1); }},
    Function{"PhiM", 2, [](Calculator& c, Arguments a) { return aurifeuillian(c, a, 1); }},
    Function{"U", 3,
             [](Calculator& c, Arguments a) { return lucas(c, a[0], a[1], index_from(a[2], 0)); }},
    Function{"primU", 3, primitive_lucas},
    Function{"gcd", 2, [](Calculator& c, Arguments a) { return c.gcd(a[0], a[1]); }},
};

}  // namespace

const Function& find_function(std::string_view name) {
  const std::string wanted(name.substr(0, 20));  // longer than any name, and short enough to show
  std::string known;
  for (const Function& function : kFunctions) {
    if (strcasecmp(function.name, wanted.c_str()) == 0) return function;
    known += (known.empty() ? "" : ", ") + std::string(function.name);
  }
  refuse("'" + wanted + "' is neither a number nor one of the functions " + known);
}

}  // namespace residua::expression
