// Timing a workload through the public API.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "residua/engine.hpp"

namespace residua::cli {

using Seconds = std::chrono::duration<double>;

class WrongResult : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Workload {
 public:
  virtual ~Workload() = default;

  // Enough items to occupy the device. The meter tries multiples of it.
  [[nodiscard]] virtual std::size_t first_batch() const { return 16; }
  // The most items in one call.
  [[nodiscard]] virtual std::size_t max_batch() const = 0;
  // What a rate counts for each item.
  [[nodiscard]] virtual unsigned operations_per_item() const { return 1; }

  // Makes `count` fresh random inputs.
  virtual void prepare(std::size_t count) = 0;
  // The only part that is timed.
  virtual void run() = 0;
  // Checks statuses, and a sample against the peer, whose size it returns. Throws WrongResult.
  virtual std::size_t check() = 0;

  [[nodiscard]] virtual const char* peer() const { return "OpenSSL"; }
  // Items a second, on no more threads than the batch has items.
  [[nodiscard]] virtual double peer_per_second(std::size_t batch, Seconds duration) = 0;
};

// Rations checks against a peer that may be much slower, and that would cool the caches between
// short calls.
class CheckBudget {
 public:
  // Returns what `check` does, or 0 without calling it while checks have had more than their share
  // of the clock. A batch of a new size is always checked.
  std::size_t spend(std::size_t batch, const std::function<std::size_t()>& check);

 private:
  std::chrono::steady_clock::time_point made_ = std::chrono::steady_clock::now();
  std::size_t checked_batch_ = 0;
  Seconds spent_{0};
};

struct Measurement {
  std::string device;  // where the timed items ran: "cpu", "gpu" or "cpu+gpu"
  double per_second = 0;
  double latency_ms = 0;
  std::uint64_t checked = 0;
  std::string peer;
  double peer_per_second = 0;
  std::size_t batch = 0;
};

struct Effort {
  Seconds duration;
  bool with_latency;
  std::optional<std::size_t> batch = {};  // cut to max_batch(); if empty, one is searched for
};

// Leaves a GPU's start-up out, both of the time and of the engine's choice of device.
Measurement measure(const Engine& engine, Workload& workload, Effort effort);

// Calls a second, when each of the threads repeats `call(thread)`, at least once.
double repeated_rate(std::size_t threads, Seconds duration,
                     const std::function<void(std::size_t)>& call);

}  // namespace residua::cli
