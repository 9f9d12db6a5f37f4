// Exponentiation, for every ring.
#pragma once

#include <algorithm>
#include <span>

#include "residua/arith/algo/formula.hpp"

namespace residua::arith {

constexpr unsigned table_slots(unsigned window) { return (1U << window) - 1; }

// x = x^exponent for a secret exponent below 2^bits, by fixed windows. Each window reads the whole
// table, which is table_slots(window) slots. Costs about bits (1 + 1/window) + 2^window products.
inline void power(Formula& f, Integer exponent, unsigned bits, unsigned window, Slot table) {
  f.store(table);
  for (unsigned entry = 2; entry <= table_slots(window); ++entry) {
    const Slot target{table.index + entry - 1};
    const Slot half{table.index + entry / 2 - 1};
    if (entry % 2 == 0) {
      f.multiply(target, half, half);
    } else {
      f.multiply(target, Slot{target.index - 1}, table);
    }
  }

  f.set_one();
  if (bits == 0) return;
  unsigned position = (bits - 1) / window * window;
  f.select(table, {exponent, position, bits - position});
  while (position > 0) {
    position -= window;
    f.square(window);
    f.multiply(table, Digit{exponent, position, window});
  }
}

// What the lanes' exponents have in common: the bits set in any of them, and in all of them.
struct ExponentBits {
  std::span<const Word> in_any;
  std::span<const Word> in_all;

  [[nodiscard]] bool any(unsigned bit) const { return is_set(in_any, bit); }
  [[nodiscard]] bool all(unsigned bit) const { return is_set(in_all, bit); }
  // Of the longest exponent.
  [[nodiscard]] unsigned length() const {
    auto bits = static_cast<unsigned>(in_any.size()) * kWordBits;
    while (bits > 0 && !any(bits - 1)) --bits;
    return bits;
  }

 private:
  static bool is_set(std::span<const Word> words, unsigned bit) {
    return (words[bit / kWordBits] >> bit % kWordBits & 1U) != 0;
  }
};

// x = base^exponent, by square and multiply. The steps disclose `shape`, and nothing of the base.
inline void power_vartime(Formula& f, Slot base, Integer exponent, ExponentBits shape) {
  bool started = false;
  for (unsigned bit = shape.length(); bit-- > 0;) {
    if (started) f.square();
    if (!shape.any(bit)) continue;
    if (shape.all(bit)) {
      started ? f.multiply(base) : f.load(base);
    } else {
      if (!started) f.set_one();
      f.multiply(base, Digit{exponent, bit, 1});
    }
    started = true;
  }
  if (!started) f.set_one();
}

}  // namespace residua::arith
