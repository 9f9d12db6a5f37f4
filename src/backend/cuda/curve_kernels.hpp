// The kernels of curve tasks, as the host sees them. Each takes an arith::curve::TaskLaunch.
#pragma once

#include "residua/arith/curve/task.hpp"

namespace residua::cuda {

// A block's threads, and the blocks that share a multiprocessor; those set the registers that a
// thread may use. Measured on an H100.
struct CurveTuning {
  unsigned threads;
  unsigned blocks;
  bool calls_products;  // as a longer one, inlined, overflows the instruction cache
};
constexpr CurveTuning curve_tuning(unsigned words, bool keeps_in_step = false) {
  if (words > 8) return {128, 3, true};
  return keeps_in_step ? CurveTuning{256, 2, false} : CurveTuning{128, 4, false};
}
inline constexpr unsigned kCurveThreads = 128;  // suits every kernel

struct LaneKernel {
  const void* function;
  unsigned max_threads;
  arith::TableForm table_form;
};

// For a task that runs_in_lanes(), with a thread to an item. The first is for multiply_base, and
// the second for the rest.
LaneKernel tensor_lookup_kernel(const arith::curve::Constants& curve);
LaneKernel lane_kernel(const arith::curve::Constants& curve, arith::curve::TaskKind kind);

const void* hashing_kernel(arith::curve::TaskKind kind);
// A thread takes the items that are as many apart as the grid has threads.
const void* general_field_kernel(unsigned words);

}  // namespace residua::cuda
