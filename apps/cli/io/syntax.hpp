// What counts as a line of text, and as JSON.
#pragma once

#include <string>
#include <string_view>

namespace residua::cli {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Without the spaces and tabs around it.
[[nodiscard]] std::string_view trimmed(std::string_view text);

// UTF-8 with no NUL.
[[nodiscard]] bool is_text(std::string_view bytes);
// Text with no CR or LF.
[[nodiscard]] bool is_one_text_line(std::string_view bytes);

// Null if `text` is a JWT claims set (RFC 7519): one JSON object, with distinct names and with
// times that are numbers. Otherwise what is wrong with it.
[[nodiscard]] const char* claims_failure(std::string_view text);
// A JSON string, quotes included. `text` is UTF-8.
[[nodiscard]] std::string json_string(std::string_view text);

}  // namespace residua::cli
