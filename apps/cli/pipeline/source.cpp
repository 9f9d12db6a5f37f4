#include "pipeline/source.hpp"

#include <fmt/core.h>

#include <list>
#include <utility>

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

class FileSource final : public Source {
 public:
  FileSource(const std::string& path, const Plan& plan)
      : first_(path, plan.advice, plan.layout), allow_empty_(plan.allow_empty) {
    bool reads_standard_input = path == kStandardStream;
    for (const PairedInput& input : plan.paired_inputs) {
      if (input.path == kStandardStream && std::exchange(reads_standard_input, true)) {
        refuse("only one of the inputs can be standard input");
      }
      paired_.emplace_back(input.path, input.advice);
    }
  }

  void read(Batch& batch, BatchLimits limits) override {
    batch.inputs.resize(1 + paired_.size());
    Lines& lines = batch.inputs[0];
    first_.read(lines, limits);
    // A partner that has fewer lines ready cuts the batch short for all.
    Lines* partners = &lines;
    for (LineReader& paired : paired_) read_partners(paired, lines, *++partners, limits);
    partners = &lines;
    for (LineReader& paired : paired_) paired.unread(*++partners, lines.size());
    if (!allow_empty_ && lines_read() == 0) {
      refuse(fmt::format("{} is empty, so nothing was checked", first_.input().name()));
    }
  }

  void cancel() override {
    first_.cancel();
    for (LineReader& paired : paired_) paired.cancel();
  }

  [[nodiscard]] std::uint64_t lines_read() const override { return first_.lines_read(); }
  [[nodiscard]] double fraction_read() const override {
    const std::uint64_t size = first_.input().size();
    return size == 0 ? 0 : static_cast<double>(first_.bytes_read()) / static_cast<double>(size);
  }

 private:
  void read_partners(LineReader& paired, Lines& lines, Lines& partners, BatchLimits limits) {
    if (lines.size() != 0) {
      paired.read(partners, {lines.size(), limits.bytes});
      if (partners.size() == 0) refuse_counts(paired, paired.lines_read(), first_, lines[0]);
      first_.unread(lines, partners.size());
      return;
    }
    do {
      paired.read(partners, limits);
      for (std::size_t i = 0; i < partners.size(); ++i) {
        if (!trimmed(partners[i]).empty()) refuse_counts(first_, lines_read(), paired, partners[i]);
      }
    } while (partners.size() != 0);
  }

  LineReader first_;
  std::list<LineReader> paired_;
  bool allow_empty_;
};

class BlankSource final : public Source {
 public:
  explicit BlankSource(std::uint64_t count) : count_(count) {}

  void read(Batch& batch, BatchLimits limits) override {
    batch.inputs.resize(1);
    batch.inputs[0].assign_blank(std::min<std::uint64_t>(limits.lines, count_ - done_), done_);
    done_ += batch.size();
  }

  [[nodiscard]] std::uint64_t lines_read() const override { return done_; }
  [[nodiscard]] double fraction_read() const override {
    return count_ == 0 ? 0 : static_cast<double>(done_) / static_cast<double>(count_);
  }

 private:
  std::uint64_t count_;
  std::uint64_t done_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_source(const std::string& path, const Plan& plan) {
  if (plan.generated_items) return std::make_unique<BlankSource>(*plan.generated_items);
  return std::make_unique<FileSource>(path, plan);
}

}  // namespace residua::cli
