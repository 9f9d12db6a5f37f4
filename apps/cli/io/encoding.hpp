// The ways in which a byte string is written on a line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "io/buffer.hpp"
#include "residua/batch.hpp"

namespace residua::cli {

// `cloudfront` is base64 with `-`, `~` and `_` for `+`, `/` and `=`. `base64url` has no padding.
enum class Format : std::uint8_t { text, hex, base64, base64url, cloudfront };

[[nodiscard]] inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

[[nodiscard]] std::size_t encoded_size(Format format, std::size_t bytes);

// Writes encoded_size() characters. No branch or address depends on the bytes.
void encode(Format format, Bytes bytes, char* out);
void encode(Format format, Bytes bytes, Buffer& out);
[[nodiscard]] std::string encoded(Format format, Bytes bytes);

struct Decoded {
  std::size_t size = 0;
  const char* failure = nullptr;  // null on success
};

// Overwrites the start of `line` with the bytes that it encodes. Except in text, blanks around the
// value are ignored. Padding is optional, and hex may be in either case.
[[nodiscard]] Decoded decode_in_place(Format format, std::span<char> line);

}  // namespace residua::cli
