// Reorders a batch of mixed moduli so that a GPU block's items share theirs, which lets it fold.
#pragma once

#include <cstddef>
#include <vector>

#include "backend/backend.hpp"
#include "support/thread_pool.hpp"

namespace residua::engine {

// The same items: first as many runs of `length` with equal moduli as can be made, then the rest.
std::vector<std::size_t> gather_runs(const backend::Job& job, backend::ItemRun items,
                                     std::size_t length, ThreadPool& pool);

}  // namespace residua::engine
