#include "pipeline/source.hpp"

#include <fmt/core.h>

#include "io/report.hpp"
#include "io/syntax.hpp"

namespace residua::cli {
namespace {

[[noreturn]] void refuse_counts(const LineReader& shorter, std::uint64_t count,
                                const LineReader& longer, std::string_view first_extra_line) {
  refuse(fmt::format("unequal line counts: {} has {}, but {} has more{}", shorter.input().name(),
                     count, longer.input().name(),
                     first_extra_line.empty() ? " (a blank line counts)" : ""));
}

}  // namespace

Source::Source(const std::string& path, const std::string& advice,
               const std::optional<std::string>& paired_path)
    : first_(path, advice) {
  if (paired_path == kStandardStream && path == kStandardStream) {
    refuse("only one of the two inputs can be standard input");
  }
  if (paired_path) paired_.emplace(*paired_path, advice);
}

void Source::read(Batch& batch, BatchLimits limits) {
  batch.inputs.resize(paired_ ? 2 : 1);
  Lines& lines = batch.inputs[0];
  first_.read(lines, limits);
  if (!paired_) return;

  Lines& partners = batch.inputs[1];
  if (lines.size() != 0) {
    paired_->read(partners, {lines.size(), limits.bytes});
    if (partners.size() == 0) refuse_counts(*paired_, paired_->lines_read(), first_, lines[0]);
    first_.unread(lines, partners.size());
    return;
  }
  do {
    paired_->read(partners, limits);
    for (std::size_t i = 0; i < partners.size(); ++i) {
      if (!trimmed(partners[i]).empty()) refuse_counts(first_, items_read(), *paired_, partners[i]);
    }
  } while (partners.size() != 0);
}

void Source::cancel() {
  first_.cancel();
  if (paired_) paired_->cancel();
}

double Source::fraction_read() const {
  const std::uint64_t size = first_.input().size();
  return size == 0 ? 0 : static_cast<double>(first_.bytes_read()) / static_cast<double>(size);
}

}  // namespace residua::cli
