// The curves' kernels whose PTX is the same for every card.
#include "backend/cuda/curve_kernel.cuh"

namespace residua::cuda {

LaneKernel lane_kernel(const arith::curve::Constants& curve, TaskKind kind) {
  return find_lane_kernel<false>(curve, kind);
}

}  // namespace residua::cuda
