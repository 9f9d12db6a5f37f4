#include "keyfile/writer.hpp"

#include <algorithm>
#include <bit>
#include <string_view>

namespace residua::keyfile {
namespace {

constexpr std::size_t kGroupBytes = 6;
constexpr std::size_t kGroupDigits = 8;

// Turns each byte, from 0 to 63, into its base64 digit. The alphabet is five runs of characters; a
// table would be indexed by a secret. No byte carries into the next, or borrows from it.
std::uint64_t base64_digits(std::uint64_t values) {
  constexpr std::uint64_t kOnes = 0x0101'0101'0101'0101;
  const auto from = [&](unsigned first) { return (values + (128 - first) * kOnes) >> 7 & kOnes; };
  return values + 'A' * kOnes + from(26) * ('a' - 'Z' - 1) + from(63) * ('/' - '+' - 1) -
         from(52) * ('z' + 1 - '0') - from(62) * ('9' + 1 - '+');
}

// Appends the digits of one to kGroupBytes bytes, padded to a multiple of four.
void append_base64(std::string& text, Bytes bytes) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) bits |= std::uint64_t{bytes[i]} << (40 - 8 * i);
  std::uint64_t values = 0;
  for (std::size_t i = 0; i < kGroupDigits; ++i) values |= (bits >> (42 - 6 * i) & 63U) << (8 * i);
  static_assert(std::endian::native == std::endian::little);
  const std::uint64_t digits = base64_digits(values);
  const std::size_t count = bytes.size() + (bytes.size() > 3 ? 2 : 1);
  text.append(reinterpret_cast<const char*>(&digits), count);
  if (count % 4 != 0) text.append(4 - count % 4, '=');
}

std::string pem(std::string_view begin, Bytes der, std::string_view end) {
  constexpr std::size_t kLineBytes = 48;
  constexpr std::size_t kLineCharacters = 65;
  // A string that grew would leave its old text behind.
  std::string text;
  text.reserve(begin.size() + (der.size() / kLineBytes + 1) * kLineCharacters + end.size());
  text += begin;
  for (std::size_t done = 0; done < der.size(); done += kGroupBytes) {
    if (done % kLineBytes == 0) text += '\n';
    append_base64(text, der.subspan(done, std::min(kGroupBytes, der.size() - done)));
  }
  text += end;
  return text;
}

constexpr std::uint8_t kZero[] = {0};

}  // namespace

SecretBytes element(Tag tag, std::initializer_list<Bytes> parts) {
  constexpr unsigned kLongForm = 0x80;
  std::size_t size = 0;
  for (const Bytes part : parts) size += part.size();
  auto length_bytes = size < kLongForm ? 0 : static_cast<unsigned>(std::bit_width(size) + 7) / 8;
  SecretBytes der(2 + length_bytes + size);
  auto out = der.begin();
  *out++ = static_cast<std::uint8_t>(tag);
  *out++ = static_cast<std::uint8_t>(size < kLongForm ? size : kLongForm | length_bytes);
  while (length_bytes-- > 0) *out++ = static_cast<std::uint8_t>(size >> (8 * length_bytes));
  for (const Bytes part : parts) out = std::copy(part.begin(), part.end(), out);
  return der;
}

// The first byte counts the unused bits.
SecretBytes bit_string(Bytes bytes) { return element(Tag::bit_string, {kZero, bytes}); }

std::string private_key_info_pem(Bytes algorithm, Bytes key) {
  const SecretBytes version = element(Tag::integer, {kZero});
  return pem("-----BEGIN PRIVATE KEY-----",
             element(Tag::sequence, {version, algorithm, element(Tag::octet_string, {key})}),
             "\n-----END PRIVATE KEY-----\n");
}

std::string subject_public_key_pem(Bytes algorithm, Bytes key) {
  return pem("-----BEGIN PUBLIC KEY-----", element(Tag::sequence, {algorithm, bit_string(key)}),
             "\n-----END PUBLIC KEY-----\n");
}

}  // namespace residua::keyfile
