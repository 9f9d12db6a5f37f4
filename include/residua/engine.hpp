// The runtime that every batch runs on: threads, GPUs, and the choice between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace residua {

namespace engine {
class Runtime;
}

// `automatic` is the fastest that the machine has. The others are for tests and measurements.
enum class CpuRing : std::uint8_t { automatic, portable, ifma, rns_general, rns_folded };
enum class GpuRing : std::uint8_t { automatic, limbs, rns_general };
enum class MatrixPrimitive : std::uint8_t { automatic, mma_sync };

struct EngineOptions {
  // "auto" (whichever finishes first, start-up included), "cpu", "gpu" (all of them) or "gpu:N".
  std::string device = "auto";
  unsigned threads = 0;  // 0: every core that the process may use

  CpuRing cpu_ring = CpuRing::automatic;
  GpuRing gpu_ring = GpuRing::automatic;
  MatrixPrimitive matrix_primitive = MatrixPrimitive::automatic;
  std::size_t gpu_shared_memory_limit = 0;  // bytes for a block; 0: what the card has
  std::size_t gpu_memory_limit = 0;         // bytes of batch buffers on a GPU; 0: half its memory
};

struct DeviceInfo {
  std::string id;      // "cpu" or "gpu:N"
  std::string name;    // the processor's model
  std::string detail;  // threads or multiprocessors, and the rings in use
};

// Totals since the engine was made.
struct Counters {
  std::uint64_t cpu_items = 0;
  std::uint64_t gpu_items = 0;
  std::uint64_t faults = 0;      // results that failed their check and were withheld
  std::uint64_t gpu_errors = 0;  // each moved unfinished items to another device
  std::string last_gpu_error;
};

// Any number of threads may use one engine at once. With "auto", no GPU is touched until there is
// enough work to repay its start-up.
class Engine {
 public:
  // Throws Error if an option is invalid or names a GPU or ring that this machine lacks.
  explicit Engine(const EngineOptions& options = {});
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  // The devices that this engine may use, the CPU first. Starts the GPU driver.
  [[nodiscard]] std::vector<DeviceInfo> devices() const;
  // Why devices() lists no GPU; empty if it lists one.
  [[nodiscard]] std::string why_no_gpu() const;
  [[nodiscard]] Counters counters() const;
  [[nodiscard]] unsigned threads() const noexcept;

  [[nodiscard]] engine::Runtime& runtime() const noexcept { return *runtime_; }

 private:
  std::unique_ptr<engine::Runtime> runtime_;
};

[[nodiscard]] const char* version() noexcept;

}  // namespace residua
