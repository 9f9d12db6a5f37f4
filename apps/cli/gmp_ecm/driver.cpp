#include "gmp_ecm/driver.hpp"

#include <algorithm>
#include <iterator>

#include "gmp_ecm/batch_runner.hpp"
#include "gmp_ecm/fresh_curves.hpp"
#include "gmp_ecm/libecm_runner.hpp"
#include "io/interrupt.hpp"

namespace residua::cli::gmp_ecm {
namespace {

// With residues to keep, an interrupt waits for them, however long that takes.
class InterruptGuard {
 public:
  explicit InterruptGuard(bool active) : active_(active) {
    if (!active_) return;
    defer_interrupts(
        0, "residua: stopping as soon as stage 1 can be saved; interrupt again to give it up\n");
  }
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard() {
    if (active_) stop_deferring_interrupts();
  }

 private:
  bool active_;
};

bool wants_more(const Hunt& hunt) { return !hunt.over() && !interrupted(); }

// Curves need an odd number.
bool take_two(Hunt& hunt) {
  if (mpz_tstbit(hunt.rest().value.get_mpz_t(), 0) != 0) return false;
  hunt.take_plain_factor(2);
  return true;
}

}  // namespace

void Driver::run_fresh(Hunt& hunt) {
  FreshCurves fresh(hunt);
  // -gpu runs whole batches, unless -c alone says how many curves are wanted.
  const bool whole_batches = options_.gpu && (options_.curves == 1 || options_.gpu_curves != 0);
  for (std::uint64_t done = 0; done < options_.curves && wants_more(hunt);) {
    if (take_two(hunt)) {
      done += options_.gpu ? 0 : 1;  // GMP-ECM counts it as a curve
      continue;
    }
    const std::uint64_t wanted =
        whole_batches ? kMaxBatchCurves : std::min(options_.curves - done, fresh.longest_batch());
    const Plan plan =
        plan_curves(options_, engine_, hunt.rest().value, fresh.pattern(), wanted, done);
    run(hunt, fresh.take(plan.curves), plan);
    done += plan.curves;
  }
}

void Driver::run_saved(Hunt& hunt, Curves curves) {
  for (std::size_t done = 0; done < curves.size() && wants_more(hunt);) {
    if (take_two(hunt)) continue;
    // All of them are at hand, and a save file seldom holds an easy number: plan for the lot.
    const Plan plan = plan_curves(options_, engine_, hunt.rest().value, curves[done].attempt,
                                  curves.size() - done, curves.size());
    const auto first = std::make_move_iterator(curves.begin()) + static_cast<std::ptrdiff_t>(done);
    run(hunt, Curves(first, first + static_cast<std::ptrdiff_t>(plan.curves)), plan);
    done += plan.curves;
  }
}

void Driver::run(Hunt& hunt, Curves curves, const Plan& plan) {
  Transcript& transcript = hunt.session().transcript;
  const InterruptGuard guard(options_.keeps_residues());
  while (!curves.empty() && wants_more(hunt)) {
    for (std::size_t i = 0; i < curves.size(); ++i) {
      curves[i].restart();
      curves[i].index = i;
    }
    transcript.begin_batch(curves, plan.route, plan.on_gpu);
    if (plan.route == Route::libecm || run_batch(hunt, curves, engine_, plan)) {
      run_in_libecm(hunt, curves, pool_);
      if (hunt.rest_is_prime() || wants_more(hunt)) transcript.end_stage(2);
    }
    // A summary has told what each curve found. Otherwise, spoiled ones go again on the cofactor.
    const bool summarised = transcript.summarising();
    std::erase_if(curves, [&](const Curve& curve) { return summarised || !curve.spoiled; });
    transcript.end_batch();
    transcript.flush();
  }
}

}  // namespace residua::cli::gmp_ecm
