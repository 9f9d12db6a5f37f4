#include "backend/cuda/curve_launcher.hpp"

#include <algorithm>

#include "backend/cuda/curve_kernels.hpp"
#include "tables/curves.hpp"

namespace residua::cuda {
namespace {

using arith::curve::Task;
using arith::curve::TaskKind;

// A thread that inverts for more items saves work, but a short launch would only wait for it.
std::size_t inverting_threads(std::size_t items, unsigned multiprocessors) {
  constexpr std::size_t kMaxShare = 16;
  return std::min(items,
                  std::max(items / kMaxShare, std::size_t{multiprocessors} * kCurveThreads / 2));
}

}  // namespace

std::size_t curve_wave(const backend::CurveProgram& program, unsigned multiprocessors) {
  return std::size_t{multiprocessors} * kCurveThreads * curve_tuning(program.curve->words).blocks;
}

void launch_curve_program(Device& device, const Flight& flight,
                          const backend::CurveProgram& program, const backend::ItemMemory& memory) {
  const arith::curve::Constants& curve = *program.curve;
  const auto longest = std::ranges::max_element(
      program.tasks, {}, [&](const Task& task) { return program.products(task); });
  arith::curve::TaskLaunch launch = program.launch(memory.columns.data(), memory.items);
  const auto multiprocessors = static_cast<unsigned>(device.properties().multiProcessorCount);
  void* arguments[] = {&launch};

  for (const Task& task : program.tasks) {
    launch.task = task;
    std::size_t threads = memory.items;
    unsigned block = kCurveThreads;
    const void* function =
        hashes(task.kind) ? hashing_kernel(task.kind) : general_field_kernel(curve.words);
    if (runs_in_lanes(task.kind)) {
      const LaneKernel kernel = task.kind == TaskKind::multiply_base
                                    ? tensor_lookup_kernel(curve)
                                    : lane_kernel(curve, task.kind);
      // A small batch spreads over the whole card before blocks grow.
      if (threads > std::size_t{multiprocessors} * kCurveThreads) block = kernel.max_threads;
      function = kernel.function;
      if (reads_base_table(task.kind)) {
        launch.base_table =
            device.public_table(tables::base_table(curve, task.base_window, kernel.table_form));
      }
    } else if (task.kind == TaskKind::invert_coordinate || task.kind == TaskKind::invert_scalar) {
      threads = inverting_threads(threads, multiprocessors);
    }
    const auto blocks = static_cast<unsigned>((threads - 1) / block + 1);
    const bool is_main = &task == &*longest;
    launch_kernel(function, {blocks, block, 0}, arguments, flight.stream(),
                  is_main ? kMainPriority : kShortPriority);
    if (is_main) check(cudaEventRecord(flight.event(), flight.stream()));
  }
}

}  // namespace residua::cuda
