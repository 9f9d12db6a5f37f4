// Cuts an input into batches of lines, and holds it to the rules for text.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/buffer.hpp"
#include "io/input.hpp"

namespace residua::cli {

inline constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20;

// Lines without their endings. It converts to Items.
class Lines {
 public:
  [[nodiscard]] std::size_t size() const { return extents_.size(); }
  std::string_view operator[](std::size_t i) const {
    return {text_.view().data() + extents_[i].start, extents_[i].size};
  }

  // In the input, from 1. For a line that was continued, that of its first part.
  [[nodiscard]] std::uint64_t number(std::size_t i) const {
    return lines_before_ + extents_[i].line + 1;
  }
  void assign_blank(std::size_t count, std::uint64_t lines_before);

  // For decoding in place. Threads may work on distinct lines at once.
  std::span<char> edit(std::size_t i) {
    return {text_.data() + extents_[i].start, extents_[i].size};
  }
  void shorten(std::size_t i, std::size_t size) {
    extents_[i].size = static_cast<std::uint32_t>(size);
  }

 private:
  friend class LineReader;
  struct Extent {
    std::uint32_t start;
    std::uint32_t size;
    std::uint32_t line;  // in the batch's text, from 0
  };
  std::uint64_t lines_before_ = 0;
  Buffer text_;
  std::vector<Extent> extents_;
};

struct BatchLimits {
  std::size_t lines;
  std::size_t bytes;  // under 1 GiB; the last line may run past it
};

// The extra rules for files of numbers.
struct Layout {
  bool has_header = false;       // the first line is skipped
  bool continues_lines = false;  // one that ends in a backslash is joined to the next

  bool operator==(const Layout&) const = default;
};

class LineReader {
 public:
  // `advice` ends the message about input that is not text, or has too long a line.
  LineReader(const std::string& path, std::string advice, Layout layout = {});

  // Waits for one line, then adds those that follow without a pause. Yields none at the end or
  // after cancel(). Throws Error when the next line breaks the rules.
  void read(Lines& lines, BatchLimits limits);
  // Takes back all but the first `keep` > 0 lines of the last read(), which must be unedited and
  // in the plain layout.
  void unread(Lines& lines, std::size_t keep);
  // Any thread may call it.
  void cancel() { cancelled_ = true; }

  [[nodiscard]] const Input& input() const { return input_; }
  // Counts a header, and each part of a continued line.
  [[nodiscard]] std::uint64_t lines_read() const { return lines_read_; }
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_fetched_ - pending_.size(); }

 private:
  struct Position {
    std::size_t offset = 0;
    std::uint32_t line = 0;
  };
  struct Cursor {
    Position item;             // the first line that is in no item yet
    Position next;             // past it only if it ends in a backslash
    std::size_t searched = 0;  // there is no LF in [next.offset, searched)
  };
  bool split(Lines& lines, Cursor& cursor, std::size_t max_lines) const;
  static void take_plain_lines(Lines& lines, Cursor& cursor, std::size_t end,
                               std::size_t max_lines);
  void take_line(Lines& lines, Cursor& cursor, std::size_t size, std::size_t next_offset) const;
  [[nodiscard]] bool wait_for_input() const;
  void fetch(Buffer& text);
  [[noreturn]] void refuse_line(std::string_view text, const Cursor& cursor) const;

  Input input_;
  std::string advice_;
  Layout layout_;
  Buffer pending_;  // fetched, but in no batch yet
  std::uint64_t lines_read_ = 0;
  std::uint64_t bytes_fetched_ = 0;
  bool ended_ = false;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace residua::cli
