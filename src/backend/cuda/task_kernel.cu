// Runs the curve tasks that all curves share: hashing, and those on the general field.
#include "backend/cuda/curve_kernels.hpp"
#include "residua/arith/curve/hashing.hpp"
#include "residua/arith/curve/run.hpp"

namespace residua::cuda {

using arith::curve::TaskLaunch;

__global__ __launch_bounds__(kCurveThreads) void run_hash(
    const __grid_constant__ TaskLaunch launch) {
  const unsigned item = blockIdx.x * blockDim.x + threadIdx.x;
  if (item < launch.items) arith::curve::hash_pieces(launch, item);
}

__global__ __launch_bounds__(kCurveThreads) void run_rfc6979(
    const __grid_constant__ TaskLaunch launch) {
  const unsigned item = blockIdx.x * blockDim.x + threadIdx.x;
  if (item < launch.items) arith::curve::DeterministicNonce::derive(launch, item);
}

template <int N>
__global__ __launch_bounds__(kCurveThreads, curve_tuning(N).blocks) void run_general_field(
    const __grid_constant__ TaskLaunch launch) {
  const unsigned first = blockIdx.x * blockDim.x + threadIdx.x;
  if (first >= launch.items) return;
  arith::curve::run_on_general_field<N>(launch, first, gridDim.x * blockDim.x);
}

const void* hashing_kernel(arith::curve::TaskKind kind) {
  return reinterpret_cast<const void*>(kind == arith::curve::TaskKind::hash ? &run_hash
                                                                            : &run_rfc6979);
}

const void* general_field_kernel(unsigned words) {
  return arith::curve::with_words(words, [](auto n) {
    return reinterpret_cast<const void*>(&run_general_field<decltype(n)::value>);
  });
}

}  // namespace residua::cuda
