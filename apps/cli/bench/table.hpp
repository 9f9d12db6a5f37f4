// How devices and measurements are printed.
#pragma once

#include <string>
#include <string_view>

#include "bench/measure.hpp"
#include "residua/engine.hpp"

namespace residua::cli {

// A line for each device, and the reason if there is no GPU. Starts the GPU driver.
[[nodiscard]] std::string device_table(const Engine& engine);

[[nodiscard]] std::string rate_text(double per_second);
[[nodiscard]] std::string table_heading();
[[nodiscard]] std::string table_row(std::string_view name, const Measurement& row);
[[nodiscard]] std::string json_row(std::string_view name, const Measurement& row);

}  // namespace residua::cli
