// Reads numbers, one a line, ahead of their use and without making the caller wait.
#pragma once

#include <chrono>
#include <cstdint>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "io/line_reader.hpp"

namespace residua::cli {

// Where a number was given.
struct Origin {
  std::uint64_t position = 0;  // its first line, or its place among the arguments, from 1
  bool is_blank = false;       // or only a comment
};

struct Numbers {
  std::vector<std::string> texts;
  std::vector<Origin> origins;
};

class NumberReader {
 public:
  NumberReader(const std::string& path, bool has_header);
  NumberReader(const NumberReader&) = delete;
  NumberReader& operator=(const NumberReader&) = delete;
  ~NumberReader() { reader_.cancel(); }

  [[nodiscard]] bool ended() const { return !next_.valid(); }
  // The next numbers, or none if they do not come in time. Throws Error as LineReader does, and
  // has then ended.
  Numbers read(std::chrono::milliseconds patience);

 private:
  Numbers fetch();
  void read_ahead();

  LineReader reader_;
  bool has_header_;
  Lines lines_;
  std::string continued_;  // the lines so far of a number that goes on
  std::optional<std::uint64_t> continued_from_;
  std::future<Numbers> next_;  // last, so that it is waited for first
};

}  // namespace residua::cli
