#include "factor/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "factor/record.hpp"
#include "residua/error.hpp"

namespace residua::factoring {
namespace {

constexpr std::string_view kHeading = "residua factors 1\n";
constexpr off_t kReserveBytes = 1 << 18;

// Removes the first piece from `text`, along with its separator.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

}  // namespace

Journal::Journal(std::string path) : path_(std::move(path)) {
  std::optional<std::string> text = read_file(path_);
  if (!text) return;
  is_on_disk_ = true;
  old_text_ = std::move(*text);
  std::string_view rest = old_text_;
  if (!rest.starts_with(kHeading)) {
    throw Error(ErrorCode::bad_checkpoint,
                path_ + " is damaged, or is not a journal of format 1; remove it to start again");
  }
  for (rest.remove_prefix(kHeading.size()); !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    const std::string_view number = take_until(line, ' ');
    if (!line.empty()) history_.emplace(number, line);
  }
}

std::optional<Journal::History> Journal::history(const mpz_class& n) const {
  if (history_.empty()) return std::nullopt;
  const auto [first, end] = history_.equal_range(decimal(n));
  if (first == end) return std::nullopt;
  History noted;
  for (auto entry = first; entry != end; ++entry) {
    entry->second.is_used = true;
    for (std::string_view rest = entry->second.words; !rest.empty();) {
      const std::string_view word = take_until(rest, ' ');
      if (word.starts_with('t')) {
        double level = 0;
        std::from_chars(word.data() + 1, word.data() + word.size(), level);
        if (level <= kMaxFactorDigits) noted.level = std::max(noted.level, level);
      } else if (mpz_class divisor; divisor.set_str(std::string(word), 10) == 0) {
        noted.divisors.push_back(divisor);
      }
    }
  }
  return noted;
}

bool Journal::is_history_used() const {
  return std::ranges::all_of(history_,
                             [](const auto& entry) { return entry.second.is_used.load(); });
}

// The largest factor follows from the others.
void Journal::format(const Factorization& result, std::string& lines) {
  if (result.factors.size() < 2 && result.level == 0) return;
  lines += result.number;
  for (std::size_t i = 0; i + 1 < result.factors.size(); ++i) {
    (lines += ' ') += result.factors[i].value;
  }
  if (result.level > 0) {
    char text[8];
    char* end = std::to_chars(text, std::end(text), result.level, std::chars_format::fixed, 2).ptr;
    lines.append(" t").append(text, end);
  }
  lines += '\n';
}

void Journal::write() {
  if (!file_.is_open()) {
    if (access(path_.c_str(), F_OK) != 0) replace_file(path_, kHeading);
    if (!old_text_.empty() && !old_text_.ends_with('\n')) unwritten_.insert(0, 1, '\n');
    is_on_disk_ = true;
    file_ = create_file(path_, O_APPEND);
  } else if (unwritten_.empty()) {
    return;
  }
  std::string_view rest = unwritten_;
  const bool written = write_all(file_.get(), rest);
  unwritten_.erase(0, unwritten_.size() - rest.size());
  if (!written) throw_file_error("write", path_);
  // Where this fails, the lines still fit in the rest of the file's last block.
  fallocate(file_.get(), FALLOC_FL_KEEP_SIZE, lseek(file_.get(), 0, SEEK_END), kReserveBytes);
}

void Journal::sync() {
  if (file_.is_open() && fdatasync(file_.get()) != 0) throw_file_error("write", path_);
}

}  // namespace residua::factoring
