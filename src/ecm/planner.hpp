// Chooses curve counts and bounds for the least expected time on a device.
#pragma once

#include <limits>
#include <vector>

#include "ecm/depth.hpp"
#include "residua/engine.hpp"

namespace residua::ecm {

// How fast the CPU, or all the GPUs together, run curves on numbers of one size.
class Device {
 public:
  static Device cpu(const Engine& engine, std::size_t bits);
  // Starts the driver. Empty if the engine has no GPU, or the number is too long for it.
  static std::optional<Device> gpu(const Engine& engine, std::size_t bits);
  // The one that the engine's options name. With "auto", the GPU if it is running or would repay
  // its start-up within `cpu_seconds` of work, counting what it would have saved before.
  static Device choose(const Engine& engine, std::size_t bits, double cpu_seconds);

  // A number of curves that the device runs at once, and how long it takes for a product in each.
  struct Gear {
    std::size_t curves;
    double seconds_per_product;
  };

  [[nodiscard]] bool is_gpu() const { return is_gpu_; }
  // The curves that fill the device.
  [[nodiscard]] std::size_t wave() const { return gears_.back().curves; }
  [[nodiscard]] const std::vector<Gear>& gears() const { return gears_; }
  // An estimate, good to a factor of about 1.5.
  [[nodiscard]] double seconds(Family family, std::size_t curves, Bounds bounds) const;

 private:
  bool is_gpu_ = false;
  std::vector<Gear> gears_;  // fewest curves first
};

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
