// The Hopper kernel for curves.
#include "backend/cuda/rns_kernel.cuh"

namespace residua::cuda {

Kernel law_kernel() {
  return rns_kernel<kLawKernelWidth, arith::RnsForm::folded, kLawTuning, true>();
}

}  // namespace residua::cuda
