// `residua ecm`: reads numbers or a save file, and starts a hunt for each number.

#include <fmt/core.h>

#include <utility>

#include "commands/commands.hpp"
#include "gmp_ecm/driver.hpp"
#include "gmp_ecm/interrupt.hpp"
#include "gmp_ecm/save_line.hpp"
#include "io/line_reader.hpp"
#include "io/syntax.hpp"
#include "options/common.hpp"

namespace residua::cli {
namespace gmp_ecm {
namespace {

constexpr int kInterruptedStatus = 143;  // as GMP-ECM's
// Enough saved curves to fill a GPU.
constexpr BatchLimits kLinesAtOnce{.lines = std::size_t{1} << 18, .bytes = std::size_t{128} << 20};

bool is_empty_or_comment(std::string_view line) {
  line = trimmed(line);
  return line.empty() || line.starts_with('#') || line.starts_with("//");
}

bool can_share_batch(const libecm::Attempt& a, const libecm::Attempt& b) {
  return a.method == b.method && a.family == b.family && a.b1_done == b.b1_done;
}

Engine make_engine(const Options& options) {
  try {
    return Engine(options.engine);
  } catch (const Error& error) {
    if (!options.gpu || error.code() != ErrorCode::no_device) throw;
    refuse(fmt::format("{}. With --device cpu, -gpu's batches run on the CPU", error.what()));
  }
}

class EcmCommand {
 public:
  explicit EcmCommand(const Options& options)
      : options_(options),
        engine_(make_engine(options)),
        reader_(options.input, "Give one number or residue a line, as text"),
        session_{options, Transcript(options), std::nullopt},
        driver_(options, engine_) {
    // Refuses a checkpoint that cannot be written, or would replace a file that the run needs.
    const auto check_checkpoint = [&] {
      if (!options.checkpoint.empty()) Output(options.checkpoint, {options.input, options.save});
    };
    check_checkpoint();
    if (options.save.empty()) return;
    session_.save_file.emplace(options.save, options.append, options.input);
    check_checkpoint();
  }

  int run() {
    session_.transcript.flush();
    Lines lines;
    while (!interrupted()) {
      try {
        reader_.read(lines, kLinesAtOnce);
      } catch (const Error& error) {
        session_.complain(error.what());
        break;
      }
      if (lines.size() == 0) break;
      for (std::size_t i = 0; i < lines.size() && !interrupted(); ++i) take_line(lines[i]);
      run_saved_curves();
    }
    if (!continued_.empty() && !interrupted()) take_line("");
    end_hunt();
    if (session_.save_file) session_.save_file->sync();
    warn_of_faults(engine_);
    return interrupted() ? kInterruptedStatus : session_.status;
  }

 private:
  // A bad line or curve spoils no other. A failed write ends the run.
  template <class Body>
  void survive(const Body& body) {
    try {
      body();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::invalid_argument) throw;
      session_.transcript.end_batch();
      session_.complain(
          fmt::format("{}, line {}: {}", reader_.input().name(), line_number_, error.what()));
    }
  }

  void take_line(std::string_view line) {
    ++line_number_;
    if (continued_.empty() && is_empty_or_comment(line)) return;
    if (options_.resume) {
      survive([&] { take_residue(parse_save_line(line, options_.attempt.b1_done)); });
      return;
    }
    if (continued_.size() <= kMaxLineBytes) continued_ += line;
    if (line.ends_with('\\')) {
      if (continued_.ends_with('\\')) continued_.pop_back();
      return;
    }
    survive([&] {
      const std::string text = std::exchange(continued_, {});
      if (text.size() > kMaxLineBytes) refuse("the number is longer than the limit of 16 MiB");
      Hunt& hunt = hunt_.emplace(session_, parse_number(text));
      driver_.run_fresh(hunt);
    });
    end_hunt();
  }

  void take_residue(Residue residue) {
    if (!hunt_ || residue.number.value != saved_number_) {
      end_hunt();
      saved_number_ = residue.number.value;
      hunt_.emplace(session_, std::move(residue.number));
    }
    libecm::Attempt& attempt = residue.curve.attempt;
    attempt.b1 = options_.attempt.b1;
    attempt.b2 = options_.attempt.b2;
    attempt.b2_min = options_.attempt.b2_min;
    if (!saved_.empty() && !can_share_batch(saved_.back().attempt, attempt)) run_saved_curves();
    attempt.x = hunt_->divide(attempt.x.value_or(0), residue.z);
    if (attempt.x) saved_.push_back(std::move(residue.curve));
  }

  void run_saved_curves() {
    survive([&] {
      if (hunt_) driver_.run_saved(*hunt_, std::exchange(saved_, {}));
    });
  }

  void end_hunt() {
    run_saved_curves();
    if (hunt_) hunt_->finish();
    hunt_.reset();
  }

  const Options& options_;
  Engine engine_;
  LineReader reader_;
  Session session_;
  Driver driver_;

  std::uint64_t line_number_ = 0;
  std::string continued_;  // lines that ended in a backslash
  std::optional<Hunt> hunt_;
  mpz_class saved_number_;  // the hunt's number, as the save file has it
  Curves saved_;            // read, and not yet run
};

}  // namespace
}  // namespace gmp_ecm

int run_ecm(std::span<const char* const> words) {
  const std::optional<gmp_ecm::Options> options = gmp_ecm::parse_options(words);
  return options ? gmp_ecm::EcmCommand(*options).run() : 0;
}

}  // namespace residua::cli
