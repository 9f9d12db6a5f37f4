#include "ecm/device.hpp"

#include <cmath>

#include "ecm/site.hpp"
#include "ecm/stage1.hpp"
#include "ecm/stage2.hpp"

namespace residua::ecm {
namespace {

constexpr double kEdwardsSetupProducts = 1200;
// A product of stage 2 has a subtraction, and operands in slow memory.
constexpr double kStage2Weight = 1.25;
// What a run costs beside its products: recording, records, launches and gcds.
constexpr double kCpuRunSeconds = 2e-4;
constexpr double kGpuRunSeconds = 4e-3;

std::optional<Device> device_of(const Engine& engine, const Gpus& gpus, std::size_t bits) {
  if (gpus.empty()) return std::nullopt;
  const backend::Capacity capacity = capacity_of(engine.runtime(), gpus, shape_for(bits));
  if (capacity.gears.empty()) return std::nullopt;
  return Device(capacity, true);
}

// Asks for the GPUs only if one could take numbers of this length.
Gpus wake_gpus(const Engine& engine, std::size_t bits, double saved_seconds) {
  if (bits > std::size_t{std::ranges::max(arith::kWidths)} * arith::kWordBits) return {};
  return engine.runtime().wake_gpus(saved_seconds);
}

}  // namespace

double curve_products(Family family, Bounds bounds) {
  const PrimeRange stage2{std::max(bounds.b1 + 1, bounds.b2_min) - 1, bounds.b2};
  return (family == Family::edwards ? kEdwardsSetupProducts : 0) +
         stage1_products(family, bounds.b1) + kStage2Weight * stage2_products(stage2);
}

Gpus gpus_for(const Engine& engine, std::size_t bits, std::size_t curves, double products) {
  // A CPU runs about this many waves in the time that a GPU takes for a single curve.
  constexpr std::size_t kCpuWaves = 6;
  if (engine.runtime().placement() != engine::Placement::automatic)
    return wake_gpus(engine, bits, 0);
  const Device cpu = Device::cpu(engine, bits);
  if (curves <= kCpuWaves * cpu.wave()) return {};
  const double on_cpu = cpu.seconds(curves, products);
  Gpus gpus = wake_gpus(engine, bits, on_cpu - cpu.seconds(kCpuWaves * cpu.wave(), products));
  const std::optional<Device> gpu = device_of(engine, gpus, bits);
  return gpu && gpu->seconds(curves, products) < on_cpu ? gpus : Gpus{};
}

Device::Device(const backend::Capacity& capacity, bool is_gpu) : is_gpu_(is_gpu) {
  for (const auto& gear : capacity.gears) gears_.push_back({gear.items, gear.seconds_per_product});
}

Device Device::cpu(const Engine& engine, std::size_t bits) {
  return {capacity_of(engine.runtime(), {}, shape_for(bits)), false};
}

std::optional<Device> Device::gpu(const Engine& engine, std::size_t bits) {
  return device_of(engine, wake_gpus(engine, bits, HUGE_VAL), bits);
}

Device Device::choose(const Engine& engine, std::size_t bits, double cpu_seconds) {
  return device_of(engine, wake_gpus(engine, bits, cpu_seconds), bits).value_or(cpu(engine, bits));
}

Device Device::shared_by(std::size_t numbers, double host_seconds) const {
  Device share = *this;
  share.seconds_per_curve_ = static_cast<double>(numbers) * host_seconds;
  share.gears_.clear();
  for (const Gear gear : gears_) {
    const std::size_t curves = std::max<std::size_t>(gear.curves / numbers, 1);
    share.gears_.push_back({curves, seconds_per_product(curves * numbers)});
  }
  return share;
}

double Device::seconds_per_product(std::size_t curves) const {
  const std::size_t waves = curves / wave();
  const std::size_t rest = curves % wave();
  const auto last = std::ranges::lower_bound(gears_, rest, {}, &Gear::curves);
  return static_cast<double>(waves) * gears_.back().seconds_per_product +
         (rest != 0 ? last->seconds_per_product : 0);
}

double Device::seconds(std::size_t curves, double products) const {
  return (is_gpu_ ? kGpuRunSeconds : kCpuRunSeconds) +
         static_cast<double>(curves) * seconds_per_curve_ + products * seconds_per_product(curves);
}

}  // namespace residua::ecm
