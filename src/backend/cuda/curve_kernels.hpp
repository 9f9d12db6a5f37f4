// The kernels of curve tasks, as the host sees them. Each takes an arith::curve::TaskLaunch.
#pragma once

#include "residua/arith/curve/task.hpp"

namespace residua::cuda {

inline constexpr unsigned kCurveThreads = 128;
// The blocks that share a multiprocessor, which sets the registers that a thread may use.
constexpr unsigned curve_blocks(unsigned words) { return words <= 8 ? 4 : 2; }

struct LaneKernel {
  const void* function;
  arith::TableForm table_form;
};

// A thread to an item. One object file defines each.
template <arith::Prime P>
LaneKernel lane_kernel(arith::curve::TaskKind kind, arith::curve::Shape shape);
const void* hashing_kernel();
// A thread takes the items that are as many apart as the grid has threads.
const void* general_field_kernel(unsigned words);

}  // namespace residua::cuda
