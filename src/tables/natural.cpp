#include "tables/natural.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>

#include "residua/arith/integer/limbs.hpp"

namespace residua::tables {
namespace {

static_assert(std::endian::native == std::endian::little, "words are copied to limbs as bytes");

using Limb = std::uint64_t;
using Limbs = SecretVector<Limb>;
constexpr unsigned kLimbBits = arith::kBitsOf<Limb>;

std::size_t limbs_for_words(std::size_t words) { return (words + 1) / 2; }

// Copies between word and limb arrays, truncating or padding with zeros.
template <class To, class From>
SecretVector<To> repacked(const From& from, std::size_t count) {
  SecretVector<To> to(count);
  const auto bytes = std::as_bytes(std::span(from));
  std::copy_n(bytes.begin(), std::min(bytes.size(), count * sizeof(To)),
              std::as_writable_bytes(std::span(to)).begin());
  return to;
}

// to[i] = from[count - 1 - i].
void copy_reversed(const std::uint8_t* from, std::uint8_t* to, std::size_t count) {
  std::size_t done = 0;
#pragma GCC unroll 4
  for (; done < count / sizeof(Limb) * sizeof(Limb); done += sizeof(Limb)) {
    Limb limb = 0;
    std::memcpy(&limb, from + count - done - sizeof limb, sizeof limb);
    limb = __builtin_bswap64(limb);
    std::memcpy(to + done, &limb, sizeof limb);
  }
  for (; done < count; ++done) to[done] = from[count - 1 - done];
}

// Both shifts take fewer than kLimbBits bits, and drop what leaves the array.
void shift_left(Limbs& x, unsigned bits) {
  if (bits == 0) return;
  for (std::size_t i = x.size() - 1; i > 0; --i) {
    x[i] = x[i] << bits | x[i - 1] >> (kLimbBits - bits);
  }
  x.front() <<= bits;
}

void shift_right(Limbs& x, unsigned bits) {
  if (bits == 0) return;
  for (std::size_t i = 0; i + 1 < x.size(); ++i) {
    x[i] = x[i] >> bits | x[i + 1] << (kLimbBits - bits);
  }
  x.back() >>= bits;
}

Limb mask_if_less(Limb a, Limb b) { return arith::widened<Limb>(arith::limbs_less(&a, &b, 1)); }

// Divides by a limb whose top bit is set. The processor's divider takes a time that depends on its
// operands, so this multiplies by a reciprocal (Moller and Granlund, "Improved division by
// invariant integers", algorithm 4).
class LimbDivider {
 public:
  // The reciprocal is floor((2^128 - 1) / divisor) - 2^64, found a bit at a time.
  explicit LimbDivider(Limb divisor) : divisor_(divisor) {
    Limb rest = ~divisor;
    for (unsigned bit = 0; bit < kLimbBits; ++bit) {
      const auto overflow = Mask::from_bit(static_cast<Word>(rest >> (kLimbBits - 1)));
      rest = rest << 1U | 1U;
      const Limb fits = arith::widened<Limb>(overflow) | ~mask_if_less(rest, divisor);
      rest -= divisor & fits;
      reciprocal_ = reciprocal_ << 1U | (fits & 1U);
    }
  }

  // min(floor((high 2^64 + low) / divisor), 2^64 - 1), for high <= divisor.
  [[nodiscard]] Limb quotient(Limb high, Limb low) const {
    Limb estimate = 0;
    const Limb fraction = arith::multiply_with_carry(reciprocal_, high, low, estimate);
    estimate += high + 1;
    Limb rest = low - estimate * divisor_;
    const Limb too_large = mask_if_less(fraction, rest);
    estimate -= too_large & 1U;
    rest += too_large & divisor_;
    estimate += ~mask_if_less(rest, divisor_) & 1U;
    return estimate | ~mask_if_less(high, divisor_);
  }

 private:
  Limb divisor_;
  Limb reciprocal_ = 0;
};

}  // namespace

void from_big_endian(std::span<const std::uint8_t> bytes, std::span<Word> words) {
  assert(bytes.size() <= words.size_bytes());
  auto* target = reinterpret_cast<std::uint8_t*>(words.data());
  copy_reversed(bytes.data(), target, bytes.size());
  std::fill(target + bytes.size(), target + words.size_bytes(), std::uint8_t{0});
}

void to_big_endian(NaturalView words, std::span<std::uint8_t> bytes) {
  assert(bytes.size() <= words.size_bytes());
  copy_reversed(reinterpret_cast<const std::uint8_t*>(words.data()), bytes.data(), bytes.size());
}

Natural natural_from_big_endian(std::span<const std::uint8_t> bytes) {
  Natural result((bytes.size() + sizeof(Word) - 1) / sizeof(Word));
  from_big_endian(bytes, result);
  return result;
}

Natural resized(NaturalView a, std::size_t words) { return repacked<Word>(a, words); }

Natural power_of_two(unsigned public_exponent) {
  Natural result(words_for_bits(public_exponent + 1));
  result.back() = Word{1} << public_exponent % arith::kWordBits;
  return result;
}

Mask equal(NaturalView a, NaturalView b) {
  const std::size_t words = std::max(a.size(), b.size());
  return arith::limbs_equal(resized(a, words).data(), resized(b, words).data(), words);
}

Mask less(NaturalView a, NaturalView b) {
  const std::size_t words = std::max(a.size(), b.size());
  return arith::limbs_less(resized(a, words).data(), resized(b, words).data(), words);
}

Natural add(NaturalView a, NaturalView b) {
  Natural sum = resized(a, std::max(a.size(), b.size()) + 1);
  arith::add_limbs(sum.data(), resized(b, sum.size()).data(), sum.size());
  return sum;
}

Natural subtract(NaturalView a, NaturalView b) {
  Natural difference = resized(a, a.size());
  arith::subtract_limbs(difference.data(), resized(b, a.size()).data(), a.size());
  return difference;
}

Natural multiply(NaturalView a, NaturalView b) {
  const Limbs x = repacked<Limb>(a, limbs_for_words(a.size()));
  const Limbs y = repacked<Limb>(b, limbs_for_words(b.size()));
  Limbs product(x.size() + y.size());
  arith::multiply_limbs(product.data(), x.data(), x.size(), y.data(), y.size());
  return repacked<Word>(product, a.size() + b.size());
}

// Knuth's algorithm D, with both of its possible corrections made under a mask at every step.
Natural remainder(NaturalView a, NaturalView m, unsigned m_bits) {
  assert(m_bits > 0 && words_for_bits(m_bits) <= m.size());
  const unsigned count = (m_bits + kLimbBits - 1) / kLimbBits;
  const unsigned shift = count * kLimbBits - m_bits;
  Limbs divisor = repacked<Limb>(m, count);
  // The extra limb takes the shift, and keeps the top `count` limbs below the divisor.
  Limbs rest = repacked<Limb>(a, std::max<std::size_t>(limbs_for_words(a.size()) + 1, count));
  shift_left(divisor, shift);
  shift_left(rest, shift);

  LimbDivider divider(divisor.back());
  for (std::size_t position = rest.size() - count; position-- > 0;) {
    Limb* window = &rest[position];
    Limb& top = window[count];
    const Limb quotient = divider.quotient(top, window[count - 1]);
    top -= arith::subtract_multiple(window, divisor.data(), quotient, count);
    for (int correction = 0; correction < 2; ++correction) {
      const auto negative = Mask::from_bit(static_cast<Word>(top >> (kLimbBits - 1)));
      top += arith::add_limbs_if(negative, window, divisor.data(), count);
    }
  }
  wipe(&divider, sizeof divider);
  shift_right(rest, shift);
  return repacked<Word>(rest, m.size());
}

}  // namespace residua::tables
