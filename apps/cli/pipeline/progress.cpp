#include "pipeline/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <string>

#include "io/report.hpp"

namespace residua::cli {
namespace {

using namespace std::chrono_literals;

std::string summary(std::uint64_t done, const char* unit, std::chrono::duration<double> elapsed) {
  const double rate = static_cast<double>(done) / std::max(elapsed.count(), 1e-6);
  return fmt::format("{} {}{} in {:.1f} s, {}/s", with_commas(done), unit, done == 1 ? "" : "s",
                     elapsed.count(), with_commas(static_cast<std::uint64_t>(rate)));
}

}  // namespace

Progress::Progress(std::optional<bool> requested, bool results_on_terminal, const char* unit)
    : unit_(unit),
      enabled_(requested.value_or(isatty(STDERR_FILENO) != 0 && !results_on_terminal)),
      redraws_(isatty(STDERR_FILENO) != 0 && !results_on_terminal),
      wants_totals_(requested.value_or(false)) {}

void Progress::update(std::uint64_t done, double fraction) {
  if (!is_due()) return;
  wants_totals_ = true;
  std::string text = summary(done, unit_, Clock::now() - start_);
  if (fraction > 0) text += fmt::format(", {}%", static_cast<int>(100 * std::min(fraction, 1.0)));
  show(std::move(text));
}

bool Progress::is_due() const {
  return enabled_ && Clock::now() - last_shown_ >= (redraws_ ? 250ms : 1000ms);
}

void Progress::show(std::string text) {
  last_shown_ = Clock::now();
  // A line that wraps cannot be erased.
  if (winsize window{}; redraws_ && ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0) {
    if (window.ws_col > 1 && text.size() >= window.ws_col) text.resize(window.ws_col - 1U);
  }
  interject(redraws_ ? text : text + '\n');
  line_visible_ = redraws_;
}

void Progress::finish(std::uint64_t done) {
  if (wants_totals_) interject(summary(done, unit_, Clock::now() - start_) + '\n');
}

void Progress::interject(std::string_view text) {
  if (text.empty()) return;
  erase();
  write_stderr(text);
}

void Progress::erase() {
  if (line_visible_) write_stderr("\r\x1b[K");
  line_visible_ = false;
}

}  // namespace residua::cli
