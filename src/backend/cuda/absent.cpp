// Takes the place of the CUDA back end in a build without nvcc.
#include "backend/cuda/backend.hpp"

namespace residua::cuda {

Gpus find_gpus(const EngineOptions& /*options*/, std::optional<int> /*ordinal*/,
               ThreadPool& /*pool*/) {
  return {{}, "this build has no CUDA support"};
}

}  // namespace residua::cuda
