#include "engine/runs.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <unordered_map>

namespace residua::engine {

// Each thread owns the moduli whose addresses hash to it. It writes a run at the front as soon as
// that is full, and what is left over at the back.
std::vector<std::size_t> gather_runs(const backend::Job& job, backend::ItemRun items,
                                     std::size_t length, ThreadPool& pool) {
  constexpr std::size_t kGrain = 4096;
  constexpr std::size_t kMaxOwners = 256;
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  const std::size_t owners = std::min<std::size_t>(pool.threads(), kMaxOwners);

  std::vector<std::uint8_t> owner_of(items.size());
  pool.for_each(items.size(), kGrain, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      const auto address = reinterpret_cast<std::uintptr_t>(&job.moduli(items[i]));
      owner_of[i] = static_cast<std::uint8_t>((address * kGoldenRatio >> 32) * owners >> 32);
    }
  });

  std::vector<std::size_t> order(items.size());
  std::atomic<std::size_t> front = 0;
  std::atomic<std::size_t> back = items.size();
  pool.for_each(owners, 1, [&](std::size_t owner, std::size_t /*count*/) {
    std::unordered_map<const backend::Moduli*, std::vector<std::size_t>> open_runs;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (owner_of[i] != owner) continue;
      std::vector<std::size_t>& run = open_runs[&job.moduli(items[i])];
      run.push_back(items[i]);
      if (run.size() < length) continue;
      std::ranges::copy(run, order.data() + front.fetch_add(length));
      run.clear();
    }
    for (const auto& [moduli, run] : open_runs) {
      std::ranges::copy(run, order.data() + (back -= run.size()));
    }
  });
  return order;
}

}  // namespace residua::engine
