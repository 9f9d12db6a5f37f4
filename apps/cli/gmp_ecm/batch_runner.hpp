// Runs curves together through ecm::Run, on a GPU or the CPU's vector lanes.
#pragma once

#include "gmp_ecm/hunt.hpp"
#include "gmp_ecm/router.hpp"

namespace residua::cli::gmp_ecm {

// The curves differ only in their parameters, abscissas and B1, and all get the last one's B1.
// With Route::split, it leaves them at the end of stage 1 and returns whether stage 2 should
// follow.
bool run_batch(Hunt& hunt, Curves& curves, const Engine& engine, const Plan& plan);

}  // namespace residua::cli::gmp_ecm
