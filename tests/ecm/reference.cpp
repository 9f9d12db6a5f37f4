#include "ecm/reference.hpp"

#include <stdexcept>

namespace residua::test {
namespace {

using ecm::Family;

mpz_class mod(const mpz_class& a, const mpz_class& p) { return (a % p + p) % p; }

mpz_class over(const mpz_class& a, const mpz_class& b, const mpz_class& p) {
  mpz_class inverse;
  if (mpz_invert(inverse.get_mpz_t(), b.get_mpz_t(), p.get_mpz_t()) == 0) {
    throw std::domain_error("the reference divides by zero");
  }
  return mod(a * inverse, p);
}

}  // namespace

AffinePoint AffinePoint::operator+(const AffinePoint& other) const {
  if (neutral || other.neutral) return neutral ? other : *this;
  if (x == other.x && mod(y + other.y, p) == 0) return {p, a2, a4, 0, 0, true};
  const mpz_class slope = x == other.x ? over(3 * x * x + 2 * a2 * x + a4, 2 * y, p)
                                       : over(other.y - y, other.x - x, p);
  const mpz_class sum_x = mod(slope * slope - a2 - x - other.x, p);
  return {p, a2, a4, sum_x, mod(slope * (x - sum_x) - y, p)};
}

AffinePoint AffinePoint::times(const mpz_class& k) const {
  AffinePoint sum{p, a2, a4, 0, 0, true};
  for (std::size_t bit = mpz_sizeinbase(k.get_mpz_t(), 2); bit-- > 0;) {
    sum = sum + sum;
    if (mpz_tstbit(k.get_mpz_t(), bit) != 0) sum = sum + *this;
  }
  return sum;
}

mpz_class reference_sigma(const mpz_class& p, std::uint64_t k) {
  const mpz_class x = AffinePoint{p, 0, -9747, 15, 378}.times(k).x;
  return over(213 - x, x + 3, p);
}

ReferenceCurve::ReferenceCurve(const mpz_class& p, Family family, const mpz_class& parameter,
                               const std::optional<mpz_class>& x) {
  mpz_class a = parameter;
  mpz_class start = 2;
  if (family == Family::edwards || family == Family::suyama) {
    const mpz_class s =
        family == Family::edwards ? reference_sigma(p, parameter.get_ui()) : parameter;
    const mpz_class u = s * s - 5;
    const mpz_class v = 4 * s;
    a = over((v - u) * (v - u) * (v - u) * (3 * u + v), 4 * u * u * u * v, p) - 2;
    start = over(u * u * u, v * v * v, p);
  } else if (family == Family::param1) {
    a = over(4 * parameter * parameter, mpz_class(1) << 64, p) - 2;
  } else if (family == Family::param2) {
    const AffinePoint q = AffinePoint{p, 0, 0, p - 3, 3}.times(parameter);
    const mpz_class t = over(3 * q.x + q.y + 6, 2 * (q.y - 3), p);
    a = over(1 - 3 * t * t * t * t - 6 * t * t, 4 * t * t * t, p);
  } else if (family == Family::param3) {
    a = over(4 * parameter, mpz_class(1) << 32, p) - 2;
  }
  start = x.value_or(start);
  // With B = x^3 + A x^2 + x, the point (x, 1) is (B x, B^2) on y^2 = x^3 + A B x^2 + B^2 x.
  scale_ = mod(start * (start * (start + a) + 1), p);
  const mpz_class square = scale_ * scale_ % p;
  point_ = {p, mod(a * scale_, p), square, mod(scale_ * start, p), square};
}

std::optional<mpz_class> ReferenceCurve::abscissa(const mpz_class& k) const {
  const AffinePoint multiple = point_.times(k);
  if (multiple.neutral) return std::nullopt;
  return over(multiple.x, scale_, point_.p);
}

std::uint64_t ReferenceCurve::order(const mpz_class& k, std::uint64_t limit) const {
  const AffinePoint step = point_.times(k);
  AffinePoint sum = step;
  for (std::uint64_t count = 1; count <= limit; ++count, sum = sum + step) {
    if (sum.neutral) return count;
  }
  return 0;
}

mpz_class lcm_up_to(std::uint64_t bound) {
  mpz_class result = 1;
  for (std::uint64_t i = 2; i <= bound; ++i) mpz_lcm_ui(result.get_mpz_t(), result.get_mpz_t(), i);
  return result;
}

mpz_class next_prime(const mpz_class& n) {
  mpz_class prime;
  mpz_nextprime(prime.get_mpz_t(), n.get_mpz_t());
  return prime;
}

mpz_class random_prime(gmp_randclass& random, unsigned bits) {
  for (;;) {
    mpz_class prime = next_prime(random.get_z_bits(bits - 1) + (mpz_class(1) << (bits - 1)));
    if ((prime >> bits) == 0) return prime;
  }
}

std::vector<ecm::Find> finish(ecm::Run& run, int last_stage) {
  std::vector<ecm::Find> all;
  while (run.stage() != 0 && run.stage() <= last_stage) {
    for (ecm::Find& find : run.advance()) all.push_back(std::move(find));
  }
  return all;
}

}  // namespace residua::test
