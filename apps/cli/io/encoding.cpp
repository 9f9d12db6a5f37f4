#include "io/encoding.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string_view>

#include "io/syntax.hpp"

namespace residua::cli {
namespace {

using DigitValues = std::array<std::uint8_t, 256>;
constexpr std::uint8_t kNotADigit = 0x80;

constexpr DigitValues digit_values(std::string_view digits) {
  DigitValues values{};
  values.fill(kNotADigit);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    values[static_cast<std::uint8_t>(digits[i])] = static_cast<std::uint8_t>(i);
  }
  return values;
}

struct Base64Dialect {
  constexpr Base64Dialect(std::string_view last_digits_and_padding, const char* failure_text)
      : digit62(last_digits_and_padding[0]),
        digit63(last_digits_and_padding[1]),
        padding(last_digits_and_padding[2]),
        failure(failure_text),
        values(digit_values("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789")) {
    values[static_cast<std::uint8_t>(digit62)] = 62;
    values[static_cast<std::uint8_t>(digit63)] = 63;
  }
  char digit62;
  char digit63;
  char padding;
  const char* failure;
  DigitValues values;
};

constexpr Base64Dialect kBase64("+/=", "not valid base64");
constexpr Base64Dialect kBase64Url("-_=", "not valid base64url");
constexpr Base64Dialect kCloudFront("-~_", "not valid CloudFront base64");

const Base64Dialect& dialect_of(Format format) {
  if (format == Format::base64url) return kBase64Url;
  return format == Format::cloudfront ? kCloudFront : kBase64;
}

// The compiler maps these to the SIMD registers that every 64-bit target has.
using Words = std::uint32_t __attribute__((vector_size(16)));
using Chars = std::uint8_t __attribute__((vector_size(16)));
using SignedChars = std::int8_t __attribute__((vector_size(16)));
static_assert(std::endian::native == std::endian::little);

constexpr std::size_t kBlockBytes = 12;

std::uint32_t load_word(const std::uint8_t* bytes) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// `step` in the lanes whose value exceeds `bound`, and 0 in the others. Values are below 128.
Chars step_above(Chars values, std::int8_t bound, int step) {
  return std::bit_cast<Chars>(std::bit_cast<SignedChars>(values) > bound) &
         static_cast<std::uint8_t>(step);
}

// Four digits from the low three bytes of each word.
inline Chars base64_digits(Words triples, char digit62, char digit63) {
  const auto values = std::bit_cast<Chars>(
      ((triples >> 2) & 0x3f) | ((triples << 12) & 0x3000) | ((triples >> 4) & 0x0f00) |
      ((triples << 10) & 0x3c0000) | ((triples >> 6) & 0x030000) | ((triples << 8) & 0x3f000000));
  return values + 'A' + step_above(values, 25, 'a' - 'Z' - 1) +
         step_above(values, 51, '0' - 'z' - 1) + step_above(values, 61, digit62 - '9' - 1) +
         step_above(values, 62, digit63 - digit62 - 1);
}

void encode_base64(Format format, Bytes bytes, char* out) {
  const Base64Dialect& dialect = dialect_of(format);
  const char digit62 = dialect.digit62;
  const char digit63 = dialect.digit63;
  const auto encode_block = [&](std::size_t at) {
    const std::uint8_t* in = bytes.data() + at;
    const Words triples = {load_word(in), load_word(in + 3), load_word(in + 6),
                           load_word(in + 8) >> 8};
    const Chars digits = base64_digits(triples, digit62, digit63);
    std::memcpy(out + at / 3 * 4, &digits, sizeof digits);
  };
  std::size_t done = 0;
  if (bytes.size() >= kBlockBytes) {
    done = bytes.size() - bytes.size() % 3;
    for (std::size_t at = 0; at + kBlockBytes < done; at += kBlockBytes) encode_block(at);
    encode_block(done - kBlockBytes);  // it may overlap the one before
  }
  for (; done < bytes.size(); done += 3) {
    const std::size_t count = std::min<std::size_t>(bytes.size() - done, 3);
    std::uint32_t triple = 0;
    for (std::size_t i = 0; i < count; ++i) triple |= std::uint32_t{bytes[done + i]} << (8 * i);
    const Chars digits = base64_digits(Words{triple}, digit62, digit63);
    const std::size_t width = format == Format::base64url ? count + 1 : 4;
    for (std::size_t i = 0; i < width; ++i) {
      out[done / 3 * 4 + i] = i <= count ? static_cast<char>(digits[i]) : dialect.padding;
    }
  }
}

char hex_digit(std::uint8_t value) {
  const int letter_mask = -((value + 6) >> 4);
  return static_cast<char>('0' + value + (letter_mask & ('a' - '9' - 1)));
}

void encode_hex(Bytes bytes, char* out) {
  for (const std::uint8_t byte : bytes) {
    *out++ = hex_digit(byte >> 4);
    *out++ = hex_digit(byte & 15);
  }
}

Decoded decode_hex(std::string_view digits, char* out) {
  static constexpr DigitValues kValues = [] {
    DigitValues values = digit_values("0123456789abcdef");
    for (std::size_t i = 0; i < 6; ++i) values['A' + i] = values['a' + i];
    return values;
  }();
  const Bytes in = as_bytes(digits);
  unsigned seen = in.size() % 2 == 0 ? 0 : kValues[in.back()];
  for (std::size_t i = 0; i < in.size() / 2; ++i) {
    const unsigned high = kValues[in[2 * i]];
    const unsigned low = kValues[in[2 * i + 1]];
    seen |= high | low;
    out[i] = static_cast<char>(high << 4 | low);
  }
  if ((seen & kNotADigit) != 0) return {.failure = "not valid hex"};
  if (in.size() % 2 != 0) return {.failure = "not valid hex: the number of digits is odd"};
  return {.size = in.size() / 2};
}

Decoded decode_base64(const Base64Dialect& dialect, std::string_view digits, char* out) {
  if (digits.size() % 4 == 0) {
    for (int i = 0; i < 2 && digits.ends_with(dialect.padding); ++i) digits.remove_suffix(1);
  }
  unsigned seen = 0;
  // Up to four digits, as the top of a 24-bit number.
  const auto group_of = [&](Bytes group) {
    std::uint32_t bits = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < group.size(); ++i) {
      const std::uint32_t value = dialect.values[group[i]];
      seen |= value;
      bits |= value << (18 - 6 * i);
    }
    return bits;
  };
  Bytes in = as_bytes(digits);
  std::size_t size = 0;
  for (; in.size() >= 4; in = in.subspan(4)) {
    const std::uint32_t bits = group_of(in.first(4));
    out[size++] = static_cast<char>(bits >> 16);
    out[size++] = static_cast<char>(bits >> 8);
    out[size++] = static_cast<char>(bits);
  }
  std::uint32_t bits = group_of(in);
  for (std::size_t i = 1; i < in.size(); ++i, bits = (bits << 8) & 0xffffff) {
    out[size++] = static_cast<char>(bits >> 16);
  }
  // Spare bits must be zero, or several lines would stand for one signature.
  if ((seen & kNotADigit) != 0 || in.size() == 1 || bits != 0) return {.failure = dialect.failure};
  return {.size = size};
}

}  // namespace

std::size_t encoded_size(Format format, std::size_t bytes) {
  if (format == Format::text) return bytes;
  if (format == Format::hex) return 2 * bytes;
  return format == Format::base64url ? (4 * bytes + 2) / 3 : (bytes + 2) / 3 * 4;
}

void encode(Format format, Bytes bytes, char* out) {
  if (format == Format::text) {
    std::ranges::copy(bytes, out);
  } else if (format == Format::hex) {
    encode_hex(bytes, out);
  } else {
    encode_base64(format, bytes, out);
  }
}

void encode(Format format, Bytes bytes, Buffer& out) {
  encode(format, bytes, out.extend(encoded_size(format, bytes.size())));
}

std::string encoded(Format format, Bytes bytes) {
  std::string text(encoded_size(format, bytes.size()), '\0');
  encode(format, bytes, text.data());
  return text;
}

Decoded decode_in_place(Format format, std::span<char> line) {
  if (format == Format::text) return {.size = line.size()};
  const std::string_view digits = trimmed({line.data(), line.size()});
  if (format == Format::hex) return decode_hex(digits, line.data());
  return decode_base64(dialect_of(format), digits, line.data());
}

}  // namespace residua::cli
