// What to do when a curve finds all of a composite number at once.
#pragma once

#include "gmp_ecm/curve.hpp"

namespace residua::cli::gmp_ecm {

// A proper factor of n, or n if its primes will not come apart. It takes up to a few times as long
// as the curve took. The tuning is what the curve ran with.
mpz_class separate(const mpz_class& n, const Curve& curve, const libecm::Tuning& tuning);

}  // namespace residua::cli::gmp_ecm
