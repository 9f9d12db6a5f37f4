// Montgomery products of eight numbers at a time, in n limbs of 52 bits, with R = 2^(52 n).
//
// A product is summed in columns, whose carries wait until the end. A column takes at most 4 n
// halves of limb products and one carry, so it cannot overflow while n < 1024. Operands and
// results have limbs below 2^52, and the result is below x y / R + N.
//
// Every kernel adds rows to a sliding window of columns held in registers. A row touches each
// column twice, so ten columns hide a latency of 4 cycles on two multipliers. A product takes
// 4 n^2 multiplier instructions and a square 3 n^2 + n.
#pragma once

#include "residua/arith/ring/ifma_vector.hpp"

namespace residua::arith::ifma {

// The widest window that divides a number's limbs evenly and leaves registers for the operands.
// A number longer than its window is cut into strips.
template <int Limbs>
inline constexpr int kWindowLimbs = Limbs <= 20       ? Limbs
                                    : Limbs % 20 == 0 ? 20
                                    : Limbs % 15 == 0 ? 15
                                                      : 12;

// Size columns, and one more for the high half of a row's last product.
template <int Size>
struct Window {
  Vector column[Size + 1];

  RESIDUA_INLINE void load(const Vector* columns) {
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < Size; ++i) column[i] = columns[i];
  }
  RESIDUA_INLINE void store(Vector* columns) const {
    RESIDUA_IFMA_UNROLL
    for (int i = 0; i < Size; ++i) columns[i] = column[i];
  }
  // Drops the lowest column. Clang would turn a loop into memmove, and so lose the registers.
  template <int First = 0>
  RESIDUA_INLINE void slide() {
    column[First] = column[First + 1];
    if constexpr (First + 1 < Size) slide<First + 1>();
  }

  // Adds factor * limbs[First, Last), each product at its limb's column.
  template <int First = 0, int Last = Size>
  RESIDUA_INLINE void add_row(Vector factor, const Vector* limbs) {
    RESIDUA_IFMA_UNROLL
    for (int i = First; i < Last; ++i) {
      const Vector limb = in_register(limbs[i]);
      column[i] = add_low(column[i], factor, limb);
      column[i + 1] = add_high(column[i + 1], factor, limb);
    }
  }

  // The multiple of the modulus that makes column i divisible by 2^52.
  [[nodiscard]] RESIDUA_INLINE Vector quotient(int i, Vector inverse) const {
    return add_low(Vector{}, column[i], inverse);
  }
  // Adds that multiple of the modulus's lowest limb. It rounds column 0 up to a multiple of 2^52,
  // so the carry is known without the product's low half.
  RESIDUA_INLINE void cancel_lowest(Vector quotient, const Vector* modulus) {
    column[1] = add_high(column[1] + ((column[0] + kLimbMask) >> kLimbBits), quotient, modulus[0]);
  }
};

// Turns columns into limbs. Returns the carry out, which a whole product never has.
template <int Size>
RESIDUA_INLINE Vector carry_into(Vector* limbs, const Vector* columns, Vector carry = Vector{}) {
  RESIDUA_IFMA_UNROLL
  for (int i = 0; i < Size; ++i) {
    const Vector sum = columns[i] + carry;
    limbs[i] = sum & kLimbMask;
    carry = sum >> kLimbBits;
  }
  return carry;
}

// Cancels the lowest Size of 2 Size columns with multiples of the modulus's lowest Size limbs.
// Returns the upper columns, and passes each multiple to keep(row, multiple).
template <int Size, class Keep>
RESIDUA_INLINE Window<Size> cancel_columns(const Vector* columns, const Vector* modulus,
                                           Vector inverse, Keep keep) {
  // Each quotient is started in the middle of the row before, which hides its latency.
  constexpr int kMiddle = Size < 4 ? 2 : Size / 2;
  Window<Size> window;
  window.load(columns);
  Vector quotient = window.quotient(0, inverse);
  RESIDUA_IFMA_UNROLL
  for (int row = 0; row < Size; ++row) {
    modulus = reloaded(modulus);
    keep(row, quotient);
    window.column[Size] = columns[Size + row];
    window.cancel_lowest(quotient, modulus);
    window.template add_row<1, kMiddle>(quotient, modulus);
    const Vector next = window.quotient(1, inverse);
    window.template add_row<kMiddle, Size>(quotient, modulus);
    window.slide();
    quotient = next;
  }
  return window;
}

// Passes each of the 2 Size columns of x^2 to emit(index, column).
template <int Size, class Emit>
RESIDUA_INLINE void square_columns(const Vector* x, Emit emit) {
  Vector cross[2 * Size] = {};
  // Row k multiplies limb k by those below it, which completes column k.
  RESIDUA_IFMA_UNROLL
  for (int k = 0; k < 2 * Size; ++k) {
    x = reloaded(x);
    if (k < Size) {
      const Vector factor = x[k];
      RESIDUA_IFMA_UNROLL
      for (int i = 0; i < k; ++i) {
        const Vector limb = in_register(x[i]);
        cross[k + i] = add_low(cross[k + i], factor, limb);
        cross[k + i + 1] = add_high(cross[k + i + 1], factor, limb);
      }
    }
    const Vector doubled = cross[k] + cross[k];
    const Vector root = x[k / 2];
    emit(k, k % 2 == 0 ? add_low(doubled, root, root) : add_high(doubled, root, root));
  }
}

template <int Size>
[[gnu::noinline]] void multiply_resident(Vector* x, const Vector* y, const Vector* modulus,
                                         Vector inverse) {
  Window<Size> window{};
#pragma GCC unroll 1
  for (int row = 0; row < Size; ++row) {
    const Vector* limbs = reloaded(x);
    modulus = reloaded(modulus);
    const Vector factor = y[row];
    window.column[Size] = Vector{};
    window.template add_row<0, Size / 2>(factor, limbs);
    const Vector quotient = window.quotient(0, inverse);
    window.template add_row<Size / 2, Size>(factor, limbs);
    window.cancel_lowest(quotient, modulus);
    window.template add_row<1, Size>(quotient, modulus);
    window.slide();
  }
  carry_into<Size>(x, window.column);
}

// `columns` is scratch space for 2 Size vectors.
template <int Size>
[[gnu::noinline]] void square_resident(Vector* x, const Vector* modulus, Vector inverse,
                                       Vector* columns) {
  square_columns<Size>(x, [columns](int i, Vector column) { columns[i] = column; });
  const auto window = cancel_columns<Size>(reloaded(columns), modulus, inverse, [](int, Vector) {});
  carry_into<Size>(x, window.column);
}

// columns += strip[0, Strip) * limbs[0, count).
template <int Strip>
[[gnu::noinline]] void add_strip(Vector* columns, const Vector* strip, const Vector* limbs,
                                 int count) {
  Window<Strip> window;
  window.load(columns);
  // Unrolled, this would save the moves of slide() but is slower, being too long to stay decoded.
#pragma GCC unroll 1
  for (int row = 0; row < count; ++row) {
    window.column[Strip] = columns[Strip + row];
    window.add_row(limbs[row], reloaded(strip));
    columns[row] = window.column[0];
    window.slide();
  }
  window.store(columns + count);
}

// x = the 2 count columns / R mod N.
template <int Strip>
[[gnu::noinline]] void reduce_strips(Vector* x, const Vector* modulus, Vector inverse,
                                     Vector* columns, int count) {
  for (int done = 0; done < count; done += Strip, columns += Strip) {
    // The quotients take the place of the columns that they cancel.
    const auto keep = [columns](int row, Vector quotient) { columns[row] = quotient; };
    cancel_columns<Strip>(columns, modulus, inverse, keep).store(columns + Strip);
    add_strip<Strip>(columns + Strip, columns, modulus + Strip, count - Strip);
  }
  Vector carry{};
  for (int i = 0; i < count; i += Strip) carry = carry_into<Strip>(x + i, columns + i, carry);
}

template <int Strip>
[[gnu::noinline]] void multiply_strips(Vector* columns, const Vector* x, const Vector* y,
                                       int count) {
  for (int i = 0; i < 2 * count; i += Strip) Window<Strip>{}.store(columns + i);
  for (int i = 0; i < count; i += Strip) add_strip<Strip>(columns + i, x + i, y, count);
}

template <int Strip>
[[gnu::noinline]] void square_strips(Vector* columns, const Vector* x, int count) {
  for (int i = 0; i < 2 * count; i += Strip) Window<Strip>{}.store(columns + i);
  for (int i = Strip; i < count; i += Strip) add_strip<Strip>(columns + i, x + i, x, i);
  for (int i = 0; i < count; i += Strip, columns += 2 * Strip) {
    square_columns<Strip>(x + i,
                          [columns](int k, Vector column) { columns[k] += columns[k] + column; });
  }
}

// x = x y / R mod N, where `inverse` is -1/N mod 2^52 and `columns` is scratch for 2 Size vectors.
template <int Size>
RESIDUA_INLINE void montgomery_multiply(Vector* x, const Vector* y, const Vector* modulus,
                                        Vector inverse, Vector* columns) {
  if constexpr (Size == kWindowLimbs<Size>) {
    multiply_resident<Size>(x, y, modulus, inverse);
  } else {
    static_assert(Size % kWindowLimbs<Size> == 0);
    multiply_strips<kWindowLimbs<Size>>(columns, x, y, Size);
    reduce_strips<kWindowLimbs<Size>>(x, modulus, inverse, columns, Size);
  }
}

template <int Size>
RESIDUA_INLINE void montgomery_square(Vector* x, const Vector* modulus, Vector inverse,
                                      Vector* columns) {
  if constexpr (Size == kWindowLimbs<Size>) {
    square_resident<Size>(x, modulus, inverse, columns);
  } else {
    square_strips<kWindowLimbs<Size>>(columns, x, Size);
    reduce_strips<kWindowLimbs<Size>>(x, modulus, inverse, columns, Size);
  }
}

}  // namespace residua::arith::ifma
