// The Weierstrass and Edwards laws behind one face, so that each multiplication is written once.
// An Entry is what a table holds: a point in the form that is quickest to add.
#pragma once

#include "residua/arith/algo/edwards.hpp"
#include "residua/arith/algo/value_machine.hpp"
#include "residua/arith/algo/weierstrass.hpp"
#include "residua/arith/curve/rows.hpp"

namespace residua::arith::curve {

template <class E, int Count>
struct Entry {
  static constexpr int kParts = Count;
  E part[Count];

  template <class Other>
  [[nodiscard]] RESIDUA_INLINE Entry<Other, Count> as() const {
    Entry<Other, Count> result;
    RESIDUA_UNROLL
    for (int i = 0; i < Count; ++i) result.part[i] = static_cast<Other>(part[i]);
    return result;
  }
};

// read(index) in each lane, by reading them all.
template <Field F, class Read>
RESIDUA_INLINE auto scanned(unsigned entries, typename F::Bits index, Read read) {
  auto chosen = read(0U);
  RESIDUA_ROLLED
  for (unsigned i = 1; i < entries; ++i) {
    const auto is_chosen = F::equal(index, typename F::Bits{} + opaque(i));
    const auto entry = read(i);
    RESIDUA_UNROLL_EVERYWHERE
    for (int j = 0; j < decltype(chosen)::kParts; ++j) {
      chosen.part[j] = select(is_chosen, entry.part[j], chosen.part[j]);
    }
  }
  return chosen;
}

template <Field F>
struct WeierstrassGroup {
  using E = typename F::Element;
  using Point = weierstrass::Jacobian<E>;
  static constexpr int kAffineParts = 2;  // x and y

  static RESIDUA_INLINE void negate_if(const F& field, typename F::Bits mask, Entry<E, 2>& q) {
    q.part[1] = select(mask, field.zero() - q.part[1], q.part[1]);
  }
  static RESIDUA_INLINE Point point_of(const Rows<F>& rows, const Entry<E, 2>& q) {
    return {q.part[0], q.part[1], rows.one()};
  }
  static RESIDUA_INLINE void add(Point& p, const Entry<E, 2>& q) {
    weierstrass::add_other_point(p, {q.part[0], q.part[1]});
  }
  static RESIDUA_INLINE void store(const Rows<F>& rows, const Point& p) {
    const auto cold = rows.cold();
    using Cold = typename decltype(cold)::Element;
    const auto [x, y, z] = weierstrass::to_projective<Cold>(
        {static_cast<Cold>(p.x), static_cast<Cold>(p.y), static_cast<Cold>(p.z)});
    const Cell target = rows.task().target;
    cold.store(target, x), cold.store(target + 1, y), cold.store(target + 2, z);
  }
};

template <Field F>
struct EdwardsGroup {
  using E = typename F::Element;
  using Point = edwards::PointOf<E>;      // whose T is still the product of t and u
  static constexpr int kAffineParts = 3;  // of a ScaledAddend; a projective entry has all four

  template <int Parts>
  static RESIDUA_INLINE void negate_if(const F& field, typename F::Bits mask, Entry<E, Parts>& q) {
    const E y_minus_x = q.part[0];
    q.part[0] = select(mask, q.part[1], y_minus_x);
    q.part[1] = select(mask, y_minus_x, q.part[1]);
    q.part[2] = select(mask, field.zero() - q.part[2], q.part[2]);
  }
  static RESIDUA_INLINE Point point_of(const Rows<F>& rows, const Entry<E, 3>& q) {
    return from_affine(q.part[1] - q.part[0], q.part[1] + q.part[0], rows.one());
  }
  static RESIDUA_INLINE Point from_affine(const E& x, const E& y, const E& one) {
    return {y, x, one, x, y};
  }
  static RESIDUA_INLINE Point from_projective(const E& x, const E& y, const E& z) {
    return {y * z, x * z, squared(z), x, y};
  }
  static RESIDUA_INLINE Entry<E, 4> entry_of(const Point& p, const E& twice_d) {
    return {{p.y - p.x, p.y + p.x, p.t * p.u * twice_d, p.z + p.z}};
  }

  static RESIDUA_INLINE void twice(Point& p) {
    ValueMachine<E> machine;
    edwards::double_point(machine, p);
  }
  template <int Parts>
  static RESIDUA_INLINE void add(Point& p, const Entry<E, Parts>& q) {
    ValueMachine<E> machine;
    edwards::extend(machine, p);
    if constexpr (Parts == kAffineParts) {
      const edwards::ScaledAddend<E, One> addend{q.part[0], q.part[1], q.part[2], {}};
      edwards::add_any_point(machine, p, addend);
    } else {
      const edwards::ScaledAddend<E> addend{q.part[0], q.part[1], q.part[2], q.part[3]};
      edwards::add_any_point(machine, p, addend);
    }
  }
  static RESIDUA_INLINE void store(const Rows<F>& rows, const Point& p) {
    const Cell target = rows.task().target;
    rows.store(target, p.x), rows.store(target + 1, p.y), rows.store(target + 2, p.z);
  }
};

}  // namespace residua::arith::curve
