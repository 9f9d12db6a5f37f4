// When work is saved: a factor at once, and the rest at intervals. A number gets a checkpoint
// once it has had a second, and until then a line in the journal. A run that is over at once writes
// nothing.
#pragma once

#include <functional>
#include <set>

#include "factor/scheduler.hpp"
#include "factor/store.hpp"

namespace residua::factoring {

class Saver {
 public:
  // Told of a task that has been abandoned, as another run holds its checkpoint.
  using OnConflict = std::function<void(std::uint64_t index, const char* message)>;

  // Throws Error as Store's constructor does.
  Saver(const FactorOptions& options, const mpz_class& first, Scheduler& scheduler,
        OnConflict on_conflict);

  [[nodiscard]] Store& store() { return store_; }

  // Adds what a new task's checkpoint holds. Throws Error if that is locked or cannot be read.
  void resume(Task& task);
  void note_change(const Task& task);
  void note_end(const Task& task);
  // Writes what is due, and what cannot wait.
  enum class Haste : std::uint8_t { none, factors, everything };
  void flush(Haste haste);

 private:
  void add_to_journal(const Task& task);
  bool save(std::uint64_t index);

  const FactorOptions& options_;
  Scheduler& scheduler_;
  OnConflict on_conflict_;
  Store store_;
  Stopwatch age_;
  double quiet_seconds_;
  double next_round_ = 0;
  bool has_partial_result_ = false;  // a factor that the output will not show for a while
  // Tasks, by index.
  std::set<std::uint64_t> with_checkpoint_;
  std::set<std::uint64_t> unsaved_;
  std::set<std::uint64_t> urgent_;
};

}  // namespace residua::factoring
