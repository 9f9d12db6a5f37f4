// The first steps for a list: evaluates its numbers, factors the small ones in batches, and gives
// the others the quick methods. Each step is spread over the engine's threads.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "factor/journal.hpp"
#include "factor/task.hpp"

namespace residua::factoring {

// Results by index, from the first that has not been taken.
class Sheet {
 public:
  [[nodiscard]] std::uint64_t first() const { return first_; }
  [[nodiscard]] std::uint64_t end() const { return first_ + rows_.size(); }
  Factorization& operator[](std::uint64_t index) { return rows_[index - first_]; }

  // Until it is evaluated, a row's `number` is the text.
  void add(std::string_view text) { rows_.emplace_back().number = text; }
  Factorization take_first() {
    Factorization row = std::move(rows_.front());
    rows_.pop_front();
    ++first_;
    return row;
  }

 private:
  std::uint64_t first_ = 0;
  std::deque<Factorization> rows_;
};

class Intake {
 public:
  // What a step did. Rows that it finished, or that failed, are in the sheet.
  struct Yield {
    std::vector<std::uint64_t> news =
        {};  // rows that are finished, or in the crowd with a new factor
    std::vector<std::string> journal_lines = {};  // for those rows, and for the crowd
    std::vector<Task> tasks = {};                 // perhaps with no composite left
  };

  Intake(const Engine& engine, const FactorOptions& options, Sheet& sheet);

  [[nodiscard]] std::uint64_t unevaluated() const { return sheet_.end() - next_; }
  // Evaluates the next batch of rows. Returns its first valid number, or null.
  const mpz_class* evaluate();
  // Factors that batch's small numbers, if they are many. The others, and those in the journal,
  // which may be null, are left for prepare().
  Yield factor_batch(const Journal* journal);

  // Tasks with only small composites left form a crowd, which goes on as a batch while it is large.
  [[nodiscard]] bool has_crowd() const { return !crowd_.empty(); }
  Yield factor_crowd(const Journal* journal);

  // About how long the shortest number that awaits prepare() will take, which cannot be cut short.
  [[nodiscard]] std::optional<double> next_preparation() const;
  // Takes that number and others, to a fraction of a second's worth.
  Yield prepare(const Journal* journal);

 private:
  std::vector<std::uint64_t> select_small(const Journal* journal);
  // `spent` is each number's time so far, and `count` how many share what follows.
  [[nodiscard]] std::function<bool()> stop_for(double spent, std::size_t count) const;
  void join_crowd(Yield& yield);

  const Engine& engine_;
  const FactorOptions& options_;
  Sheet& sheet_;
  std::uint64_t next_ = 0;  // the first row after the batch
  std::size_t batch_size_;
  std::vector<mpz_class> batch_;
  std::vector<Task> crowd_;
  std::multimap<std::size_t, std::pair<std::uint64_t, mpz_class>> unprepared_;  // by bits
};

}  // namespace residua::factoring
