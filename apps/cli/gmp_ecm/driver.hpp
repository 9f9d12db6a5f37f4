// Gives a hunt its curves, a run at a time, by the route that the router picks.
#pragma once

#include "gmp_ecm/hunt.hpp"
#include "gmp_ecm/router.hpp"
#include "support/thread_pool.hpp"

namespace residua::cli::gmp_ecm {

class Driver {
 public:
  Driver(const Options& options, const Engine& engine)
      : options_(options), engine_(engine), pool_(engine.threads()) {}

  // The curves that the command line asks for.
  void run_fresh(Hunt& hunt);
  // Curves from a save file, which are alike enough to share a batch.
  void run_saved(Hunt& hunt, Curves curves);

 private:
  void run(Hunt& hunt, Curves curves, const Plan& plan);

  const Options& options_;
  const Engine& engine_;
  ThreadPool pool_;
};

}  // namespace residua::cli::gmp_ecm
