#include "io/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "io/report.hpp"
#include "io/syntax.hpp"

namespace residua::cli {
namespace {

using namespace std::literals;
using Clock = std::chrono::steady_clock;
constexpr std::size_t kNone = std::string_view::npos;

// Small enough to be split and checked while it is in the cache.
constexpr std::size_t kFetchBytes = std::size_t{128} << 10;
// A batch closes when its writer pauses this long, or has been writing for kMaxGatherTime.
constexpr auto kPause = 1ms;
constexpr auto kMaxGatherTime = 100ms;
constexpr auto kCancelCheckInterval = 100ms;
// An unfinished line may yet lose a byte-order mark and a CR.
constexpr std::size_t kMaxUnfinishedBytes = kMaxLineBytes + kByteOrderMark.size() + 1;

// Null if the first bytes of a file do not tell.
const char* kind_of_file(std::string_view start) {
  static constexpr std::array<std::pair<std::string_view, const char*>, 9> kMagic{{
      {"\xFF\xFE\0\0"sv, "UTF-32"},
      {"\0\0\xFE\xFF"sv, "UTF-32"},
      {"\xFF\xFE", "UTF-16"},
      {"\xFE\xFF", "UTF-16"},
      {"PK\x03\x04", "a zip archive"},
      {"\x1F\x8B", "a gzip archive"},
      {"\x28\xB5\x2F\xFD", "a zstd archive"},
      {"\xFD\x37zXZ", "an xz archive"},
      {"BZh", "a bzip2 archive"},
  }};
  for (const auto& [magic, kind] : kMagic) {
    if (start.starts_with(magic)) return kind;
  }
  return nullptr;
}

std::string_view without_final_cr(std::string_view line) {
  return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
}

}  // namespace

LineReader::LineReader(const std::string& path, std::string advice)
    : input_(path), advice_(std::move(advice)) {}

void LineReader::read(Lines& lines, BatchLimits limits) {
  Buffer& text = lines.text_;
  lines.extents_.clear();
  text.clear();
  text.append(pending_.view());

  Cursor cursor;
  Clock::time_point deadline;
  bool valid = true;
  while (true) {
    if (lines.size() == 0) deadline = Clock::now() + kMaxGatherTime;
    valid = split(lines, cursor, limits.lines);
    if (!valid || ended_ || lines.size() == limits.lines) break;
    const bool more = lines.size() == 0 ? wait_for_input()
                                        : text.size() < limits.bytes && Clock::now() < deadline &&
                                              input_.ready(kPause);
    if (!more) break;
    fetch(text);
  }
  // The lines before a bad one are answered first.
  if (!valid && lines.size() == 0) refuse_line(text.view().substr(cursor.line_start));

  pending_.clear();
  pending_.append(text.view().substr(cursor.line_start));
  lines_read_ += lines.size();
}

void LineReader::unread(Lines& lines, std::size_t keep) {
  if (keep >= lines.size()) return;
  // The batch's text still ends with what read() left pending.
  pending_.clear();
  pending_.append(lines.text_.view().substr(lines.extents_[keep].start));
  lines_read_ -= lines.size() - keep;
  lines.extents_.resize(keep);
}

// Adds the whole lines after the cursor. False if it stopped at one that breaks the rules.
bool LineReader::split(Lines& lines, Cursor& cursor, std::size_t max_lines) const {
  const std::string_view text = lines.text_.view();
  if (lines_read_ == 0 && cursor.line_start == 0 && text.starts_with(kByteOrderMark)) {
    cursor.line_start = kByteOrderMark.size();
  }
  const std::size_t last_newline = text.substr(cursor.searched).rfind('\n');
  std::size_t end = last_newline == kNone ? cursor.line_start : cursor.searched + last_newline + 1;
  if (ended_) end = text.size();
  cursor.searched = text.size();

  // Two scans of the whole block spare nearly all input a scan of each line.
  const std::string_view block = text.substr(cursor.line_start, end - cursor.line_start);
  const bool all_text = is_text(block);
  const bool any_cr = block.find('\r') != kNone;

  while (cursor.line_start < end && lines.size() < max_lines) {
    const std::size_t line_end = std::min(text.find('\n', cursor.line_start), end);
    const auto line =
        without_final_cr(text.substr(cursor.line_start, line_end - cursor.line_start));
    if (line.size() > kMaxLineBytes || (any_cr && line.find('\r') != kNone) ||
        (!all_text && !is_text(line))) {
      return false;
    }
    lines.extents_.push_back(
        {static_cast<std::uint32_t>(cursor.line_start), static_cast<std::uint32_t>(line.size())});
    cursor.line_start = std::min(line_end + 1, end);
  }
  return text.size() - end <= kMaxUnfinishedBytes;
}

bool LineReader::wait_for_input() const {
  while (!cancelled_) {
    if (input_.ready(kCancelCheckInterval)) return true;
  }
  return false;
}

void LineReader::fetch(Buffer& text) {
  const std::size_t old_size = text.size();
  const std::size_t count = input_.read({text.extend(kFetchBytes), kFetchBytes});
  text.truncate(old_size + count);
  bytes_fetched_ += count;
  ended_ = count == 0;
}

void LineReader::refuse_line(std::string_view rest) const {
  const std::string_view line = without_final_cr(rest.substr(0, rest.find('\n')));
  const char* kind = lines_read_ == 0 ? kind_of_file(rest) : nullptr;
  std::string cause;
  if (kind != nullptr) {
    cause = fmt::format("this is {}, not UTF-8 text", kind);
  } else if (line.find('\0') != kNone) {
    cause = "a NUL byte: this is binary data or UTF-16, not UTF-8 text";
  } else if (line.size() <= kMaxLineBytes && !is_text(line)) {
    cause = "not UTF-8 text: it is binary data or in another encoding, such as Windows-1252";
  } else if (line.find('\r') != kNone) {
    cause = "a carriage return inside the line: lines must end in LF or CRLF";
  } else {
    cause = fmt::format("longer than the limit of {} MiB", kMaxLineBytes >> 20);
  }
  refuse(fmt::format("{}, line {}: {}. {}", input_.name(), lines_read_ + 1, cause, advice_));
}

}  // namespace residua::cli
