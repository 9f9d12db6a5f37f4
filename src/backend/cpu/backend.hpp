// The CPU as a back end: each thread takes a few items through every stage.
#pragma once

#include <memory>

#include "backend/backend.hpp"
#include "support/thread_pool.hpp"

namespace residua::cpu {

// Throws Error if the processor lacks the ring. `automatic` also uses Job::by_library().
std::unique_ptr<backend::Backend> make_backend(CpuRing ring, ThreadPool& pool);

// A rough rate for one core, in the units of Stage::work().
double work_per_second();

}  // namespace residua::cpu
