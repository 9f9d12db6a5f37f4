// A number that needs curves or a sieve of its own.
#pragma once

#include <cstdint>
#include <limits>

#include "factor/record.hpp"

namespace residua::factoring {

struct Task {
  std::uint64_t index = 0;  // in the input
  Record record;
  double seconds = 0;  // in this run
  bool has_new_factor = false;
  FactorStatus status = FactorStatus::unfinished;

  [[nodiscard]] double seconds_left(const FactorOptions& options) const {
    return options.timeout.value_or(std::numeric_limits<double>::infinity()) - seconds;
  }
};

}  // namespace residua::factoring
