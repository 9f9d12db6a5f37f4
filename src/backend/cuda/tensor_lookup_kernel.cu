// The curves' kernels that read tables on the tensor cores.
#include "backend/cuda/curve_kernel.cuh"

namespace residua::cuda {

LaneKernel tensor_lookup_kernel(const arith::curve::Constants& curve) {
  return find_lane_kernel<true>(curve, TaskKind::multiply_base);
}

}  // namespace residua::cuda
