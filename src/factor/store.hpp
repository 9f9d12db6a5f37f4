// Where a run keeps its work: a locked checkpoint for each hard number, and one journal.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "factor/journal.hpp"
#include "factor/locks.hpp"
#include "factor/record.hpp"
#include "factor/stopwatch.hpp"

namespace residua::factoring {

// A write that fails gives a warning, and check_health() ends the run if writes keep failing.
// Trouble with one number's checkpoint throws Error(bad_checkpoint or checkpoint_in_use).
class Store {
 public:
  // `first` is the input's first number. It names the journal, and has the checkpoint that the
  // options name, if they name a file; that one is locked and checked at once.
  Store(const FactorOptions& options, const mpz_class& first);

  [[nodiscard]] Journal& journal() { return journal_; }
  void write_journal(bool sync);

  // Whether the options name this number's checkpoint.
  [[nodiscard]] bool is_named(const mpz_class& n) const { return !is_folder_ && n == first_; }
  // Locks and reads the number's checkpoint, if it has one.
  std::optional<Record> load(const mpz_class& n);
  // False if it could not be written.
  bool save(const Record& record);
  // Saves a number for the last time in this run, and unlocks it.
  void retire(const Record& record);

  // Throws Error(io) if a write has been failing for longer than the time between checkpoints.
  void check_health() const;
  // The results are safe, so the journal goes. If all are complete, so do their checkpoints.
  void clean_up(bool all_complete);

 private:
  struct Place {
    std::string path;
    std::uint64_t key;
  };
  struct Trouble {
    std::string cause;
    Stopwatch duration;
  };

  [[nodiscard]] Place place_of(const mpz_class& n) const;
  bool try_lock(std::uint64_t key);
  void lock(const Place& place);
  template <class Write>
  bool attempt(std::optional<Trouble>& trouble, Write write);

  const FactorOptions& options_;
  mpz_class first_;
  bool is_folder_;
  std::string prefix_;  // of every file's path
  Locks locks_;
  Journal journal_;
  std::unordered_set<std::uint64_t> held_;
  std::vector<std::string> completed_;
  std::optional<Trouble> checkpoint_trouble_;
  std::optional<Trouble> journal_trouble_;
};

}  // namespace residua::factoring
