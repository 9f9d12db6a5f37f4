// Curves modulo a prime in affine coordinates, sharing no formula with the product.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "ecm/run.hpp"

namespace residua::test {

// y^2 = x^3 + a2 x^2 + a4 x + a6, where a6 is whatever puts the point on it.
struct AffinePoint {
  mpz_class p, a2, a4, x, y;
  bool neutral = false;

  [[nodiscard]] AffinePoint operator+(const AffinePoint& other) const;
  [[nodiscard]] AffinePoint times(const mpz_class& k) const;
};

// A point on a Montgomery curve or its twist.
class ReferenceCurve {
 public:
  ReferenceCurve(const mpz_class& p, ecm::Family family, const mpz_class& parameter,
                 const std::optional<mpz_class>& x = {});

  // The abscissa of k times the point; none if that is neutral.
  [[nodiscard]] std::optional<mpz_class> abscissa(const mpz_class& k) const;
  // The order of k times the point, by counting up to `limit`; 0 if it is higher.
  [[nodiscard]] std::uint64_t order(const mpz_class& k, std::uint64_t limit) const;

 private:
  mpz_class scale_;  // B, by which the Weierstrass form's abscissa exceeds the Montgomery one
  AffinePoint point_;
};

mpz_class reference_sigma(const mpz_class& p, std::uint64_t k);
mpz_class lcm_up_to(std::uint64_t bound);

mpz_class next_prime(const mpz_class& n);
mpz_class random_prime(gmp_randclass& random, unsigned bits);

// Advances to the end of a stage, and returns all that was found.
std::vector<ecm::Find> finish(ecm::Run& run, int last_stage = 2);

}  // namespace residua::test
