// The one or two inputs of a run, read in step.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/line_reader.hpp"
#include "pipeline/job.hpp"

namespace residua::cli {

class Source {
 public:
  Source(const std::string& path, const std::string& advice,
         const std::optional<std::string>& paired_path);

  // The batch is empty at the end. Throws Error if one input ends before the other.
  void read(Batch& batch, BatchLimits limits);
  // Wakes a read() that is waiting. Any thread may call it.
  void cancel();

  [[nodiscard]] const std::string& name() const { return first_.input().name(); }
  [[nodiscard]] std::uint64_t items_read() const { return first_.lines_read(); }
  // 0 when the input's size is unknown.
  [[nodiscard]] double fraction_read() const;

 private:
  LineReader first_;
  std::optional<LineReader> paired_;
};

}  // namespace residua::cli
