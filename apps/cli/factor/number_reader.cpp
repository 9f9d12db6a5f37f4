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

void add(Numbers& numbers, std::string_view text, std::uint64_t line) {
  text = without_empty_fields(text);
  numbers.texts.emplace_back(text);
  numbers.origins.push_back({line, expression::trim(text).empty()});
}

}  // namespace

NumberReader::NumberReader(const std::string& path, bool has_header)
    : reader_(path, "Give one number or expression a line"), has_header_(has_header) {
  read_ahead();
}

void NumberReader::read_ahead() {
  next_ = std::async(std::launch::async, [this] { return fetch(); });
}

Numbers NumberReader::read(std::chrono::milliseconds patience) {
  if (ended() || next_.wait_for(patience) != std::future_status::ready) return {};
  Numbers numbers = next_.get();
  if (lines_.size() != 0) read_ahead();
  return numbers;
}

Numbers NumberReader::fetch() {
  std::uint64_t line_number = reader_.lines_read();
  reader_.read(lines_, kLimits);
  if (lines_.size() == 0 && continued_from_) {
    refuse(fmt::format("{} ends in a backslash, so its last number is incomplete",
                       reader_.input().name()));
  }
  Numbers numbers;
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (++line_number == 1 && has_header_) continue;
    const std::string_view line = trimmed(lines_[i]);
    if (line.ends_with('\\')) {
      if (!continued_from_) continued_from_ = line_number;
      continued_ += line.substr(0, line.size() - 1);
      if (continued_.size() > kMaxLineBytes) {
        refuse(fmt::format("{}, line {}: longer than the limit of {} MiB, with its continuations",
                           reader_.input().name(), *continued_from_, kMaxLineBytes >> 20));
      }
    } else if (continued_from_) {
      add(numbers, std::exchange(continued_, {}).append(line), *continued_from_);
      continued_from_.reset();
    } else {
      add(numbers, line, line_number);
    }
  }
  return numbers;
}

}  // namespace residua::cli
