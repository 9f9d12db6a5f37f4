// Backs up a curve that found every prime of n at once, and retraces it in smaller steps.
#pragma once

#include "ecm/parameters.hpp"
#include "ecm/stage2.hpp"

namespace residua::ecm {

// Replays one curve, on the CPU, through stage 1 up to b1 and then over `stage2`, which may be
// empty. Returns a proper factor, or n if the point has the same order modulo every prime.
mpz_class separate(engine::Runtime& runtime, const mpz_class& n, const Parameters& parameters,
                   std::size_t curve, std::uint64_t b1, PrimeRange stage2);

}  // namespace residua::ecm
