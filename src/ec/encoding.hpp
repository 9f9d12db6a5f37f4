// Points and signatures between their bytes and a row's integers. All of it is public.
#pragma once

#include <span>

#include "ec/curves.hpp"

namespace residua::ec {

// Each span is one of the curve's integers.
struct GivenPoint {
  std::span<Word> x, y;
  Word* form;
};

// False if the bytes cannot be a point. Whether it is on the curve is for the decoding task to say.
bool read_point(const Constants& curve, Bytes encoded, const GivenPoint& point);
// Uncompressed. On the other shapes `x` is already the encoding. Returns the bytes written.
std::size_t write_point(const Constants& curve, std::span<const Word> x, std::span<const Word> y,
                        std::span<std::uint8_t> encoded);

// Status::ok if it is well formed, with r and s in range.
Status read_signature(const Constants& curve, SignatureFormat format, Bytes signature,
                      std::span<Word> r, std::span<Word> s);
// Returns the bytes written, at most max_signature_size().
std::size_t write_signature(const Constants& curve, SignatureFormat format, std::span<const Word> r,
                            std::span<const Word> s, std::span<std::uint8_t> signature);

}  // namespace residua::ec
