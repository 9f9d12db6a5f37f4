// Chooses curve counts and bounds for the least expected time on a device.
#pragma once

#include <limits>

#include "ecm/depth.hpp"
#include "ecm/device.hpp"

namespace residua::ecm {

// A run of Edwards curves.
struct Plan {
  std::size_t curves = 0;
  Bounds bounds;
  double seconds = 0;
};

struct Goal {
  // No more work is planned than it takes to reach this t-level.
  double max_digits = Depth::kMaxDigits;
  // A shorter run is chosen if the best would outlast this, down to the device's shortest.
  double max_seconds = std::numeric_limits<double>::infinity();
};

// The best next run, given the work so far. Each takes up to a few times as long as all before it.
Plan plan_run(const Device& device, const Depth& done, Goal goal = {});

// About how long runs from plan_run() take to reach a t-level.
double seconds_to_level(const Device& device, Depth done, double digits);

// The B2 that makes the best use of time for this B1, with Run's stage 2.
std::uint64_t balanced_b2(std::uint64_t b1);

}  // namespace residua::ecm
