// How long curves take on the CPU and on the GPUs, and so which of them should run them.
#pragma once

#include <optional>
#include <vector>

#include "backend/backend.hpp"
#include "ecm/curves.hpp"

namespace residua::ecm {

// About how many products a curve takes, set-up included.
double curve_products(Family family, Bounds bounds);

// The GPUs that should run so many curves of so many products each: none if the CPU should.
std::vector<backend::Backend*> gpus_for(const Engine& engine, std::size_t bits, std::size_t curves,
                                        double products);

// How fast the CPU, or all the GPUs together, run curves on numbers of one size.
class Device {
 public:
  Device(const backend::Capacity& capacity, bool is_gpu);

  static Device cpu(const Engine& engine, std::size_t bits);
  // Starts the driver. Empty if the engine has no GPU, or the number is too long for it.
  static std::optional<Device> gpu(const Engine& engine, std::size_t bits);
  // The one that the engine's options name. With "auto", the GPU if it is running or would repay
  // its start-up within `cpu_seconds` of work, counting what it would have saved before.
  static Device choose(const Engine& engine, std::size_t bits, double cpu_seconds);

  // The device as each of `numbers` sees it when all run the same curves, which cost the host
  // `host_seconds` each.
  [[nodiscard]] Device shared_by(std::size_t numbers, double host_seconds) const;

  // A number of curves that the device runs at once, and how long it takes for a product in each.
  struct Gear {
    std::size_t curves;
    double seconds_per_product;
  };

  [[nodiscard]] bool is_gpu() const { return is_gpu_; }
  // The curves that fill the device.
  [[nodiscard]] std::size_t wave() const { return gears_.back().curves; }
  [[nodiscard]] const std::vector<Gear>& gears() const { return gears_; }

  // Estimates, good to a factor of about 1.5: for one product in each curve, and for whole runs.
  [[nodiscard]] double seconds_per_product(std::size_t curves) const;
  [[nodiscard]] double seconds(std::size_t curves, double products) const;
  [[nodiscard]] double seconds(Family family, std::size_t curves, Bounds bounds) const {
    return seconds(curves, curve_products(family, bounds));
  }

 private:
  bool is_gpu_;
  double seconds_per_curve_ = 0;  // beside its products
  std::vector<Gear> gears_;       // fewest curves first
};

}  // namespace residua::ecm
