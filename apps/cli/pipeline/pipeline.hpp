// Lines in, lines out, in order, with reading, computing and writing overlapped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"
#include "io/output.hpp"
#include "io/report.hpp"
#include "pipeline/job.hpp"

namespace residua::cli {

// What the user chose.
struct Streams {
  std::vector<std::string> files;  // none: standard input
  std::optional<std::string> output;
  std::optional<bool> progress;
};

// A further input, whose lines pair up with the first's. Its trailing blank lines are ignored.
struct PairedInput {
  std::string path;
  std::string advice;  // as Plan's
};

// What the command chose.
struct Plan {
  std::function<std::unique_ptr<Job>()> make_job;
  unsigned threads = 1;
  std::size_t result_bytes = 1;        // about how long a result or paired line is; bounds a batch
  std::string advice = {};             // what to do about input that is not text
  std::vector<std::string> keep = {};  // files that the output must not replace, inputs aside
  std::vector<PairedInput> paired_inputs = {};
  std::string_view failed_line = "!";
  bool allow_empty = true;
  Secrecy secrecy = Secrecy::ordinary;
  Layout layout = {};
  bool costly_text = false;  // parsing and printing may rival the library call
  // Nothing is read; the job gets this many blank lines.
  std::optional<std::uint64_t> generated_items = {};
  // Items have no lines. This appends the only one, after the last batch, unless an item failed.
  std::function<void(Buffer&)> summarize = {};
};

// Throws Error if the run cannot go on, after answering the lines before the cause.
ExitStatus run_pipeline(const Streams& streams, const Plan& plan);

}  // namespace residua::cli
