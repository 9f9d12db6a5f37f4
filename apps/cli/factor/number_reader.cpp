#include "factor/number_reader.hpp"

#include <fmt/core.h>

#include <utility>

#include "expression/expression.hpp"
#include "io/report.hpp"
#include "io/syntax.hpp"

namespace residua::cli {
namespace {

constexpr BatchLimits kLimits{std::size_t{1} << 18, std::size_t{48} << 20};

// A spreadsheet writes the empty fields beside its one column.
std::string_view without_empty_fields(std::string_view line) {
  constexpr std::string_view kSeparators = ",; \t";
  line.remove_prefix(std::min(line.find_first_not_of(kSeparators), line.size()));
  return line.substr(0, line.find_last_not_of(kSeparators) + 1);
}

}  // namespace

NumberReader::NumberReader(const std::string& path, bool has_header)
    : reader_(path, "Give one number or expression a line"),
      has_header_(has_header),
      thread_([this] { read_ahead(); }) {}

NumberReader::~NumberReader() {
  reader_.cancel();
  {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

Numbers NumberReader::read(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (patience.count() > 0) {
    changed_.wait_for(lock, patience, [this] { return exhausted_ || !gathered_.texts.empty(); });
  }
  ended_ = exhausted_ && gathered_.texts.empty();
  if (ended_ && error_) std::rethrow_exception(std::exchange(error_, nullptr));
  gathered_bytes_ = 0;
  changed_.notify_all();
  return std::exchange(gathered_, {});
}

// It goes on through the pauses of a pipe, so that a caller who was busy finds a full batch.
void NumberReader::read_ahead() {
  const auto has_room = [this] {
    return cancelled_ ||
           (gathered_.texts.size() < kLimits.lines && gathered_bytes_ < kLimits.bytes);
  };
  std::exception_ptr error;
  try {
    for (Lines lines;;) {
      reader_.read(lines, kLimits);
      if (lines.size() == 0) break;
      std::unique_lock lock(mutex_);
      add_lines(lines);
      changed_.notify_all();
      changed_.wait(lock, has_room);
      if (cancelled_) return;
    }
    if (continued_from_) {
      refuse(fmt::format("{} ends in a backslash, so its last number is incomplete",
                         reader_.input().name()));
    }
  } catch (...) {
    error = std::current_exception();
  }
  const std::lock_guard lock(mutex_);
  error_ = error;
  exhausted_ = true;
  changed_.notify_all();
}

void NumberReader::add_lines(const Lines& lines) {
  std::uint64_t line_number = reader_.lines_read() - lines.size();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (++line_number == 1 && has_header_) continue;
    const std::string_view line = trimmed(lines[i]);
    if (line.ends_with('\\')) {
      if (!continued_from_) continued_from_ = line_number;
      continued_ += line.substr(0, line.size() - 1);
      if (continued_.size() > kMaxLineBytes) {
        refuse(fmt::format("{}, line {}: longer than the limit of {} MiB, with its continuations",
                           reader_.input().name(), *continued_from_, kMaxLineBytes >> 20));
      }
    } else if (continued_from_) {
      add(std::exchange(continued_, {}).append(line), *continued_from_);
      continued_from_.reset();
    } else {
      add(line, line_number);
    }
  }
}

void NumberReader::add(std::string_view text, std::uint64_t line) {
  text = without_empty_fields(text);
  gathered_bytes_ += text.size();
  gathered_.texts.emplace_back(text);
  gathered_.origins.push_back({line, expression::trim(text).empty()});
}

}  // namespace residua::cli
