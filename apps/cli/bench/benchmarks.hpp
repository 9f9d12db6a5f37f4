// The rows of `residua bench`.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bench/measure.hpp"

namespace residua::cli {

struct Benchmark {
  std::string_view name;
  std::unique_ptr<Workload> (*make)(const Engine&);
};

// All of them if `names` is empty. Throws Error for an unknown name.
[[nodiscard]] std::vector<Benchmark> benchmarks_named(const std::vector<std::string>& names);
[[nodiscard]] std::string benchmark_names();

}  // namespace residua::cli
