#include "engine/runtime.hpp"

#include <algorithm>
#include <charconv>
#include <future>

#include "backend/cpu/backend.hpp"
#include "backend/cpu/rings.hpp"
#include "engine/runs.hpp"
#include "residua/error.hpp"

namespace residua::engine {
namespace {

using backend::Backend;
using backend::ItemRun;

constexpr unsigned kMaxThreads = 1024;

// Rough costs on an H100, in the units of Stage::work(). They need only tell a batch that belongs
// on the CPU from one that belongs on the GPU; near the border, either will do.
constexpr double kGpuStartSeconds = 0.5;
constexpr double kGpuCallSeconds = 1.5e-4;
constexpr double kGpuSecondsPerProductWord = 3.5e-8;  // a product's latency grows with its width
constexpr double kGpuSecondsPerWideWork = 5e-10;      // and past 2048 bits, with the square
constexpr double kGpuWorkPerSecond = 8e12;
constexpr double kGpuWordsPerSecond = 5e9;  // to and from the card
// A further GPU joins a job for each this much work.
constexpr double kWorkPerGpu = 2e10;

double gpu_seconds(const backend::Pipeline& pipeline, std::size_t count) {
  double latency = kGpuCallSeconds;
  for (const backend::Stage& stage : pipeline.stages) {
    const double width = stage.formula.width();
    latency += stage.products() * width *
               std::max(kGpuSecondsPerProductWord, kGpuSecondsPerWideWork * width);
  }
  if (const backend::CurveProgram& program = pipeline.program; !program.tasks.empty()) {
    latency += program.products() * program.curve->words * kGpuSecondsPerProductWord;
  }
  double copied = 0;
  for (const backend::ColumnSpec& column : pipeline.columns) {
    if (column.role != backend::ColumnRole::scratch && column.role != backend::ColumnRole::common)
      copied += column.row_words();
  }
  return latency + static_cast<double>(count) *
                       std::max(pipeline.work() / kGpuWorkPerSecond, copied / kGpuWordsPerSecond);
}

// On one core. A short product's time is mostly not its multiplications.
double cpu_seconds(const backend::Pipeline& pipeline) {
  constexpr double kWorkAroundProduct = 100;
  double work = pipeline.work();
  for (const backend::Stage& stage : pipeline.stages)
    work += kWorkAroundProduct * stage.products() * stage.planes;
  return work / cpu::work_per_second();
}

unsigned thread_count(unsigned requested) {
  if (requested > kMaxThreads) {
    throw Error(ErrorCode::invalid_argument,
                "at most " + std::to_string(kMaxThreads) + " threads can be used");
  }
  return requested != 0 ? requested : available_cores();
}

int gpu_ordinal(std::string_view device) {
  constexpr std::string_view kPrefix = "gpu:";
  int ordinal = -1;
  if (device.starts_with(kPrefix)) {
    const char* end = device.data() + device.size();
    if (std::from_chars(device.data() + kPrefix.size(), end, ordinal).ptr != end) ordinal = -1;
  }
  if (ordinal < 0) {
    throw Error(ErrorCode::invalid_argument,
                "unknown device \"" + std::string(device) + "\": use auto, cpu, gpu or gpu:N");
  }
  return ordinal;
}

}  // namespace

Runtime::Runtime(const EngineOptions& options)
    : options_(options),
      cpu_is_vectorised_(cpu::has_ifma()),
      pool_(thread_count(options.threads)),
      cpu_(cpu::make_backend(options.cpu_ring, pool_)),
      last_resort_(cpu::make_backend(CpuRing::portable, pool_)) {
  if (options.device == "auto") return;
  placement_ = options.device == "cpu" ? Placement::cpu : Placement::gpu;
  if (placement_ == Placement::cpu) return;
  if (options.device != "gpu") ordinal_ = gpu_ordinal(options.device);
  if (gpus().backends.empty()) {
    throw Error(ErrorCode::no_device,
                "device " + options.device + " is not available: " + gpus_.why_none);
  }
}

cuda::Gpus& Runtime::gpus() {
  std::call_once(gpus_found_, [this] {
    gpus_ = placement_ == Placement::cpu ? cuda::Gpus{{}, "the CPU was chosen"}
                                         : cuda::find_gpus(options_, ordinal_, pool_);
  });
  return gpus_;
}

std::vector<DeviceInfo> Runtime::devices() {
  std::vector<DeviceInfo> devices{cpu_->info()};
  for (const auto& gpu : gpus().backends) devices.push_back(gpu->info());
  return devices;
}

Counters Runtime::counters() const {
  const std::lock_guard lock(mutex_);
  return counters_;
}

void Runtime::count_items(std::uint64_t Counters::*finished, std::size_t count) {
  const std::lock_guard lock(mutex_);
  counters_.*finished += count;
}

// The driver starts once the time that a GPU would have saved reaches its start-up time. However
// the work arrives, that loses at most one start-up against knowing the future.
std::vector<Backend*> Runtime::wake_gpus(double saved_seconds) {
  if (placement_ == Placement::cpu ||
      (placement_ == Placement::automatic &&
       (forgone_seconds_ += std::max(saved_seconds, 0.0)) < kGpuStartSeconds)) {
    return {};
  }
  const auto& all = gpus().backends;
  const std::size_t start = next_gpu_++;
  std::vector<Backend*> usable;
  for (std::size_t i = 0; i < all.size(); ++i) {
    Backend* gpu = all[(start + i) % all.size()].get();
    if (gpu->usable()) usable.push_back(gpu);
  }
  return usable;
}

std::vector<Backend*> Runtime::choose_gpus(const backend::Job& job, std::size_t count) {
  if (!may_use_gpus(count)) return {};
  return choose_gpus(job.pipeline(*cpu_, count), count);
}

std::vector<Backend*> Runtime::choose_gpus(const backend::Pipeline& pipeline, std::size_t count) {
  if (placement_ == Placement::cpu || count == 0) return {};
  const double work = pipeline.work() * static_cast<double>(count);
  const auto threads = static_cast<double>(std::min<std::size_t>(pool_.threads(), count));
  const double saving =
      cpu_seconds(pipeline) * static_cast<double>(count) / threads - gpu_seconds(pipeline, count);
  if (placement_ == Placement::automatic && saving <= 0) return {};

  std::vector<Backend*> chosen = wake_gpus(saving);
  chosen.resize(std::min(chosen.size(), static_cast<std::size_t>(work / kWorkPerGpu) + 1));
  return chosen;
}

std::vector<std::size_t> Runtime::attempt(const std::vector<Backend*>& backends, backend::Job& job,
                                          ItemRun items, std::uint64_t Counters::*finished) {
  backend::Worklist work(items, backends.size());
  const auto work_on = [&](Backend* backend) {
    try {
      backend->run(job, work);
    } catch (const backend::DeviceError& error) {
      const std::lock_guard lock(mutex_);
      ++counters_.gpu_errors;
      counters_.last_gpu_error = error.what();
    }
  };
  {
    std::vector<std::future<void>> others;  // each waits in its destructor
    for (std::size_t i = 1; i < backends.size(); ++i) {
      others.push_back(std::async(std::launch::async, work_on, backends[i]));
    }
    work_on(backends.front());
    for (std::future<void>& other : others) other.get();
  }

  std::vector<std::size_t> leftovers = work.leftovers();
  const std::lock_guard lock(mutex_);
  counters_.faults += work.faults();
  counters_.*finished += items.size() - leftovers.size();
  return leftovers;
}

void Runtime::run(backend::Job& job, ItemRun items) {
  if (!items.empty()) run_on(choose_gpus(job, items.size()), job, items);
}

void Runtime::run_on(const std::vector<Backend*>& gpus, backend::Job& job, ItemRun items) {
  std::vector<std::size_t> leftovers;
  const auto try_on = [&](const std::vector<Backend*>& backends,
                          std::uint64_t Counters::*finished) {
    if (items.empty() || backends.empty()) return;
    leftovers = attempt(backends, job, items, finished);
    items = ItemRun(leftovers);
  };
  if (!gpus.empty() && !job.shares_moduli() && !job.has_transient_moduli()) {
    const Backend& gpu = *gpus.front();
    if (const std::size_t length = gpu.run_length(job.pipeline(gpu, items.size()), items.size())) {
      leftovers = gather_runs(job, items, length, pool_);
      items = ItemRun(leftovers);
    }
  }
  try_on(gpus, &Counters::gpu_items);
  try_on({cpu_.get()}, &Counters::cpu_items);
  try_on({last_resort_.get()}, &Counters::cpu_items);
  for (const std::size_t item : leftovers) job.give_up(item);
}

}  // namespace residua::engine
