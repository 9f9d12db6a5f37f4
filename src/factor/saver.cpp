#include "factor/saver.hpp"

#include <algorithm>

#include "residua/error.hpp"

namespace residua::factoring {

Saver::Saver(const FactorOptions& options, const mpz_class& first, Scheduler& scheduler,
             OnConflict on_conflict)
    : options_(options),
      scheduler_(scheduler),
      on_conflict_(std::move(on_conflict)),
      store_(options, first),
      quiet_seconds_(std::min(1.0, options.checkpoint_seconds)) {}

// The journal may be ahead of the checkpoint, if the disk was full.
void Saver::resume(Task& task) {
  if (task.record.composites.empty() && !task.record.has_part_from(FactorMethod::journal)) return;
  std::optional<Record> saved = store_.load(task.record.number);
  if (!saved) return;
  for (const Part& part : task.record.primes) saved->split(part.value, part.found);
  for (const Part& part : task.record.composites) saved->split(part.value, part.found);
  // Credit is claimed afresh by each run, so that a mistaken `done_digits` does not outlive it.
  for (Composite& part : saved->composites) part.credit = 0;
  saved->seconds += task.seconds;
  task.record = std::move(*saved);
  with_checkpoint_.insert(task.index);
}

void Saver::add_to_journal(const Task& task) {
  std::string line;
  Journal::format(task.record.summary(task.status), line);
  store_.journal().add(line);
}

void Saver::note_change(const Task& task) {
  if (task.has_new_factor) add_to_journal(task);
  has_partial_result_ = has_partial_result_ || task.has_new_factor;
  unsaved_.insert(task.index);
  const bool deserves_checkpoint =
      task.record.seconds >= quiet_seconds_ || store_.is_named(task.record.number);
  const bool is_first = deserves_checkpoint && with_checkpoint_.insert(task.index).second;
  if (is_first || (task.has_new_factor && with_checkpoint_.contains(task.index))) {
    urgent_.insert(task.index);
  }
}

void Saver::note_end(const Task& task) {
  const bool is_complete = task.status == FactorStatus::complete;
  const bool keeps_checkpoint = with_checkpoint_.erase(task.index) != 0 ||
                                (!is_complete && (task.record.seconds >= quiet_seconds_ ||
                                                  store_.is_named(task.record.number)));
  if (task.has_new_factor || !is_complete) add_to_journal(task);
  try {
    if (keeps_checkpoint) store_.retire(task.record);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::checkpoint_in_use) throw;  // else the other run will save it
  }
}

// False if it should be tried again.
bool Saver::save(std::uint64_t index) {
  const Task* task = scheduler_.find(index);
  if (task == nullptr) return true;
  if (!with_checkpoint_.contains(index)) {
    add_to_journal(*task);
    return true;
  }
  try {
    return store_.save(task->record);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::checkpoint_in_use) throw;
    scheduler_.abandon(index);
    on_conflict_(index, error.what());
    return true;
  }
}

// Rounds come twice in an interval, so a worker's snapshot is on disk within one and a half.
void Saver::flush(Haste haste) {
  const double now = age_.seconds();
  if (now < quiet_seconds_ && haste == Haste::none && !has_partial_result_) return;
  // The journal is opened before the first checkpoint, to reserve its room.
  if (store_.journal().has_unwritten() || !urgent_.empty()) store_.write_journal(false);
  for (const std::uint64_t index : std::exchange(urgent_, {})) {
    if (save(index)) unsaved_.erase(index);
  }
  if (now < next_round_ && haste != Haste::everything) return;
  std::erase_if(unsaved_, [&](std::uint64_t index) { return save(index); });
  if (store_.journal().has_unwritten() || store_.journal().is_on_disk()) store_.write_journal(true);
  next_round_ = age_.seconds() + options_.checkpoint_seconds / 2;
}

}  // namespace residua::factoring
