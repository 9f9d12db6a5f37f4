#include "bench/measure.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <vector>

#include "engine/runtime.hpp"

namespace residua::cli {
namespace {

using Clock = std::chrono::steady_clock;

// Long enough to hide what a first call spends on tables, kernels and buffers.
constexpr Seconds kLongCall{0.5};
constexpr double kMinGrowth = 1.3;
constexpr double kMaxGrowth = 8;
// Inputs may take longer to make than to use, as signatures do. Then a batch takes at most this
// many times its share of the clock, and so does the whole measurement.
constexpr double kMaxOverhead = 3;

constexpr double kCheckingShare = 0.1;

constexpr std::size_t kLatencyBatch = 4096;
constexpr std::size_t kLatencyCalls = 31;

struct Tally {
  std::uint64_t items = 0;
  bool on_cpu = false;
  bool on_gpu = false;
  Seconds timed{0};
  Seconds wall{0};  // with preparing and checking
  bool started_gpu = false;
  std::vector<Seconds> first_calls = {};  // at most kLatencyCalls

  void operator+=(const Tally& call) {
    items += call.items;
    on_cpu = on_cpu || call.on_cpu;
    on_gpu = on_gpu || call.on_gpu;
    timed += call.timed;
    wall += call.wall;
    if (first_calls.size() < kLatencyCalls) first_calls.push_back(call.timed);
  }
};

class Meter {
 public:
  Meter(const Engine& engine, Workload& workload, const Effort& effort)
      : engine_(engine),
        workload_(workload),
        duration_(effort.duration),
        max_batch_(std::min(effort.batch.value_or(SIZE_MAX), workload.max_batch())),
        batch_(effort.batch ? max_batch_ : std::min(workload.first_batch(), max_batch_)) {}

  [[nodiscard]] std::size_t batch() const { return batch_; }
  [[nodiscard]] std::uint64_t checked() const { return checked_; }

  Tally throughput() {
    Tally total;
    total += warm_up();
    while (total.timed < duration_ && total.wall < kMaxOverhead * duration_) total += call(batch_);
    return total;
  }

  Seconds median_latency(Tally calls) {
    if (batch_ > kLatencyBatch) {
      calls = {};
      while (calls.first_calls.size() < kLatencyCalls && calls.wall < duration_ / 4) {
        calls += call(kLatencyBatch);
      }
    }
    std::ranges::sort(calls.first_calls);
    return calls.first_calls[calls.first_calls.size() / 2];
  }

 private:
  // Grows the batch, and returns the first call that counts: the second at the final size, unless
  // the first is long enough to be the whole measurement.
  Tally warm_up() {
    for (bool repeated = false;;) {
      Tally tally = call(batch_);
      if (tally.started_gpu || grow(tally)) {
        repeated = false;
      } else if (repeated || tally.timed >= std::max(duration_, kLongCall)) {
        return tally;
      } else {
        repeated = true;
      }
    }
  }

  bool grow(const Tally& tally) {
    const Seconds target = std::min(kLongCall, duration_ / 4);
    const double growth =
        std::min({target / tally.timed, kMaxOverhead * target / tally.wall, kMaxGrowth});
    const auto wanted = static_cast<std::size_t>(static_cast<double>(batch_) * growth);
    const std::size_t next = std::min(wanted - wanted % workload_.first_batch(), max_batch_);
    if (growth < kMinGrowth || next <= batch_) return false;
    batch_ = next;
    return true;
  }

  Tally call(std::size_t count) {
    const Clock::time_point began = Clock::now();
    workload_.prepare(count);
    const Counters before = engine_.counters();
    const Clock::time_point start = Clock::now();
    workload_.run();
    const Seconds timed = Clock::now() - start;
    const Counters after = engine_.counters();
    const bool on_gpu = after.gpu_items != before.gpu_items;
    checked_ += workload_.check();
    return {count,
            after.cpu_items != before.cpu_items,
            on_gpu,
            timed,
            Clock::now() - began,
            on_gpu && before.gpu_items == 0};
  }

  const Engine& engine_;
  Workload& workload_;
  Seconds duration_;
  std::size_t max_batch_;
  std::size_t batch_;
  std::uint64_t checked_ = 0;
};

const char* device_of(const Tally& tally) {
  return !tally.on_gpu ? "cpu" : tally.on_cpu ? "cpu+gpu" : "gpu";
}

}  // namespace

std::size_t CheckBudget::spend(std::size_t batch, const std::function<std::size_t()>& check) {
  const Clock::time_point start = Clock::now();
  if (batch == checked_batch_ && spent_ > kCheckingShare * (start - made_)) return 0;
  const std::size_t checked = check();
  checked_batch_ = batch;
  spent_ += Clock::now() - start;
  return checked;
}

Measurement measure(const Engine& engine, Workload& workload, Effort effort) {
  engine.runtime().wake_gpus(HUGE_VAL);
  Meter meter(engine, workload, effort);
  const Tally total = meter.throughput();
  const double operations = workload.operations_per_item();
  Measurement result;
  result.batch = meter.batch();
  result.device = device_of(total);
  result.per_second = operations * static_cast<double>(total.items) / total.timed.count();
  result.peer = workload.peer();
  result.peer_per_second = operations * workload.peer_per_second(result.batch, effort.duration / 4);
  if (effort.with_latency) result.latency_ms = 1000 * meter.median_latency(total).count();
  result.checked = meter.checked();
  return result;
}

double repeated_rate(std::size_t threads, Seconds duration,
                     const std::function<void(std::size_t)>& call) {
  const auto repeat = [&](std::size_t thread) {
    const Clock::time_point start = Clock::now();
    Tally tally;
    for (; tally.timed < duration; tally.timed = Clock::now() - start) {
      call(thread);
      ++tally.items;
    }
    return tally;
  };
  std::vector<std::future<Tally>> tallies(threads);
  for (std::size_t i = 0; i < threads; ++i) tallies[i] = std::async(std::launch::async, repeat, i);
  Tally total;
  for (std::future<Tally>& tally : tallies) total += tally.get();
  return static_cast<double>(threads * total.items) / total.timed.count();
}

}  // namespace residua::cli
