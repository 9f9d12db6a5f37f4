#include "factor/rho.hpp"

#include <algorithm>

#include "residua/arith/integer/word.hpp"
#include "support/mpz_words.hpp"

namespace residua::factoring {
namespace {

// Montgomery arithmetic in two limbs, several times quicker than calls to GMP. Values stay below
// 3n, so the product of two is below 2^128 n.
class ShortModulus {
 public:
  __extension__ using Value = unsigned __int128;
  static constexpr std::size_t kMaxBits = 124;

  explicit ShortModulus(const mpz_class& n)
      : n_(Value{mpz_getlimbn(n.get_mpz_t(), 1)} << 64 | mpz_getlimbn(n.get_mpz_t(), 0)),
        negated_inverse_(arith::negated_inverse(low(n_))) {}

  void square_and_add(Value& x, unsigned c) const { x = product(x, x) + c; }
  void multiply_by_difference(Value& q, Value x, Value y) const {
    q = product(q, x > y ? x - y : y - x);
  }
  static mpz_class integer(Value x) { return (mpz_class(high(x)) << 64) + low(x); }

 private:
  static std::uint64_t low(Value x) { return static_cast<std::uint64_t>(x); }
  static std::uint64_t high(Value x) { return static_cast<std::uint64_t>(x >> 64); }

  // (sum + a b) / 2^64 mod n.
  [[nodiscard]] Value add_row(Value sum, Value a, std::uint64_t b) const {
    const Value bottom = Value{low(a)} * b + low(sum);
    const std::uint64_t m = low(bottom) * negated_inverse_;
    const Value cleared = Value{low(n_)} * m + low(bottom);
    return Value{high(a)} * b + Value{high(n_)} * m + high(sum) + high(bottom) + high(cleared);
  }
  // Below 2n.
  [[nodiscard]] Value product(Value a, Value b) const {
    return add_row(add_row(0, a, low(b)), a, high(b));
  }

  Value n_;
  std::uint64_t negated_inverse_;
};

class LongModulus {
 public:
  using Value = mpz_class;

  explicit LongModulus(const mpz_class& n) : n_(n) {}

  void square_and_add(Value& x, unsigned c) {
    scratch_ = x * x;
    scratch_ += c;
    x = scratch_ % n_;
  }
  void multiply_by_difference(Value& q, const Value& x, const Value& y) {
    scratch_ = x - y;
    q *= scratch_;
    q %= n_;
  }
  static const mpz_class& integer(const Value& x) { return x; }

 private:
  const mpz_class& n_;
  mpz_class scratch_;
};

// Follows x -> x^2 + c, using up `steps`. Returns n if all its primes cycle at the same step.
template <class Modulus>
mpz_class walk(const mpz_class& n, unsigned c, std::uint64_t& steps) {
  using Value = typename Modulus::Value;
  constexpr std::uint64_t kStepsPerGcd = 256;
  Modulus modulus(n);
  Value hare = 2;
  Value tortoise;
  const auto compare = [&](std::uint64_t count) -> mpz_class {
    Value differences = 1;
    for (std::uint64_t i = 0; i < count; ++i) {
      modulus.square_and_add(hare, c);
      modulus.multiply_by_difference(differences, tortoise, hare);
    }
    return gcd(Modulus::integer(differences), n);
  };

  for (std::uint64_t lap = 1; steps > 0; lap *= 2) {
    steps -= std::min(steps, 2 * lap);
    tortoise = hare;
    for (std::uint64_t i = 0; i < lap; ++i) modulus.square_and_add(hare, c);
    for (std::uint64_t done = 0; done < lap; done += kStepsPerGcd) {
      const Value before = hare;
      mpz_class divisor = compare(std::min(kStepsPerGcd, lap));
      if (divisor == n) {
        hare = before;
        for (divisor = 1; divisor == 1;) divisor = compare(1);
      }
      if (divisor != 1) return divisor;
    }
  }
  return 1;
}

}  // namespace

mpz_class rho(const mpz_class& n, std::uint64_t steps) {
  const auto method =
      bit_length(n) <= ShortModulus::kMaxBits ? walk<ShortModulus> : walk<LongModulus>;
  for (unsigned c = 1;; ++c) {
    mpz_class divisor = method(n, c, steps);
    if (divisor != n) return divisor;
  }
}

}  // namespace residua::factoring
