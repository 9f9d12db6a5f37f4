// How the RNS kernels are built and launched, measured on an H100.
#pragma once

#include "residua/arith/ring/rns.hpp"

namespace residua::cuda {

struct RnsTuning {
  unsigned warpgroups;  // at most, in a block; this sets the registers that a thread may use
  int chunk;            // RnsGpuTile's parameters
  bool overlap;
};

constexpr RnsTuning wgmma_tuning(unsigned width, arith::RnsForm form) {
  const bool folded = form == arith::RnsForm::folded;
  switch (width) {
    case 8:
      return {6, 3, false};
    case 16:
      return {4, 5, false};
    case 32:
      return {folded ? 3U : 2U, 5, true};
    case 48:
      return {2, 7, folded};
    default:
      return folded ? RnsTuning{2, 9, false} : RnsTuning{2, 6, false};
  }
}

constexpr RnsTuning mma_sync_tuning(unsigned width) {
  return {width <= 16 ? 4U : width <= 32 ? 3U : 2U, 0, false};
}

}  // namespace residua::cuda
