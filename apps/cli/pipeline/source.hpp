// Where the items of a run come from.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "pipeline/pipeline.hpp"

namespace residua::cli {

class Source {
 public:
  virtual ~Source() = default;

  // The batch is empty at the end. Throws Error if the input breaks its rules.
  virtual void read(Batch& batch, BatchLimits limits) = 0;
  // Wakes a read() that is waiting. Any thread may call it.
  virtual void cancel() {}

  [[nodiscard]] virtual std::uint64_t lines_read() const = 0;
  // 0 when the input's size is unknown.
  [[nodiscard]] virtual double fraction_read() const = 0;
};

// The file at `path`, in step with the plan's paired inputs; or the plan's generated items.
[[nodiscard]] std::unique_ptr<Source> open_source(const std::string& path, const Plan& plan);

}  // namespace residua::cli
