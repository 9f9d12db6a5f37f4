// What to do next with one number.
#pragma once

#include <optional>

#include "factor/task.hpp"
#include "factor/worker.hpp"

namespace residua::factoring {

class Policy {
 public:
  Policy(const Engine& engine, const FactorOptions& options, unsigned workers)
      : engine_(engine), options_(options), workers_(workers) {}

  // Whether more curves may be started on a composite.
  [[nodiscard]] bool wants_curves(const Record& record, const Composite& part) const;
  // The smallest composite that wants them, or null.
  [[nodiscard]] const Composite* next_target(const Record& record) const;
  // A run that was set aside and is still needed, or null.
  [[nodiscard]] OpenRun* next_run(Record& record) const;
  [[nodiscard]] Order plan_order(const Task& task, const Composite& part) const;

  enum class Choice : std::uint8_t { curves, sieve, neither };
  // Weighs one worker's curves against the sieves. Sets the composite's verdict where it rules one
  // out.
  [[nodiscard]] Choice choose(const Task& task, Composite& part, double seconds_per_factor) const;
  [[nodiscard]] double sieve_seconds(const mpz_class& n) const;

  // Whether a run is still the quickest way on, now that its number may have been split.
  [[nodiscard]] bool is_worth_finishing(const Record& record, const OpenRun& run) const;
  // The B1 that p - 1 deserves, beside curves that will have taken `seconds` in all.
  [[nodiscard]] std::uint64_t pm1_target(const mpz_class& n, double seconds, bool on_gpu) const;

  // An estimate for all the workers, as if they were like this machine.
  [[nodiscard]] double seconds_to_level(const mpz_class& n, const ecm::Depth& done,
                                        double digits) const;

 private:
  [[nodiscard]] bool is_short_of_goal(const ecm::Depth& depth) const;
  [[nodiscard]] bool may_sieve(const Composite& part) const;

  const Engine& engine_;
  const FactorOptions& options_;
  unsigned workers_;
};

}  // namespace residua::factoring
