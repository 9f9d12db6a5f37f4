// Runs the curve tasks that work on a curve's own field, an item to a thread.
#pragma once

#include "backend/cuda/curve_kernels.hpp"
#include "residua/arith/curve/run.hpp"
#include "residua/arith/curve/tensor_lookup.cuh"
#include "residua/arith/field/special_field.hpp"

namespace residua::cuda {

using arith::Prime;
using arith::curve::Shape;
using arith::curve::TaskKind;
using arith::curve::TaskLaunch;

template <Prime P, TaskKind Kind, Shape S>
struct LaneTask {
  static constexpr CurveTuning kTuning =
      curve_tuning(form_of(P).words(), Kind == TaskKind::multiply_point && S == Shape::weierstrass);
  static_assert(Kind != TaskKind::multiply_base || kTuning.threads == kCurveThreads);
  using Field = arith::SpecialField<P, kTuning.calls_products>;

  // Threads past the end repeat the last item, as some steps are collective.
  static __device__ __forceinline__ void run(const TaskLaunch& launch) {
    const unsigned item = min(blockIdx.x * blockDim.x + threadIdx.x, launch.items - 1);
    arith::curve::run_in_lanes<Kind, S, arith::curve::TensorLookup<kCurveThreads>>(
        arith::curve::Rows<Field>(Field(), launch, item));
  }
};

template <class Task>
__global__ __launch_bounds__(Task::kTuning.threads, Task::kTuning.blocks) void run_curve(
    const __grid_constant__ TaskLaunch launch) {
  Task::run(launch);
}

// For public values only. The name excuses it from the check of the machine code.
template <class Task>
__global__ __launch_bounds__(Task::kTuning.threads, Task::kTuning.blocks) void run_curve_vartime(
    const __grid_constant__ TaskLaunch launch) {
  Task::run(launch);
}

// Compiles the kernels that look up on tensor cores, or the others.
template <bool TensorLookups>
LaneKernel find_lane_kernel(const arith::curve::Constants& curve, TaskKind kind) {
  LaneKernel found{};
  with_prime(curve.prime, [&]<Prime P>(std::integral_constant<Prime, P>) {
    arith::curve::with_lane_task<arith::curve::shapes_of(P)>(
        kind, curve.shape, [&]<TaskKind Kind, Shape S>() {
          using Task = LaneTask<P, Kind, S>;
          found = {nullptr, Task::kTuning.threads, Task::Field::kTableForm};
          found.table_form.is_for_tensor_cores = TensorLookups;
          if constexpr (TensorLookups != (Kind == TaskKind::multiply_base)) {
            return;
          } else if constexpr (Kind == TaskKind::multiply_base_vartime ||
                               Kind == TaskKind::decode) {
            found.function = reinterpret_cast<const void*>(&run_curve_vartime<Task>);
          } else {
            found.function = reinterpret_cast<const void*>(&run_curve<Task>);
          }
        });
  });
  return found;
}

}  // namespace residua::cuda
