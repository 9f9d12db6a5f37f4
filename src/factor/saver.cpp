#include "factor/saver.hpp"

#include "residua/error.hpp"

namespace residua::factoring {
namespace {

// A number that has had less time than this is quicker to redo than to save.
constexpr double kMinSavedSeconds = 0.05;

}  // namespace

Saver::Saver(const FactorOptions& options, const mpz_class& first, Scheduler& scheduler,
             OnConflict on_conflict)
    : options_(options),
      scheduler_(scheduler),
      on_conflict_(std::move(on_conflict)),
      store_(options, first) {}

// The journal may be ahead of the checkpoint, if the disk was full.
void Saver::resume(Task& task) {
  if (task.record.composites.empty() && !task.record.has_part_from(FactorMethod::journal)) return;
  std::optional<Record> saved = store_.load(task.record.number);
  if (!saved) return;
  for (const Part& part : task.record.primes) saved->split(part.value, part.found);
  for (const Part& part : task.record.composites) saved->split(part.value, part.found);
  saved->seconds += task.seconds;
  task.record = std::move(*saved);
}

void Saver::note_factors(const Task& task) {
  if (!task.has_new_factor) return;
  std::string line;
  Journal::format(task.record.summary(task.status), line);
  store_.journal().add(line);
}

void Saver::note_change(const Task& task) {
  note_factors(task);
  if (task.record.seconds < kMinSavedSeconds) return;
  unsaved_.insert(task.index);
  if (task.has_new_factor && task.record.seconds >= kQuietSeconds) urgent_.insert(task.index);
}

void Saver::note_end(const Task& task) {
  note_factors(task);
  try {
    store_.retire(task.record);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::checkpoint_in_use) throw;  // else the other run will save it
  }
}

// False if it should be tried again.
bool Saver::save(std::uint64_t index) {
  const Task* task = scheduler_.find(index);
  try {
    return task == nullptr || store_.save(task->record);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::checkpoint_in_use) throw;
    scheduler_.abandon(index);
    on_conflict_(index, error.what());
    return true;
  }
}

// Rounds come twice in an interval, so a worker's snapshot is on disk within one and a half.
void Saver::flush(bool everything) {
  const double now = age_.seconds();
  if (now < kQuietSeconds && !everything) return;
  const bool is_round = everything || now >= next_round_;
  // The journal is opened along with the first checkpoint, to reserve its room.
  if (store_.journal().has_unwritten() || (is_round && !unsaved_.empty())) {
    store_.write_journal(is_round);
  }
  for (const std::uint64_t index : std::exchange(urgent_, {})) {
    if (save(index)) unsaved_.erase(index);
  }
  if (!is_round) return;
  std::erase_if(unsaved_, [&](std::uint64_t index) { return save(index); });
  next_round_ = age_.seconds() + options_.checkpoint_seconds / 2;
}

}  // namespace residua::factoring
