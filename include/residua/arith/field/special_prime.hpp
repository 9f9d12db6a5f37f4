// The primes whose form makes reduction cheap.
#pragma once

#include <cstdint>
#include <type_traits>

#include "residua/arith/integer/words.hpp"

namespace residua::arith {

enum class Prime : std::uint8_t { p256, p384, secp256k1, sm2, p25519, p448 };

// 2^bits - deficit, plus a signed 2^(32 |t|) for each term t that is not 0.
struct PrimeForm {
  static constexpr int kMaxTerms = 3;
  int bits;
  Word deficit;
  int terms[kMaxTerms];

  [[nodiscard]] RESIDUA_INLINE constexpr int words() const { return (bits + 31) / 32; }
  // What the terms add at a word: -1, 0 or 1.
  [[nodiscard]] RESIDUA_INLINE constexpr int term_at(int word) const {
    int sign = 0;
    for (const int term : terms) sign += (term == word ? 1 : 0) - (term == -word ? 1 : 0);
    return sign;
  }
};

RESIDUA_INLINE constexpr PrimeForm form_of(Prime prime) {
  constexpr PrimeForm kForms[] = {{256, 1, {-7, 6, 3}},  {384, 1, {-4, -3, 1}}, {256, 977, {-1}},
                                  {256, 1, {-7, -3, 2}}, {255, 19, {}},         {448, 1, {-7}}};
  return kForms[static_cast<int>(prime)];
}

template <int N>
RESIDUA_INLINE constexpr Words<N> words_of(PrimeForm form) {
  Words<N> p{};
  std::int64_t column = -std::int64_t{form.deficit};
  for (int i = 0; i < N; ++i, column >>= kWordBits) {
    column += form.term_at(i) + (i == form.bits / 32 ? std::int64_t{1} << form.bits % 32 : 0);
    p[i] = static_cast<Word>(column);
  }
  return p;
}

// 2^exponent modulo the prime, for the compiler to work out.
template <int N>
RESIDUA_INLINE constexpr Words<N> power_of_two(PrimeForm form, int exponent) {
  const Words<N> p = words_of<N>(form);
  Words<N> x = from_word<N>(1);
  for (; exponent > 0; --exponent) {
    Words<N> lower{};
    DoubleWord doubled = 0;
    std::int64_t difference = 0;
    for (int i = 0; i < N; ++i, doubled >>= kWordBits, difference >>= kWordBits) {
      x[i] = static_cast<Word>(doubled += 2 * DoubleWord{x[i]});
      lower[i] = static_cast<Word>(difference += std::int64_t{x[i]} - p[i]);
    }
    if (difference == 0 || doubled != 0) x = lower;
  }
  return x;
}

// Calls body(constant), where the constant's type names the prime.
template <class Body, int Index = 0>
auto with_prime(Prime prime, Body body) {
  constexpr auto kPrime = static_cast<Prime>(Index);
  if constexpr (kPrime != Prime::p448) {
    if (prime != kPrime) return with_prime<Body, Index + 1>(prime, body);
  }
  return body(std::integral_constant<Prime, kPrime>());
}

}  // namespace residua::arith
