// Sorts a batch into groups that can share a launch, and decides where each runs.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "ec/job.hpp"
#include "engine/runtime.hpp"
#include "support/require.hpp"

namespace residua::ec {

// Items on one curve, whose messages are of like length.
struct Group {
  Curve curve;
  std::size_t longest = 0;
  std::size_t count = 0;
  std::vector<std::size_t> list = {};  // empty if the group is the whole batch

  [[nodiscard]] backend::ItemRun items() const {
    return list.empty() ? backend::ItemRun(0, count) : backend::ItemRun(list);
  }
};

// Each item's curve: one for all, or what a function says.
struct CurveSource {
  std::optional<Curve> shared;
  std::function<Curve(std::size_t)> of_item = {};
};

template <class Key>
CurveSource curves_of(Keys<Key> keys, std::size_t count) {
  if (keys.shared()) return {keys[0].curve()};
  require_equal_counts(count, "items", keys.all().size(), "keys");
  return {{}, [keys](std::size_t item) { return keys[item].curve(); }};
}

// An empty batch on one curve has one empty group. `messages` may be null.
std::vector<Group> group_items(ThreadPool& pool, std::size_t count, const CurveSource& curves,
                               const Items* messages);

enum class Operation : std::uint8_t { sign, verify, derive };

struct Ways {
  Operation operation;
  bool has_messages;  // and not digests
  std::function<std::unique_ptr<CurveJob>(Feed)> make_job;
  // Finishes an item with libcrypto, unless it returns Status::fault. Called only on the
  // curves that libcrypto has; empty if it lacks the options.
  std::function<Status(std::size_t)> by_library;
};

void run_group(engine::Runtime& runtime, const Group& group, const Ways& ways);

}  // namespace residua::ec
