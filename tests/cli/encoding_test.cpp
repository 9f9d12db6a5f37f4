#include "io/encoding.hpp"

#include <gtest/gtest.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace residua::cli {
namespace {

constexpr std::array kEncodings = {Format::hex, Format::base64, Format::base64url,
                                   Format::cloudfront};

std::string reference_encoding(Format format, const std::string& bytes) {
  std::string text;
  if (format == Format::hex) {
    const std::string_view digits = "0123456789abcdef";
    for (const std::uint8_t byte : as_bytes(bytes)) text += {digits[byte / 16], digits[byte % 16]};
    return text;
  }
  std::vector<std::uint8_t> base64(2 * bytes.size() + 8);
  base64.resize(
      EVP_EncodeBlock(base64.data(), as_bytes(bytes).data(), static_cast<int>(bytes.size())));
  text = as_text(base64);
  if (format == Format::base64) return text;
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', format == Format::cloudfront ? '~' : '_');
  if (format == Format::cloudfront) std::ranges::replace(text, '=', '_');
  std::erase(text, '=');
  return text;
}

std::optional<std::string> decoded(Format format, std::string line) {
  const Decoded result = decode_in_place(format, line);
  if (result.failure != nullptr) return std::nullopt;
  return line.substr(0, result.size);
}

std::string random_bytes(std::mt19937& random, std::size_t size) {
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

TEST(Encoding, MatchesTheReferenceAndRoundTripsAtEveryLength) {
  std::mt19937 random(1);
  for (std::size_t size = 0; size <= 1100; ++size) {
    const std::string bytes = random_bytes(random, size);
    for (const Format format : kEncodings) {
      const std::string text = encoded(format, as_bytes(bytes));
      ASSERT_EQ(text, reference_encoding(format, bytes)) << size;
      ASSERT_EQ(decoded(format, " \t" + text + " "), bytes) << size;
    }
  }
}

TEST(Encoding, AnyAcceptedLineIsTheEncodingOfItsValue) {
  std::mt19937 random(2);
  std::size_t refused = 0;
  for (int round = 0; round < 20000; ++round) {
    const Format format = kEncodings.at(1 + random() % 3);
    std::string text = encoded(format, as_bytes(random_bytes(random, 1 + random() % 9)));
    text[random() % text.size()] = static_cast<char>('!' + random() % 223);
    const auto value = decoded(format, text);
    if (!value) {
      ++refused;
      continue;
    }
    const std::string padded = text;
    if (format == Format::base64url) text.erase(text.find_last_not_of('=') + 1);
    ASSERT_EQ(reference_encoding(format, *value), text) << padded;
  }
  EXPECT_GT(refused, 10000);
  EXPECT_LT(refused, 19000);
}

TEST(Encoding, PaddingAndTheCaseOfHexAreFree) {
  EXPECT_EQ(decoded(Format::base64, "YQ"), "a");
  EXPECT_EQ(decoded(Format::base64url, "YQ=="), "a");
  EXPECT_EQ(decoded(Format::cloudfront, "YWI"), "ab");
  EXPECT_EQ(decoded(Format::hex, "4a4B"), "JK");
  EXPECT_EQ(decoded(Format::text, " a "), " a ");
}

TEST(Encoding, RefusesMalformedLines) {
  for (const char* line : {"A", "YQ=", "Y===", "====", "YR==", "YQ==YQ==", "YW Jj", "-_-_"}) {
    EXPECT_EQ(decoded(Format::base64, line), std::nullopt) << line;
  }
  for (const char* line : {"a", "abc", "0x12", "12 34", "gg"}) {
    EXPECT_EQ(decoded(Format::hex, line), std::nullopt) << line;
  }
}

}  // namespace
}  // namespace residua::cli
