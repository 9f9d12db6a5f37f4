// The task that checks a point from outside and finds its missing coordinate. It sets the outcome,
// and puts the generator in the place of a bad point. The point is public.
#pragma once

#include "residua/arith/curve/rows.hpp"
#include "residua/arith/integer/load_public.hpp"

namespace residua::arith::curve {

// The exponents of square roots are mostly runs of ones, which this takes eight bits at a time.
template <Field F, class E>
RESIDUA_INLINE E root_power(const Rows<F>& rows, const E& x) {
  constexpr int kRun = 8;
  const FieldInteger& exponent = rows.curve().root_exponent;
  E run = x;
  RESIDUA_ROLLED
  for (int i = 1; i < kRun; ++i) run = squared(run) * x;

  E power = rows.one();
  int ones = 0;  // squared for, but not yet multiplied in
  RESIDUA_ROLLED
  for (int bit = F::kWords * kWordBits - 1; bit >= 0; --bit) {
    const auto is_set = [&](int i) { return i >= 0 && (exponent[i / 32] >> i % 32 & 1U) != 0; };
    bool starts_run = ones == 0;
    RESIDUA_ROLLED
    for (int i = 0; starts_run && i < kRun; ++i) starts_run = is_set(bit - i);
    power = squared(power);
    if (starts_run || ones > 0) {
      ones = (ones + 1) % kRun;
      if (ones == 0) power = power * run;
    } else if (is_set(bit)) {
      power = power * x;
    }
  }
  return power;
}

template <Field F, class E>
RESIDUA_INLINE void store_decoded(const Rows<F>& rows, typename F::Bits is_good, const E& x,
                                  const E& y) {
  rows.store(Cell::point_x, select(is_good, x, rows.constant(rows.curve().generator_x)));
  rows.store(Cell::point_y, select(is_good, y, rows.constant(rows.curve().generator_y)));
  for (int lane = 0; lane < F::kLanes; ++lane) {
    *rows.at(Cell::outcome, lane) =
        concluded(rows.task(), outcome_if(F::lane(is_good, lane), kSound, Outcome::bad_point));
  }
}

// x^3 + a x + b.
template <Field F, class E>
RESIDUA_INLINE E weierstrass_cubic(const Rows<F>& rows, const E& x) {
  return (squared(x) + rows.constant(rows.curve().a)) * x + rows.constant(rows.curve().b);
}

// SEC 1, section 2.3.4.
template <Field F>
RESIDUA_INLINE void decode_weierstrass(const Rows<F>& rows) {
  using Bits = typename F::Bits;
  Lanes<Word, F::kLanes> forms;
  bool any_compressed = false;
  for (int lane = 0; lane < F::kLanes; ++lane) {
    forms[lane] = load_public(rows.at(Cell::given_form, lane));
    any_compressed |= forms[lane] != static_cast<Word>(PointForm::both_coordinates);
  }
  const auto has_form = [&](PointForm form) {
    return F::equal(F::gather(forms), Bits{} + static_cast<Word>(form));
  };

  const auto x = rows.load(Cell::given_x);
  const auto cubic = weierstrass_cubic(rows, x);
  auto y = rows.load(Cell::given_y);
  if (any_compressed) {
    const auto root = root_power(rows, cubic);
    y = select(has_form(PointForm::both_coordinates), y,
               select(is_odd(root) ^ has_form(PointForm::odd_y), rows.field().zero() - root, root));
  }
  store_decoded(rows, is_zero(squared(y) - cubic), x, y);
}

// RFC 8032, section 5.1.3, from given_y; but y need not be reduced, and 0 may have either sign.
template <Field F>
RESIDUA_INLINE void decode_edwards(const Rows<F>& rows) {
  constexpr unsigned kSignBit = F::kWords * kWordBits - 1;
  auto integers = rows.integers(Cell::given_y);
  for (int lane = 0; lane < F::kLanes; ++lane) integers[lane][F::kWords - 1] &= ~0U >> 1U;
  const auto y = rows.field().from_integers(integers);
  const auto u = squared(y) - rows.one();
  const auto v = squared(y) * rows.constant(rows.curve().b) + rows.one();

  auto x = u * root_power(rows, u * v);
  x = select(is_zero(v * squared(x) - u), x, x * rows.constant(rows.curve().root_of_minus_one));
  x = select(is_odd(x) ^ rows.bit(Cell::given_y, kSignBit), rows.field().zero() - x, x);
  store_decoded(rows, is_zero(v * squared(x) - u), x, y);
}

}  // namespace residua::arith::curve
