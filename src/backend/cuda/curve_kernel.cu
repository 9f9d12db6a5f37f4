// Runs the curve tasks that work on a curve's own field, an item to a thread.
#include "backend/cuda/curve_kernels.hpp"
#include "residua/arith/curve/run.hpp"
#include "residua/arith/field/special_field.hpp"

namespace residua::cuda {

using arith::Prime;
using arith::curve::Shape;
using arith::curve::TaskKind;
using arith::curve::TaskLaunch;

template <Prime P, TaskKind Kind, Shape S>
__device__ __forceinline__ void run_item(const TaskLaunch& launch) {
  const unsigned item = blockIdx.x * blockDim.x + threadIdx.x;
  if (item >= launch.items) return;
  using Field = arith::SpecialField<P>;
  arith::curve::run_in_lanes<Kind, S>(arith::curve::Rows<Field>(Field(), launch, item));
}

template <Prime P, TaskKind Kind, Shape S>
__global__ __launch_bounds__(kCurveThreads, curve_blocks(form_of(P).words())) void run_curve(
    const __grid_constant__ TaskLaunch launch) {
  run_item<P, Kind, S>(launch);
}

// The check of the machine code passes over a kernel with this name.
template <Prime P, Shape S>
__global__
__launch_bounds__(kCurveThreads, curve_blocks(form_of(P).words())) void run_curve_vartime(
    const __grid_constant__ TaskLaunch launch) {
  run_item<P, TaskKind::multiply_base_vartime, S>(launch);
}

template <Prime P>
struct KernelFinder {
  LaneKernel& found;

  template <TaskKind Kind, Shape S>
  void operator()() const {
    found.table_form = arith::SpecialField<P>::kTableForm;
    if constexpr (Kind == TaskKind::multiply_base_vartime) {
      found.function = reinterpret_cast<const void*>(&run_curve_vartime<P, S>);
    } else {
      found.function = reinterpret_cast<const void*>(&run_curve<P, Kind, S>);
    }
  }
};

template <Prime P>
LaneKernel lane_kernel(TaskKind kind, Shape shape) {
  LaneKernel found{};
  arith::curve::with_lane_task<arith::curve::shapes_of(P)>(kind, shape, KernelFinder<P>{found});
  return found;
}

template LaneKernel lane_kernel<Prime::RESIDUA_WIDTH>(TaskKind, Shape);

}  // namespace residua::cuda
