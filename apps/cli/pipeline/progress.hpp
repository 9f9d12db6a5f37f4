// A count of finished items, or another line of status, on standard error.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace residua::cli {

// On a terminal it redraws one line; elsewhere it adds a line a second. One thread at a time.
class Progress {
 public:
  // `requested` is --progress or --no-progress. With neither, progress shows on a terminal that
  // the results do not go to.
  Progress(std::optional<bool> requested, bool results_on_terminal, const char* unit);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  // `fraction` is 0 when the total is unknown.
  void update(std::uint64_t done, double fraction);
  // Whether update() would show anything now. If so, show() can put other text in its place.
  [[nodiscard]] bool is_due() const;
  void show(std::string text);
  // Prints the totals, if progress was requested or has been shown.
  void finish(std::uint64_t done);
  // Writes diagnostics without garbling the line.
  void interject(std::string_view text);
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  const char* unit_;
  bool enabled_;
  bool redraws_;
  bool wants_totals_;
  bool line_visible_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

}  // namespace residua::cli
