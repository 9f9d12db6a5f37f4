// Decides where a job runs, and runs again elsewhere whatever a device fails to deliver.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "backend/backend.hpp"
#include "backend/cuda/backend.hpp"
#include "support/thread_pool.hpp"

namespace residua::engine {

enum class Placement : std::uint8_t { automatic, cpu, gpu };

// Safe to share between threads.
class Runtime {
 public:
  // Throws Error as Engine's constructor does.
  explicit Runtime(const EngineOptions& options);

  // Ends with every item finished or given up.
  void run(backend::Job& job, backend::ItemRun items);
  // The same, for a caller that has chosen the GPUs itself. With none, the CPU does it all.
  void run_on(const std::vector<backend::Backend*>& gpus, backend::Job& job,
              backend::ItemRun items);

  // False if choose_gpus() would give none, whatever the job.
  [[nodiscard]] bool may_use_gpus(std::size_t count) const {
    return placement_ == Placement::gpu || (placement_ == Placement::automatic && count > 1);
  }
  // The GPUs that run() would give `count` items; none if the CPU is quicker.
  std::vector<backend::Backend*> choose_gpus(const backend::Job& job, std::size_t count);
  std::vector<backend::Backend*> choose_gpus(const backend::Pipeline& pipeline, std::size_t count);
  // The GPUs that may take work which would be `saved_seconds` quicker on them. None while the
  // driver's start-up has not been repaid.
  std::vector<backend::Backend*> wake_gpus(double saved_seconds);
  [[nodiscard]] Placement placement() const { return placement_; }

  // False if a CPU ring was named.
  [[nodiscard]] bool may_use_libraries() const { return options_.cpu_ring == CpuRing::automatic; }
  [[nodiscard]] bool cpu_is_vectorised() const { return cpu_is_vectorised_; }
  // For items that were finished without run().
  void count_items(std::uint64_t Counters::*finished, std::size_t count);

  [[nodiscard]] ThreadPool& pool() { return pool_; }
  [[nodiscard]] std::vector<DeviceInfo> devices();
  [[nodiscard]] const std::string& why_no_gpu() { return gpus().why_none; }
  [[nodiscard]] Counters counters() const;

  // The back ends, for tests to wrap or replace before the first job.
  std::unique_ptr<backend::Backend>& cpu() { return cpu_; }
  std::unique_ptr<backend::Backend>& last_resort() { return last_resort_; }
  cuda::Gpus& gpus();
  void place(Placement placement) { placement_ = placement; }

 private:
  std::vector<std::size_t> attempt(const std::vector<backend::Backend*>& backends,
                                   backend::Job& job, backend::ItemRun items,
                                   std::uint64_t Counters::*finished);

  EngineOptions options_;
  Placement placement_ = Placement::automatic;
  bool cpu_is_vectorised_;
  std::optional<int> ordinal_;
  ThreadPool pool_;
  std::unique_ptr<backend::Backend> cpu_;
  std::unique_ptr<backend::Backend> last_resort_;  // shares no arithmetic with the fast rings
  std::once_flag gpus_found_;
  cuda::Gpus gpus_;
  std::atomic<std::size_t> next_gpu_ = 0;
  // What a running GPU would have saved so far, had it been used.
  std::atomic<double> forgone_seconds_ = 0;

  mutable std::mutex mutex_;
  Counters counters_;
};

}  // namespace residua::engine
