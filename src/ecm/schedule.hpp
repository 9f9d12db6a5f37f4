// Cuts a run into passes: formulas that each take a couple of seconds at most.
#pragma once

#include "ecm/parameters.hpp"
#include "ecm/stage2.hpp"

namespace residua::ecm {

// The bounds that a run has reached.
struct Position {
  std::uint64_t stage1 = 0;  // 0: the curves are not yet set up
  std::uint64_t stage2 = 0;
};

struct Pass {
  std::vector<arith::Formula> formulas;
  Position end;
};

// Safe to share between threads.
class Schedule {
 public:
  // Throws Error for bounds above kMaxBound. It keeps both references.
  Schedule(const Site& site, const Parameters& parameters, Bounds bounds);

  [[nodiscard]] Position start() const { return {0, stage2_.low}; }
  [[nodiscard]] Position end() const { return {b1_, stage2_.high}; }
  [[nodiscard]] bool contains(Position at) const;
  // 1, 2, or 0 at the end.
  [[nodiscard]] int stage(Position at) const;
  [[nodiscard]] double progress(Position at) const;
  [[nodiscard]] Pass pass_from(Position at) const;

 private:
  [[nodiscard]] std::uint64_t next_bound(PrimeRange rest, double products, double least,
                                         double most) const;

  const Site& site_;
  const Parameters& parameters_;
  std::uint64_t b1_;
  PrimeRange stage2_;
};

}  // namespace residua::ecm
