#include "io/syntax.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <vector>

namespace residua::cli {

std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

bool is_text(std::string_view bytes) {
  return bytes.empty() || (bytes.find('\0') == std::string_view::npos &&
                           simdjson::validate_utf8(bytes.data(), bytes.size()));
}

bool is_one_text_line(std::string_view bytes) {
  return bytes.find_first_of("\r\n") == std::string_view::npos && is_text(bytes);
}

const char* claims_failure(std::string_view text) {
  thread_local simdjson::dom::parser parser;
  thread_local std::string padded;
  thread_local std::vector<std::string_view> names;

  padded.assign(text).append(simdjson::SIMDJSON_PADDING, ' ');
  simdjson::dom::object object;
  const simdjson::error_code error = parser.parse(padded.data(), text.size(), false).get(object);
  if (error == simdjson::INCORRECT_TYPE) return "the JSON value is not an object";
  if (error == simdjson::NUMBER_ERROR) return "a JSON number is malformed or exceeds 64 bits";
  if (error == simdjson::DEPTH_ERROR) return "the JSON is nested more than 1024 deep";
  if (error != simdjson::SUCCESS) return "not valid JSON (each line must be one whole object)";

  names.clear();
  for (const auto field : object) {
    const bool is_time = field.key == "exp" || field.key == "nbf" || field.key == "iat";
    if (is_time && !field.value.is_number()) return "exp, nbf and iat must be numbers of seconds";
    names.push_back(field.key);
  }
  std::ranges::sort(names);
  if (std::ranges::adjacent_find(names) != names.end()) return "the JSON object repeats a name";
  return nullptr;
}

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ') {
      quoted += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      if (c == '"' || c == '\\') quoted += '\\';
      quoted += c;
    }
  }
  return quoted + '"';
}

}  // namespace residua::cli
