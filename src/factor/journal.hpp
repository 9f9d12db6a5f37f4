// The factors that a run has found, as a text file that only grows: a line is a number, some of
// its divisors and perhaps a t-level. It serves numbers that take too little time for a checkpoint
// each, and outlasts a full disk.
#pragma once

#include <gmpxx.h>

#include <atomic>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "factor/file.hpp"
#include "residua/factor.hpp"

namespace residua::factoring {

class Journal {
 public:
  // Reads what earlier runs left. Throws Error if the file is not a journal.
  explicit Journal(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool is_on_disk() const { return is_on_disk_; }
  // What earlier runs noted for a number. Any thread may ask.
  struct History {
    std::vector<mpz_class> divisors;  // a crash may have cut one short, so that it is none
    double level = 0;
  };
  [[nodiscard]] std::optional<History> history(const mpz_class& n) const;

  // False if some of it was never asked for, and so belongs to a longer input.
  [[nodiscard]] bool is_history_used() const;

  // Appends a number's line to `lines`, if there is anything to note.
  static void format(const Factorization& result, std::string& lines);
  void add(std::string_view lines) { unwritten_ += lines; }
  [[nodiscard]] bool has_unwritten() const { return !unwritten_.empty(); }
  void drop_unwritten() { unwritten_.clear(); }
  // Makes the file if need be, and reserves room for more lines. Throws Error(io).
  void write();
  // Waits for what was written to reach the disk.
  void sync();

 private:
  struct Line {
    explicit Line(std::string_view text) : words(text) {}
    std::string_view words;  // after the number
    mutable std::atomic<bool> is_used = false;
  };

  std::string path_;
  std::string old_text_;
  std::unordered_multimap<std::string_view, Line> history_;  // views of old_text_
  std::string unwritten_;
  Descriptor file_;
  bool is_on_disk_ = false;
};

}  // namespace residua::factoring
