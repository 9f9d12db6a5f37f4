// What a command supplies to the line pipeline.
#pragma once

#include <cstddef>
#include <vector>

#include "io/buffer.hpp"
#include "io/encoding.hpp"
#include "io/line_reader.hpp"

namespace residua::cli {

struct Batch {
  [[nodiscard]] std::size_t size() const { return inputs[0].size(); }

  // Decodes line i of one input in place. A line that fails becomes empty.
  const char* decode(std::size_t input, std::size_t i, Format format) {
    const Decoded decoded = decode_in_place(format, inputs[input].edit(i));
    inputs[input].shorten(i, decoded.size);
    return decoded.failure;
  }

  std::vector<Lines> inputs;  // item i is line i of each
};

// Works on one batch after another, and keeps its buffers between them. Several jobs run at once.
// parse() and print() are called from many threads for distinct items. They return null, or the
// reason why the item failed, as a string that outlives the run.
class Job {
 public:
  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  virtual void begin(const Batch& /*batch*/) {}
  virtual const char* parse(Batch& batch, std::size_t i) = 0;
  // The library call. It also covers items that failed to parse; their results are dropped.
  virtual void compute(const Batch& batch) = 0;
  // Appends the item's line, without its ending, unless the item failed.
  virtual const char* print(std::size_t i, Buffer& out) const = 0;
};

}  // namespace residua::cli
