// Telling the user what went wrong.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace residua::cli {

enum class ExitStatus : std::uint8_t { done = 0, item_failed = 1, could_not_run = 2 };

// Throws Error for options or input that make the run impossible.
[[noreturn]] void refuse(const std::string& reason);
// Throws Error: "cannot <action> <name>: <errno's text>".
[[noreturn]] void throw_errno(std::string_view action, std::string_view name);

// "residua: <message>\n".
[[nodiscard]] std::string diagnostic(std::string_view message);
// Failure is ignored: there is nowhere left to report it.
void write_stderr(std::string_view text);

// "1,234,567".
[[nodiscard]] std::string with_commas(std::uint64_t number);

}  // namespace residua::cli
