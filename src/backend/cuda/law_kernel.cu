// The Hopper kernel for curves of one width, which the build names.
#include "backend/cuda/rns_kernel.cuh"

namespace residua::cuda {

template <unsigned Width>
Kernel law_kernel() {
  return rns_kernel<Width, arith::RnsForm::folded, kLawTuning, true>();
}

template Kernel law_kernel<RESIDUA_WIDTH>();

}  // namespace residua::cuda
