// Timing a workload through the public API, from host memory to host memory.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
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

  // The most items in one call.
  [[nodiscard]] virtual std::size_t max_batch() const = 0;
  // Whether max_batch() suits the device, so that the meter need not search for a size.
  [[nodiscard]] virtual bool sets_batch() const { return false; }
  // Makes `count` fresh random inputs.
  virtual void prepare(std::size_t count) = 0;
  // The only part that is timed.
  virtual void run() = 0;
  // Checks every status, and a sample against the peer, whose size it returns. Throws WrongResult.
  virtual std::size_t check() = 0;
  [[nodiscard]] virtual const char* peer() const { return "OpenSSL"; }
  [[nodiscard]] virtual double peer_per_second(Seconds duration) const = 0;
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
};

Measurement measure(const Engine& engine, Workload& workload, Effort effort);

}  // namespace residua::cli
