// The curves that the command line asks for on one number, made as they are needed.
#pragma once

#include "gmp_ecm/hunt.hpp"

namespace residua::cli::gmp_ecm {

class FreshCurves {
 public:
  // A fraction in -x0 or -A may find a factor of the hunt's number, or end the hunt.
  explicit FreshCurves(Hunt& hunt);

  // What the next curves have in common.
  [[nodiscard]] const libecm::Attempt& pattern() const { return pattern_; }
  // How many may share a B1.
  [[nodiscard]] std::uint64_t longest_batch() const;
  // Throws Error if the sigmas would leave their param's range.
  Curves take(std::size_t count);

 private:
  void step_b1();

  libecm::Attempt pattern_;
  double b1_;
  double b1_step_;
  bool steps_by_batch_;
};

}  // namespace residua::cli::gmp_ecm
