// Each lane is a thread that takes a batch through every stage. Lanes take turns to read, and
// write in the order in which they read.
#include "pipeline/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "pipeline/progress.hpp"
#include "pipeline/source.hpp"
#include "support/thread_pool.hpp"

namespace residua::cli {
namespace {

// Two calls keep a GPU busy between batches; meanwhile one lane writes and one prints or reads.
constexpr unsigned kCallsInFlight = 2;
constexpr unsigned kLanes = kCallsInFlight + 2;
// Enough to parse and print at the speed of a file; the engine needs the other cores.
constexpr unsigned kMaxTextThreads = 6;

constexpr std::size_t kMaxBatchLines = std::size_t{1} << 19;
constexpr std::size_t kMaxBatchBytes = std::size_t{48} << 20;
constexpr std::size_t kMinLinesPerThread = 16;
constexpr double kMaxGrowth = 8;
// Short enough for steady output and progress, long enough to hide a call's fixed costs.
constexpr std::chrono::duration<double> kCallTime{0.25};
// What a thread parses or prints at a time.
constexpr std::size_t kPieceLines = 2048;
constexpr std::size_t kCostlyPieceLines = 256;

struct Piece {
  Buffer results;
  std::string diagnostics;
};

struct Lane {
  std::unique_ptr<Job> job;
  Batch batch;
  std::uint64_t turn = 0;
  std::uint64_t lines_read = 0;
  double fraction_read = 0;
  std::vector<const char*> failures;
  std::vector<Piece> pieces;
};

class Pipeline {
 public:
  Pipeline(const Plan& plan, Source& source, Output& output, Progress& progress)
      : plan_(plan),
        source_(source),
        output_(output),
        progress_(progress),
        text_threads_(plan.costly_text ? plan.threads : std::min(plan.threads, kMaxTextThreads)),
        piece_lines_(plan.costly_text ? kCostlyPieceLines : kPieceLines),
        max_lines_(std::clamp<std::size_t>(kMaxBatchBytes / plan.result_bytes, 1, kMaxBatchLines)),
        min_lines_(std::min(kMinLinesPerThread * plan.threads, max_lines_)),
        batch_lines_(min_lines_) {}

  ExitStatus run() {
    {
      std::vector<std::jthread> others(plan_.threads > 1 ? kLanes - 1 : 0);
      for (std::jthread& other : others) other = std::jthread([this] { run_lane(); });
      run_lane();
    }
    if (fatal_error_) std::rethrow_exception(fatal_error_);
    if (input_error_) std::rethrow_exception(input_error_);
    if (plan_.summarize) write_summary();
    return any_failed_ ? ExitStatus::item_failed : ExitStatus::done;
  }

 private:
  void run_lane() noexcept {
    try {
      Lane lane;
      lane.job = plan_.make_job();
      while (read(lane)) {
        parse(lane);
        if (!wait_until([&] { return lane.turn < computed_ + kCallsInFlight; })) return;
        compute(lane);
        advance(computed_);
        print(lane);
        if (!wait_until([&] { return lane.turn == written_; })) return;
        write(lane);
        advance(written_);
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!fatal_error_) fatal_error_ = std::current_exception();
      source_.cancel();
      changed_.notify_all();
    }
  }

  // False at the end. An error in the input lets the batches before it finish.
  bool read(Lane& lane) {
    const std::lock_guard lock(input_mutex_);
    if (input_ended_) return false;
    try {
      source_.read(lane.batch, {batch_lines_, kMaxBatchBytes});
    } catch (const Error&) {
      input_error_ = std::current_exception();
    }
    lane.turn = batches_read_++;
    lane.lines_read = source_.lines_read();
    lane.fraction_read = source_.fraction_read();
    input_ended_ = input_error_ || lane.batch.size() == 0;
    return !input_ended_;
  }

  void parse(Lane& lane) {
    lane.failures.resize(lane.batch.size());
    lane.job->begin(lane.batch);
    text_threads_.for_each(lane.batch.size(), piece_lines_, [&](std::size_t first, std::size_t n) {
      for (std::size_t i = first; i < first + n; ++i) {
        lane.failures[i] = lane.job->parse(lane.batch, i);
      }
    });
  }

  // Also sizes later batches by this one's speed.
  void compute(Lane& lane) {
    const auto start = std::chrono::steady_clock::now();
    lane.job->compute(lane.batch);
    const double growth = kCallTime / (std::chrono::steady_clock::now() - start);
    const double lines = static_cast<double>(lane.batch.size()) * std::min(growth, kMaxGrowth);
    batch_lines_ = std::clamp(static_cast<std::size_t>(lines), min_lines_, max_lines_);
  }

  void print(Lane& lane) {
    lane.pieces.resize((lane.batch.size() + piece_lines_ - 1) / piece_lines_);
    text_threads_.for_each(lane.batch.size(), piece_lines_, [&](std::size_t first, std::size_t n) {
      print_piece(lane, first, n, lane.pieces[first / piece_lines_]);
    });
  }

  void print_piece(const Lane& lane, std::size_t first, std::size_t count, Piece& piece) const {
    // Room that a few long lines once needed is not kept in every piece.
    if (piece.results.capacity() > 4 * piece.results.size()) piece.results = {};
    piece.results.clear();
    piece.diagnostics.clear();
    for (std::size_t i = first; i < first + count; ++i) {
      const char* failure = lane.failures[i];
      if (failure == nullptr) failure = lane.job->print(i, piece.results);
      if (failure != nullptr) {
        piece.diagnostics +=
            diagnostic(fmt::format("line {}: {}", lane.batch.inputs[0].number(i), failure));
      }
      if (plan_.summarize) continue;
      if (failure != nullptr) piece.results.append(plan_.failed_line);
      *piece.results.extend(1) = '\n';
    }
  }

  void write(const Lane& lane) {
    for (const Piece& piece : lane.pieces) {
      output_.write(piece.results.view());
      progress_.interject(piece.diagnostics);
      any_failed_ = any_failed_ || !piece.diagnostics.empty();
    }
    progress_.update(lane.lines_read, lane.fraction_read);
  }

  void write_summary() {
    Buffer line;
    if (any_failed_) {
      line.append(plan_.failed_line);
    } else {
      plan_.summarize(line);
    }
    line.append("\n");
    progress_.erase();
    output_.write(line.view());
  }

  // False if the run has failed.
  template <class Condition>
  bool wait_until(Condition condition) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return fatal_error_ || condition(); });
    return !fatal_error_;
  }

  void advance(std::uint64_t& counter) {
    const std::lock_guard lock(mutex_);
    ++counter;
    changed_.notify_all();
  }

  const Plan& plan_;
  Source& source_;
  Output& output_;
  Progress& progress_;
  ThreadPool text_threads_;
  std::size_t piece_lines_;
  std::size_t max_lines_;
  std::size_t min_lines_;
  std::atomic<std::size_t> batch_lines_;
  bool any_failed_ = false;  // belongs to the lane whose turn it is to write

  std::mutex input_mutex_;  // guards the source and the next three
  std::uint64_t batches_read_ = 0;
  bool input_ended_ = false;
  std::exception_ptr input_error_;

  std::mutex mutex_;  // guards the rest
  std::condition_variable changed_;
  std::uint64_t computed_ = 0;
  std::uint64_t written_ = 0;
  std::exception_ptr fatal_error_;
};

}  // namespace

ExitStatus run_pipeline(const Streams& streams, const Plan& plan) {
  if (streams.files.size() > 1) {
    refuse(fmt::format("{} files were named, but lines are read from one", streams.files.size()));
  }
  const std::string input = streams.files.empty() ? kStandardStream : streams.files[0];
  const std::unique_ptr<Source> source = open_source(input, plan);

  std::vector<std::string> keep = plan.keep;
  if (!plan.generated_items) keep.push_back(input);
  for (const PairedInput& paired : plan.paired_inputs) keep.push_back(paired.path);
  Output output(streams.output.value_or(kStandardStream), keep, plan.secrecy);

  Progress progress(streams.progress, output.is_terminal(), "line");
  const ExitStatus status = Pipeline(plan, *source, output, progress).run();
  output.commit();
  progress.finish(source->lines_read());
  return status;
}

}  // namespace residua::cli
