// Pollard's rho method, in Brent's form.
#pragma once

#include <gmpxx.h>

#include <cstdint>

namespace residua::factoring {

// A proper divisor of the odd composite n, or 1 if about `steps` steps find none. A prime p takes
// about 2 sqrt(p) steps, of one or two products each.
mpz_class rho(const mpz_class& n, std::uint64_t steps);

}  // namespace residua::factoring
