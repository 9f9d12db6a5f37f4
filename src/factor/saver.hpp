// When work is saved: a factor at once, and the rest at intervals. A run that ends within a second
// writes nothing.
#pragma once

#include <functional>
#include <set>

#include "factor/scheduler.hpp"
#include "factor/store.hpp"

namespace residua::factoring {

inline constexpr double kQuietSeconds = 1;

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
  // Writes what is due, or everything.
  void flush(bool everything);

 private:
  void note_factors(const Task& task);
  bool save(std::uint64_t index);

  const FactorOptions& options_;
  Scheduler& scheduler_;
  OnConflict on_conflict_;
  Store store_;
  Stopwatch age_;
  double next_round_ = kQuietSeconds;
  std::set<std::uint64_t> unsaved_;
  std::set<std::uint64_t> urgent_;  // with new factors
};

}  // namespace residua::factoring
