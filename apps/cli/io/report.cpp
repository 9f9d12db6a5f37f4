#include "io/report.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "residua/error.hpp"

namespace residua::cli {

void refuse(const std::string& reason) { throw Error(ErrorCode::invalid_argument, reason); }

void throw_errno(std::string_view action, std::string_view name) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(ErrorCode::io, fmt::format("cannot {} {}: {}", action, name, cause));
}

std::string diagnostic(std::string_view message) { return fmt::format("residua: {}\n", message); }

void write_stderr(std::string_view text) {
  if (!text.empty()) static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

std::string with_commas(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

}  // namespace residua::cli
