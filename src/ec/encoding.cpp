#include "ec/encoding.hpp"

#include <algorithm>
#include <cstring>

#include "tables/natural.hpp"

namespace residua::ec {
namespace {

using arith::curve::PointForm;

constexpr std::uint8_t kSequence = 0x30;
constexpr std::uint8_t kInteger = 0x02;
constexpr std::uint8_t kSignBit = 0x80;

// A point's first byte, whose low bit may give the parity of y.
constexpr std::uint8_t kCompressed = 2;
constexpr std::uint8_t kUncompressed = 4;
constexpr std::uint8_t kHybrid = 6;

bool is_below_vartime(std::span<const Word> x, const arith::FieldModulus& modulus) {
  for (std::size_t i = x.size(); i-- > 0;) {
    if (x[i] != modulus.value.word[i]) return x[i] < modulus.value.word[i];
  }
  return false;
}

bool read_coordinate(const Constants& curve, Bytes bytes, std::span<Word> x) {
  tables::from_big_endian(bytes, x);
  return is_below_vartime(x, curve.field);
}

// Takes a minimal, non-negative INTEGER off the front. Its digits have no leading zero.
bool take_integer(Bytes& der, Bytes& digits) {
  if (der.size() < 3 || der[0] != kInteger || der[1] == 0 || der[1] > der.size() - 2) return false;
  digits = der.subspan(2, der[1]);
  der = der.subspan(2 + digits.size());
  if (digits[0] != 0) return digits[0] < kSignBit;
  digits = digits.subspan(1);
  return digits.empty() || digits[0] >= kSignBit;
}

// Returns the end of the INTEGER, having written no more than x's bytes and three. x is not 0.
std::uint8_t* put_integer(std::span<const Word> x, std::uint8_t* der) {
  const auto byte = [&](std::size_t i) { return x[i / 4] >> i % 4 * 8 & 0xffU; };
  std::size_t size = x.size_bytes();
  while (size > 1 && byte(size - 1) == 0) --size;
  const std::size_t padding = byte(size - 1) / kSignBit;
  der[0] = kInteger;
  der[1] = static_cast<std::uint8_t>(padding + size);
  der[2] = 0;
  tables::to_big_endian(x, {der + 2 + padding, size});
  return der + 2 + padding + size;
}

}  // namespace

bool read_point(const Constants& curve, Bytes encoded, const GivenPoint& point) {
  const std::size_t size = curve.words * sizeof(Word);
  if (curve.shape != Shape::weierstrass) {
    if (encoded.size() != size) return false;
    std::memcpy((curve.shape == Shape::edwards ? point.y : point.x).data(), encoded.data(), size);
    // RFC 7748 ignores the bit above X25519's 255.
    if (curve.shape == Shape::montgomery) point.x.back() &= ~0U >> (8 * size - curve.scalar_bits);
    return true;
  }
  if (encoded.size() <= size || !read_coordinate(curve, encoded.subspan(1, size), point.x))
    return false;
  const unsigned parity = encoded[0] & 1U;
  if (encoded.size() == 1 + size) {
    *point.form = static_cast<Word>(parity != 0 ? PointForm::odd_y : PointForm::even_y);
    return encoded[0] - parity == kCompressed;
  }
  *point.form = static_cast<Word>(PointForm::both_coordinates);
  return encoded.size() == 1 + 2 * size &&
         (encoded[0] == kUncompressed || encoded[0] == kHybrid + (encoded.back() & 1U)) &&
         read_coordinate(curve, encoded.last(size), point.y);
}

std::size_t write_point(const Constants& curve, std::span<const Word> x, std::span<const Word> y,
                        std::span<std::uint8_t> encoded) {
  const std::size_t size = x.size_bytes();
  if (curve.shape != Shape::weierstrass) {
    std::memcpy(encoded.data(), x.data(), size);
    return size;
  }
  encoded[0] = kUncompressed;
  tables::to_big_endian(x, encoded.subspan(1, size));
  tables::to_big_endian(y, encoded.subspan(1 + size, size));
  return 1 + 2 * size;
}

std::vector<std::uint8_t> PublicKey::compressed() const {
  const Bytes point = bytes();
  if (constants_of(curve_).shape != Shape::weierstrass) return {point.begin(), point.end()};
  const Bytes first = point.first(1 + curve_size(curve_));
  std::vector<std::uint8_t> result(first.begin(), first.end());
  result.at(0) = kCompressed + (point.back() & 1U);
  return result;
}

std::size_t max_signature_size(Curve curve, SignatureFormat format) noexcept {
  constexpr std::size_t kDerBytes = 8;  // three headers, and a zero before each number
  const bool is_der = format == SignatureFormat::der && curve != Curve::ed25519;
  return 2 * curve_size(curve) + (is_der ? kDerBytes : 0);
}

Status read_signature(const Constants& curve, SignatureFormat format, Bytes signature,
                      std::span<Word> r, std::span<Word> s) {
  const std::size_t size = r.size_bytes();
  Bytes first;
  Bytes second;
  if (format == SignatureFormat::raw || curve.shape == Shape::edwards) {
    if (signature.size() != 2 * size) return Status::malformed_signature;
    first = signature.first(size);
    second = signature.last(size);
  } else {
    // Two numbers in range never need a length of several bytes.
    if (signature.size() < 2 || signature[0] != kSequence || signature[1] >= kSignBit ||
        signature[1] != signature.size() - 2) {
      return Status::malformed_signature;
    }
    Bytes rest = signature.subspan(2);
    if (!take_integer(rest, first) || !take_integer(rest, second) || !rest.empty()) {
      return Status::malformed_signature;
    }
    if (first.size() > size || second.size() > size) return Status::bad_signature;
  }

  if (curve.shape == Shape::edwards) {
    std::memcpy(r.data(), first.data(), size);
    std::memcpy(s.data(), second.data(), size);
    return is_below_vartime(s, curve.order) ? Status::ok : Status::bad_signature;
  }
  const auto read = [&](Bytes bytes, std::span<Word> x) {
    tables::from_big_endian(bytes, x);
    return is_below_vartime(x, curve.order) &&
           std::ranges::any_of(x, [](Word w) { return w != 0; });
  };
  return read(first, r) && read(second, s) ? Status::ok : Status::bad_signature;
}

std::size_t write_signature(const Constants& curve, SignatureFormat format, std::span<const Word> r,
                            std::span<const Word> s, std::span<std::uint8_t> signature) {
  const std::size_t size = r.size_bytes();
  if (curve.shape == Shape::edwards) {
    std::memcpy(signature.data(), r.data(), size);
    std::memcpy(&signature[size], s.data(), size);
    return 2 * size;
  }
  if (format == SignatureFormat::raw) {
    tables::to_big_endian(r, signature.first(size));
    tables::to_big_endian(s, signature.subspan(size, size));
    return 2 * size;
  }
  const auto length =
      static_cast<std::size_t>(put_integer(s, put_integer(r, &signature[2])) - signature.data());
  signature[0] = kSequence;
  signature[1] = static_cast<std::uint8_t>(length - 2);
  return length;
}

}  // namespace residua::ec
