#include "factor/policy.hpp"

#include <algorithm>
#include <cmath>

#include "factor/pm1.hpp"
#include "factor/sieve.hpp"
#include "factor/sieve_model.hpp"
#include "support/mpz_words.hpp"

namespace residua::factoring {
namespace {

// Levels are shown to one decimal.
constexpr double kLevelTolerance = 0.05;
// A sieve that is as quick as this ends before a GPU would have started.
constexpr double kBriefSieveSeconds = 1;
// A run of p - 1 is worth a few curves. Beside a GPU its core is free; on a CPU it is not.
constexpr double kPm1ShareOfFreeCore = 0.5;
constexpr double kPm1ShareOfCpu = 0.03;

}  // namespace

bool Policy::is_short_of_goal(const ecm::Depth& depth) const {
  return depth.level() < options_.digits - kLevelTolerance;
}

bool Policy::wants_curves(const Record& record, const Composite& part) const {
  return part.verdict != Verdict::needs_nfs && is_short_of_goal(record.promised_depth(part));
}

const Composite* Policy::next_target(const Record& record) const {
  const Composite* target = nullptr;
  for (const Composite& part : record.composites) {
    if ((target == nullptr || part.value < target->value) && wants_curves(record, part)) {
      target = &part;
    }
  }
  return target;
}

OpenRun* Policy::next_run(Record& record) const {
  for (OpenRun& run : record.open_runs) {
    const auto needs_it = [&](const Composite& part) {
      return run.n % part.value == 0 && is_short_of_goal(part.depth());
    };
    if (!run.taken && std::ranges::any_of(record.composites, needs_it)) return &run;
  }
  return nullptr;
}

bool Policy::may_sieve(const Composite& part) const {
  return options_.sieve && part.verdict != Verdict::unsievable &&
         bit_length(part.value) <= kMaxSieveBits;
}

double Policy::sieve_seconds(const mpz_class& n) const {
  return quadratic_sieve_seconds(bit_length(n), engine_.threads());
}

Order Policy::plan_order(const Task& task, const Composite& part) const {
  return {.run = {part.value, {}},
          .depth = task.record.promised_depth(part),
          .goal = {options_.digits, task.seconds_left(options_)},
          .may_wake_gpu = !may_sieve(part) || sieve_seconds(part.value) > kBriefSieveSeconds};
}

Policy::Choice Policy::choose(const Task& task, Composite& part, double seconds_per_factor) const {
  if (!options_.sieve) return Choice::curves;
  const std::size_t bits = bit_length(part.value);
  const ecm::Depth depth = task.record.promised_depth(part);
  const double by_curves = seconds_per_factor / workers_;
  // A depth that the user names is a request for those curves, and a bound on any other effort.
  const bool has_goal = options_.digits < kMaxFactorDigits;

  if (may_sieve(part)) {
    const double by_sieve = sieve_seconds(part.value);
    if (by_sieve > by_curves || by_sieve > task.seconds_left(options_) ||
        (has_goal && by_sieve > seconds_to_level(part.value, depth, options_.digits))) {
      return Choice::curves;
    }
    if (Sieve::is_available()) return Choice::sieve;
    part.verdict = Verdict::unsievable;
  }
  if (has_goal || number_field_sieve_seconds(bits, engine_.threads() * workers_) > by_curves) {
    return Choice::curves;
  }
  part.verdict = Verdict::needs_nfs;
  return Choice::neither;
}

// The rest of the run is weighed against all of it on the shorter number, or a brief sieve.
bool Policy::is_worth_finishing(const Record& record, const OpenRun& run) const {
  const mpz_class share = record.unsplit_share(run.n);
  if (share == 1 || share == run.n) return share != 1;
  if (options_.sieve && sieve_seconds(share) < kBriefSieveSeconds) return false;
  const double ratio =
      static_cast<double>(bit_length(run.n)) / static_cast<double>(bit_length(share));
  return (1 - run.curves.done) * std::pow(ratio, 1.5) < 1;
}

std::uint64_t Policy::pm1_target(const mpz_class& n, double seconds, bool on_gpu) const {
  const double share =
      std::min(kPm1ShareOfFreeCore, on_gpu ? 1 : kPm1ShareOfCpu * engine_.threads());
  return pm1_bound(n, share * seconds);
}

double Policy::seconds_to_level(const mpz_class& n, const ecm::Depth& done, double digits) const {
  const ecm::Device device = ecm::Device::choose(engine_, bit_length(n), 0);
  return ecm::seconds_to_level(device, done, digits) / workers_;
}

}  // namespace residua::factoring
