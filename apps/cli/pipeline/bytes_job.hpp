// The job of commands that turn one byte string into another.
#pragma once

#include <functional>

#include "io/encoding.hpp"
#include "pipeline/pipeline.hpp"
#include "residua/batch.hpp"

namespace residua::cli {

using BytesCall = std::function<void(Items, Results&)>;

// Makes the call with an empty batch, so that unsuitable options stop the run before any output.
void check_options(const BytesCall& call);

// Checks the options, and returns a maker of jobs that decode a line, call, and encode the result.
// A blank line fails with `blank_failure`, unless that is null.
[[nodiscard]] std::function<std::unique_ptr<Job>()> bytes_job(Format in, Format out,
                                                              const BytesCall& call,
                                                              const char* blank_failure = nullptr);

// Null for Status::ok.
[[nodiscard]] inline const char* failure_of(Status status) {
  return status == Status::ok ? nullptr : describe(status);
}

[[nodiscard]] inline Items no_items() { return {nullptr, 0, 0}; }

}  // namespace residua::cli
