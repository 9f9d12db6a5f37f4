// Writes results in order, and on standard error what cannot wait for its turn.
#pragma once

#include <deque>
#include <future>
#include <string>
#include <vector>

#include "factor/number_reader.hpp"
#include "io/output.hpp"
#include "pipeline/progress.hpp"
#include "residua/factor.hpp"

namespace residua::cli {

class FactorPrinter {
 public:
  // `unit` is "line" or "argument".
  FactorPrinter(Output& output, std::optional<bool> progress, bool json, const char* unit);

  // Says where the next numbers came from.
  void expect(const std::vector<Origin>& origins);
  // Writes many results on another thread, and a few at once. Throws as Output::write() does.
  void write(std::vector<Factorization> results);
  // Waits for the writing. False if some number failed or is not fully factored.
  [[nodiscard]] bool flush();

  void show_factors(std::uint64_t index, const Factorization& so_far);
  void show_progress(const Factorizer& factorizer);
  void show_totals() { progress_.finish(written_); }
  void say(std::string_view message);

 private:
  [[nodiscard]] std::string name_of(std::uint64_t index) const;
  // Returns the diagnostics.
  [[nodiscard]] std::string print(const std::vector<Factorization>& results,
                                  const std::vector<Origin>& origins) const;

  Output& output_;
  Progress progress_;
  bool json_;
  const char* unit_;
  std::uint64_t written_ = 0;
  std::deque<Origin> origins_;  // from index `written_` on
  bool all_complete_ = true;
  std::future<std::string> writing_;
};

}  // namespace residua::cli
