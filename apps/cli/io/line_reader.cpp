#include "io/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstring>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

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

constexpr std::size_t kMaskBytes = 64;

// Bit i is set if text[i] is LF.
std::uint64_t newline_mask(const char* text) {
  std::uint64_t mask = 0;
#ifdef __SSE2__
  for (std::size_t i = 0; i < kMaskBytes; i += sizeof(__m128i)) {
    const __m128i chars = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text + i));
    const int bits = _mm_movemask_epi8(_mm_cmpeq_epi8(chars, _mm_set1_epi8('\n')));
    mask |= static_cast<std::uint64_t>(bits) << i;
  }
#else
  for (std::size_t i = 0; i < kMaskBytes; ++i) mask |= std::uint64_t{text[i] == '\n'} << i;
#endif
  return mask;
}

std::string_view without_final_cr(std::string_view line) {
  return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
}

// Moves the parts of a continued line together, less the blanks around each. Returns the length.
std::size_t join_parts(std::span<char> text) {
  std::string_view rest(text.data(), text.size());
  std::size_t size = 0;
  for (bool last = false; !last;) {
    const std::size_t end = rest.find('\n');
    last = end == kNone;
    std::string_view part = trimmed(without_final_cr(rest.substr(0, end)));
    if (!last) part.remove_suffix(1);
    rest.remove_prefix(end + 1);
    std::memmove(text.data() + size, part.data(), part.size());
    size += part.size();
  }
  return size;
}

}  // namespace

void Lines::assign_blank(std::size_t count, std::uint64_t lines_before) {
  lines_before_ = lines_before;
  extents_.clear();
  for (std::uint32_t line = 0; line < count; ++line) extents_.push_back({0, 0, line});
}

LineReader::LineReader(const std::string& path, std::string advice, Layout layout)
    : input_(path), advice_(std::move(advice)), layout_(layout) {}

void LineReader::read(Lines& lines, BatchLimits limits) {
  Buffer& text = lines.text_;
  lines.lines_before_ = lines_read_;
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
  if (!valid && lines.size() == 0) refuse_line(text.view(), cursor);

  pending_.clear();
  pending_.append(text.view().substr(cursor.item.offset));
  lines_read_ += cursor.item.line;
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
  std::size_t& start = cursor.next.offset;
  if (lines_read_ == 0 && start == 0 && text.starts_with(kByteOrderMark)) {
    cursor.item.offset = start = kByteOrderMark.size();
  }
  const std::size_t last_newline = text.substr(cursor.searched).rfind('\n');
  std::size_t end = last_newline == kNone ? start : cursor.searched + last_newline + 1;
  if (ended_) end = text.size();
  cursor.searched = text.size();

  // Two scans of the whole block spare nearly all input a scan of each line.
  const std::string_view block = text.substr(start, end - start);
  const bool all_text = is_text(block);
  const bool any_cr = block.find('\r') != kNone;

  if (all_text && !any_cr && block.size() <= kMaxLineBytes && layout_ == Layout()) {
    take_plain_lines(lines, cursor, end, max_lines);
  }
  while (start < end && lines.size() < max_lines) {
    const std::size_t line_end = std::min(text.find('\n', start), end);
    const auto line = without_final_cr(text.substr(start, line_end - start));
    if (start - cursor.item.offset + line.size() > kMaxLineBytes ||
        (any_cr && line.find('\r') != kNone) || (!all_text && !is_text(line))) {
      return false;
    }
    take_line(lines, cursor, line.size(), std::min(line_end + 1, end));
  }
  if (ended_ && cursor.item.offset != start) return false;
  return text.size() - end <= kMaxUnfinishedBytes;
}

// The quick way through lines that need no look but for their LF. It leaves the last few bytes.
// Every item of a run passes here, on one thread.
void LineReader::take_plain_lines(Lines& lines, Cursor& cursor, std::size_t end,
                                  std::size_t max_lines) {
  const char* text = lines.text_.data();
  auto [start, line] = cursor.next;
  std::size_t room = max_lines - lines.size();
  for (std::size_t at = start; at + kMaskBytes <= end && room != 0; at += kMaskBytes) {
    for (auto mask = newline_mask(text + at); mask != 0 && room != 0; mask &= mask - 1, --room) {
      const std::size_t newline = at + static_cast<std::size_t>(std::countr_zero(mask));
      Lines::Extent& extent = lines.extents_.emplace_back();
      extent.start = static_cast<std::uint32_t>(start);
      extent.size = static_cast<std::uint32_t>(newline - start);
      extent.line = line++;
      start = newline + 1;
    }
  }
  cursor.item = cursor.next = {start, line};
}

void LineReader::take_line(Lines& lines, Cursor& cursor, std::size_t size,
                           std::size_t next_offset) const {
  const Position start = std::exchange(cursor.next, {next_offset, cursor.next.line + 1});
  const std::string_view line = lines.text_.view().substr(start.offset, size);
  const bool is_header = layout_.has_header && lines_read_ + start.line == 0;
  if (!is_header && layout_.continues_lines && trimmed(line).ends_with('\\')) return;
  const Position item = std::exchange(cursor.item, cursor.next);
  if (is_header) return;
  if (item.line != start.line) {
    size = join_parts({lines.text_.data() + item.offset, start.offset + size - item.offset});
  }
  lines.extents_.push_back(
      {static_cast<std::uint32_t>(item.offset), static_cast<std::uint32_t>(size), item.line});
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

void LineReader::refuse_line(std::string_view text, const Cursor& cursor) const {
  const std::string_view rest = text.substr(cursor.next.offset);
  if (rest.empty()) {
    refuse(fmt::format("{} ends in a backslash, so its last number is incomplete", input_.name()));
  }
  std::uint64_t lines_before = lines_read_ + cursor.next.line;
  const std::string_view line = without_final_cr(rest.substr(0, rest.find('\n')));
  const char* kind = lines_before == 0 ? kind_of_file(rest) : nullptr;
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
    if (cursor.item.line != cursor.next.line) cause += ", with its continuations";
    lines_before = lines_read_ + cursor.item.line;
  }
  refuse(fmt::format("{}, line {}: {}. {}", input_.name(), lines_before + 1, cause, advice_));
}

}  // namespace residua::cli
