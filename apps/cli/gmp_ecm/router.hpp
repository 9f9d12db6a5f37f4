// Chooses how many curves to run at once, and who runs each stage, for the least time a curve.
#pragma once

#include "gmp_ecm/options.hpp"

namespace residua::cli::gmp_ecm {

struct Plan {
  Route route = Route::libecm;
  std::size_t curves = 1;
  bool on_gpu = false;
  double stage1_seconds = 0;  // estimates, for all the curves
  double seconds = 0;
};

// The next run of at most `wanted` curves like `attempt` on n, which has had `done` curves. Runs
// start small, as an early factor may end the search.
Plan plan_curves(const Options& options, const Engine& engine, const mpz_class& n,
                 libecm::Attempt attempt, std::uint64_t wanted, std::uint64_t done);

}  // namespace residua::cli::gmp_ecm
