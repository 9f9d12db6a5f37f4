// Between GMP's integers and arrays of words. For public values: both take variable time.
#pragma once

#include <gmpxx.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <span>

#include "residua/arith/integer/word.hpp"

namespace residua {

static_assert(std::endian::native == std::endian::little && GMP_NUMB_BITS == 64);

// 1 for 0.
inline std::size_t bit_length(const mpz_class& n) {
  const std::size_t below = std::max<std::size_t>(mpz_size(n.get_mpz_t()), 1) - 1;
  return below * GMP_NUMB_BITS +
         std::bit_width(mpz_getlimbn(n.get_mpz_t(), static_cast<mp_size_t>(below)) | 1U);
}

inline void assign_words(mpz_class& n, std::span<const arith::Word> words) {
  const auto count = static_cast<mp_size_t>(words.size() / 2 + 1);
  mp_limb_t* limbs = mpz_limbs_write(n.get_mpz_t(), count);
  limbs[count - 1] = 0;
  if (!words.empty()) std::memcpy(limbs, words.data(), words.size_bytes());
  mpz_limbs_finish(n.get_mpz_t(), count);
}

inline mpz_class from_words(std::span<const arith::Word> words) {
  mpz_class n;
  assign_words(n, words);
  return n;
}

// n is not negative, and fits.
inline void to_words(const mpz_class& n, std::span<arith::Word> words) {
  assert(n >= 0 && bit_length(n) <= words.size() * arith::kWordBits);
  std::ranges::fill(words, 0);
  std::memcpy(words.data(), mpz_limbs_read(n.get_mpz_t()),
              std::min(words.size_bytes(), mpz_size(n.get_mpz_t()) * sizeof(mp_limb_t)));
}

}  // namespace residua
