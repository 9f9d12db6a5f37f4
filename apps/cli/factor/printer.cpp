#include "factor/printer.hpp"

#include <fmt/core.h>

#include <utility>

#include "factor/text.hpp"
#include "io/report.hpp"

namespace residua::cli {
namespace {

constexpr std::size_t kMinResultsForThread = 1024;
constexpr std::size_t kWriteBytes = std::size_t{1} << 18;

}  // namespace

// Results are few and slow, so progress shows on their terminal too.
FactorPrinter::FactorPrinter(Output& output, std::optional<bool> progress, bool json,
                             const char* unit)
    : output_(output), progress_(progress, false, "number"), json_(json), unit_(unit) {}

void FactorPrinter::expect(const std::vector<Origin>& origins) {
  origins_.insert(origins_.end(), origins.begin(), origins.end());
}

void FactorPrinter::write(std::vector<Factorization> results) {
  const bool is_writing =
      writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
  if (results.empty() && is_writing) return;
  static_cast<void>(flush());
  if (results.empty()) return;

  const auto end = origins_.begin() + std::ssize(results);
  std::vector<Origin> origins(origins_.begin(), end);
  origins_.erase(origins_.begin(), end);
  written_ += results.size();
  if (output_.is_terminal()) progress_.erase();
  const bool on_thread = results.size() >= kMinResultsForThread && !output_.is_terminal();
  writing_ = std::async(on_thread ? std::launch::async : std::launch::deferred,
                        [this, rows = std::move(results), origins = std::move(origins)]() mutable {
                          return print(std::exchange(rows, {}), origins);  // and free them there
                        });
  if (!on_thread) static_cast<void>(flush());
}

bool FactorPrinter::flush() {
  if (writing_.valid()) {
    const std::string diagnostics = writing_.get();
    progress_.interject(diagnostics);
    all_complete_ = all_complete_ && diagnostics.empty();
  }
  return all_complete_;
}

std::string FactorPrinter::print(const std::vector<Factorization>& results,
                                 const std::vector<Origin>& origins) const {
  std::string text;
  std::string diagnostics;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!origins[i].is_blank) {
      (json_ ? append_json : append_plain)(results[i], text);
      if (results[i].status != FactorStatus::complete) {
        diagnostics += diagnostic(
            fmt::format("{} {}: {}", unit_, origins[i].position, shortfall_text(results[i])));
      }
    }
    text += '\n';
    if (text.size() >= kWriteBytes || i + 1 == results.size()) {
      output_.write(text);
      text.clear();
    }
  }
  return diagnostics;
}

std::string FactorPrinter::name_of(std::uint64_t index) const {
  return fmt::format("{} {}", unit_, origins_[index - written_].position);
}

void FactorPrinter::show_factors(std::uint64_t index, const Factorization& so_far) {
  const char* state = so_far.status == FactorStatus::complete ? "is done" : "so far";
  say(fmt::format("{} {}: {}", name_of(index), state, factors_text(so_far, true)));
}

void FactorPrinter::show_progress(const Factorizer& factorizer) {
  if (!progress_.is_due()) return;
  const std::optional<FactorProgress> hard = factorizer.progress();
  if (!hard) return progress_.update(written_, 0);
  const bool is_alone = written_ == 0 && origins_.size() == 1;
  progress_.show((is_alone ? "" : name_of(hard->index) + ": ") + progress_text(*hard));
}

void FactorPrinter::say(std::string_view message) { progress_.interject(diagnostic(message)); }

}  // namespace residua::cli
