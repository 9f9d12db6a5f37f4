#include "bench/measure.hpp"

#include <algorithm>
#include <vector>

namespace residua::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Seconds kMaxBatchTime{0.5};
// By this much work, an engine that chooses its device has woken a GPU if it ever will.
constexpr Seconds kGpuWakeTime{2};
constexpr std::size_t kFirstBatch = 16;
constexpr double kMaxGrowth = 8;
// Inputs may take longer to make than to use, as signatures do. Then a batch takes at most this
// many times its share of the clock, and so does the whole measurement.
constexpr double kMaxOverhead = 3;

constexpr std::size_t kLatencyBatch = 4096;
constexpr std::size_t kLatencyCalls = 31;
constexpr Seconds kMinLatencyTime{1};

struct Tally {
  std::uint64_t items = 0;
  std::uint64_t gpu_items = 0;
  Seconds timed{0};
  Seconds wall{0};  // with preparing and checking

  void operator+=(const Tally& other) {
    items += other.items;
    gpu_items += other.gpu_items;
    timed += other.timed;
    wall += other.wall;
  }
};

class Meter {
 public:
  Meter(const Engine& engine, Workload& workload) : engine_(engine), workload_(workload) {}

  [[nodiscard]] std::uint64_t checked() const { return checked_; }

  // Grows the batch until a call takes about `target`, and returns that size.
  std::size_t warm_up(Seconds target) {
    std::size_t batch = std::min(kFirstBatch, workload_.max_batch());
    bool gpu_idle = engine_.devices().size() > 1;
    Seconds spent{0};
    // Twice, since a call that also prepares a key or starts a GPU looks slow.
    for (int settled = 0; settled < 2 || (gpu_idle && spent < kGpuWakeTime);) {
      const Tally tally = call(batch);
      spent += tally.timed;
      if (gpu_idle && tally.gpu_items != 0) {
        gpu_idle = false;
        settled = 0;
      }
      const double growth =
          std::min({target / tally.timed, kMaxOverhead * target / tally.wall, kMaxGrowth});
      const auto wanted = static_cast<std::size_t>(static_cast<double>(batch) * growth);
      const std::size_t next = rounded(wanted);
      settled = next < 2 * batch ? settled + 1 : 0;
      batch = next;
    }
    call(batch);  // buffers reach their final size
    return batch;
  }

  Tally throughput(std::size_t batch, Seconds duration) {
    Tally total = call(batch);
    while (total.timed < duration && total.wall < kMaxOverhead * duration) total += call(batch);
    return total;
  }

  // Makes fewer calls only if they do not fit in `allowed`.
  Seconds median_latency(Seconds allowed) {
    std::vector<Seconds> times;
    for (Seconds wall{0}; times.size() < kLatencyCalls && wall < allowed;) {
      const Tally tally = call(std::min(kLatencyBatch, workload_.max_batch()));
      times.push_back(tally.timed);
      wall += tally.wall;
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
  }

 private:
  // To a multiple of the first batch, which leaves no SIMD lane empty.
  [[nodiscard]] std::size_t rounded(std::size_t count) const {
    return std::min(std::max(count - count % kFirstBatch, kFirstBatch), workload_.max_batch());
  }

  Tally call(std::size_t count) {
    const Clock::time_point began = Clock::now();
    workload_.prepare(count);
    const std::uint64_t gpu_items_before = engine_.counters().gpu_items;
    const Clock::time_point start = Clock::now();
    workload_.run();
    const Seconds timed = Clock::now() - start;
    const std::uint64_t gpu_items = engine_.counters().gpu_items - gpu_items_before;
    checked_ += workload_.check();
    return {count, gpu_items, timed, Clock::now() - began};
  }

  const Engine& engine_;
  Workload& workload_;
  std::uint64_t checked_ = 0;
};

const char* device_of(const Tally& tally) {
  if (tally.gpu_items == 0) return "cpu";
  return tally.gpu_items < tally.items ? "cpu+gpu" : "gpu";
}

}  // namespace

Measurement measure(const Engine& engine, Workload& workload, Effort effort) {
  Meter meter(engine, workload);
  Measurement result;
  Tally total;
  if (workload.sets_batch()) {
    result.batch = workload.max_batch();
    total = meter.throughput(result.batch, Seconds(0));
  } else {
    result.batch = meter.warm_up(std::min(kMaxBatchTime, effort.duration / 4));
  }
  // A first call that outlasts the duration is the measurement; a shorter one is its warm-up.
  if (total.timed < effort.duration) total = meter.throughput(result.batch, effort.duration);
  result.device = device_of(total);
  result.per_second = static_cast<double>(total.items) / total.timed.count();
  result.peer = workload.peer();
  result.peer_per_second = workload.peer_per_second(effort.duration / 2);
  if (effort.with_latency) {
    const Seconds allowed = std::max(effort.duration, kMinLatencyTime);
    result.latency_ms = 1000 * meter.median_latency(allowed).count();
  }
  result.checked = meter.checked();
  return result;
}

}  // namespace residua::cli
