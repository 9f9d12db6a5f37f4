// GPUs as back ends. This header needs no CUDA, and a build without it finds no GPU.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "support/thread_pool.hpp"

namespace residua::cuda {

struct Gpus {
  std::vector<std::unique_ptr<backend::Backend>> backends;
  std::string why_none;
};

// Every visible GPU that the kernels run on, or only the one with this number. Starts the driver.
Gpus find_gpus(const EngineOptions& options, std::optional<int> ordinal, ThreadPool& pool);

}  // namespace residua::cuda
