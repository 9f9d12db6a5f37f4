#include "backend/cuda/curve_launcher.hpp"

#include <algorithm>

#include "backend/cuda/curve_kernels.hpp"
#include "tables/curves.hpp"

namespace residua::cuda {
namespace {

using arith::Prime;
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
  return std::size_t{multiprocessors} * kCurveThreads * curve_blocks(program.curve->words);
}

void launch_curve_program(Device& device, const Flight& flight,
                          const backend::CurveProgram& program, const backend::ItemMemory& memory) {
  const arith::curve::Constants& curve = *program.curve;
  const auto longest = std::ranges::max_element(
      program.tasks, {}, [&](const Task& task) { return program.products(task); });
  arith::curve::TaskLaunch launch = program.launch(memory.columns.data(), memory.items);
  void* arguments[] = {&launch};

  for (const Task& task : program.tasks) {
    launch.task = task;
    std::size_t threads = memory.items;
    const void* function = hashes(task.kind) ? hashing_kernel() : general_field_kernel(curve.words);
    if (runs_in_lanes(task.kind)) {
      const LaneKernel kernel =
          with_prime(curve.prime, [&]<Prime P>(std::integral_constant<Prime, P>) {
            return lane_kernel<P>(task.kind, curve.shape);
          });
      function = kernel.function;
      if (const unsigned window = backend::base_window(task)) {
        launch.base_table =
            device.public_table(tables::base_table(curve, window, kernel.table_form));
      }
    } else if (task.kind == TaskKind::invert_coordinate || task.kind == TaskKind::invert_scalar) {
      threads = inverting_threads(threads, device.properties().multiProcessorCount);
    }
    const auto blocks = static_cast<unsigned>((threads - 1) / kCurveThreads + 1);
    const bool is_main = &task == &*longest;
    launch_kernel(function, {blocks, kCurveThreads, 0}, arguments, flight.stream(),
                  is_main ? kMainPriority : kShortPriority);
    if (is_main) check(cudaEventRecord(flight.event(), flight.stream()));
  }
}

}  // namespace residua::cuda
