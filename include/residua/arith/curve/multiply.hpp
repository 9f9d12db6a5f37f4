// The tasks that multiply a point by a scalar. Each leaves a projective product at its target.
#pragma once

#include "residua/arith/algo/montgomery.hpp"
#include "residua/arith/curve/groups.hpp"
#include "residua/arith/curve/scalar.hpp"

namespace residua::arith::curve {

// For a lookup that leaves no entry in memory.
struct KeepsNothing {
  template <int EntryWords>
  static RESIDUA_INLINE void wipe() {}
};

// The ways to read one of a public table's entries, each of Parts elements. There is a third in
// tensor_lookup.cuh.
struct IndexedLookupVartime : KeepsNothing {
  // The same for all lanes.
  template <int Parts, Field F>
  static RESIDUA_INLINE Entry<typename F::Element, Parts> read(const F& field, const Word* table,
                                                               unsigned /*entries*/, Word index) {
#ifdef RESIDUA_TAINT_CHECK
    __msan_check_mem_is_initialized(&index, sizeof index);  // it passes any address for a copy
#endif
    Entry<typename F::Element, Parts> entry;
    RESIDUA_UNROLL_EVERYWHERE
    for (int i = 0; i < Parts; ++i) {
      entry.part[i] = field.table_entry(table + (index * Parts + i) * F::kTableForm.words());
    }
    return entry;
  }
};

struct MaskedLookup : KeepsNothing {
  template <int Parts, Field F>
  static RESIDUA_INLINE auto read(const F& field, const Word* table, unsigned entries,
                                  typename F::Bits index) {
    return scanned<F>(entries, index, [&](unsigned i) {
      return IndexedLookupVartime::read<Parts>(field, table, entries, i);
    });
  }
};

// base_scalar times the generator. Row i of the table has the odd multiples of 2^(w i) times it.
RESIDUA_ANY_OPERANDS
template <template <class> class GroupOf, class Lookup, Field F>
RESIDUA_INLINE void multiply_base(const Rows<F>& rows) {
  using Group = GroupOf<F>;
  constexpr unsigned kEntryWords = Group::kAffineParts * F::kTableForm.words();
  const unsigned window = rows.task().base_window;
  const unsigned entries = 1U << (window - 1);
  const unsigned count = rows.curve().windows(window);
  const auto negates = rows.bit(Cell::base_scalar, 0);

  typename Group::Point sum{};
  RESIDUA_ROLLED
  for (unsigned place = count; place-- > 0;) {
    const auto digit = digit_of(rows, Cell::base_scalar, window, place, count);
    auto entry = Lookup::template read<Group::kAffineParts>(
        rows.field(), rows.base_table() + place * entries * kEntryWords, entries, digit.index);
    Group::negate_if(rows.field(), digit.is_negative ^ negates, entry);
    if (place + 1 == count) {
      sum = Group::point_of(rows, entry);
    } else {
      Group::add(sum, entry);
    }
  }
  Lookup::template wipe<kEntryWords>();
  Group::store(rows, sum);
}

// Fills the table with the point's odd multiples, all with one Z, which it returns. They are then
// affine points of an isomorphic curve (Longa and Miri, 2008), at the cost of no inversion.
template <Field F, class E, unsigned Entries>
RESIDUA_INLINE E tabulate_odd_multiples(const Rows<F>& rows, Entry<E, 2> (&table)[Entries]) {
  const weierstrass::Affine<E> point{rows.load(Cell::point_x), rows.load(Cell::point_y)};
  weierstrass::Jacobian<E> twice{point.x, point.y, rows.one()};
  weierstrass::Jacobian<E> multiple = twice;
  weierstrass::double_point(twice, rows.constant(rows.curve().a));
  const weierstrass::Affine<E> first = weierstrass::rescaled(point, twice.z);
  multiple.x = first.x, multiple.y = first.y;

  E growth[Entries - 1];
  RESIDUA_ROLLED
  for (unsigned i = 0; i + 1 < Entries; ++i) {
    table[i] = {{multiple.x, multiple.y}};
    growth[i] = weierstrass::add_other_point(multiple, {twice.x, twice.y});
  }
  table[Entries - 1] = {{multiple.x, multiple.y}};
  E factor = rows.one();
  RESIDUA_ROLLED
  for (unsigned i = Entries - 1; i-- > 0;) {
    factor = factor * growth[i];
    const auto [x, y] = weierstrass::rescaled({table[i].part[0], table[i].part[1]}, factor);
    table[i] = {{x, y}};
  }
  return twice.z * factor;
}

// point_scalar times the point.
template <Field F>
RESIDUA_INLINE void multiply_weierstrass(const Rows<F>& rows) {
  using Group = WeierstrassGroup<F>;
  using E = typename F::Element;
  const auto cold = rows.cold();
  using Cold = typename decltype(cold)::Element;
  constexpr unsigned kEntries = 1U << (kWeierstrassWindow - 1);

  Entry<Cold, 2> table[kEntries];
  const Cold table_z = tabulate_odd_multiples(cold, table);
  const auto a = static_cast<E>(cold.constant(rows.curve().a) * squared(squared(table_z)));
  const bool has_a = !rows.curve().a_is_zero;
  const unsigned count = rows.curve().windows(kWeierstrassWindow);
  const auto negates = rows.bit(Cell::point_scalar, 0);

  typename Group::Point sum{};
  RESIDUA_ROLLED
  for (unsigned place = count; place-- > 0;) {
    if (place + 1 < count) {
      E a_z4 = a;
      E growth = sum.z;
      if (has_a) growth = squared(squared(growth));
      RESIDUA_ROLLED
      for (unsigned i = 0; i < kWeierstrassWindow; ++i) {
        if (has_a) a_z4 = a_z4 * growth;
        growth = weierstrass::double_point(sum, a_z4);
      }
    }
    const auto digit = digit_of(rows, Cell::point_scalar, kWeierstrassWindow, place, count);
    auto entry =
        scanned<F>(kEntries, digit.index, [&](unsigned i) { return table[i].template as<E>(); });
    Group::negate_if(rows.field(), digit.is_negative ^ negates, entry);
    if (place + 1 == count) {
      sum = Group::point_of(rows, entry);
    } else {
      Group::add(sum, entry);
    }
    keep_in_step();
  }
  sum.z = static_cast<E>(static_cast<Cold>(sum.z) * table_z);
  Group::store(rows, sum);
}

// The other product, less point_scalar times the point. The point may have any order, so the scalar
// is not recoded: an even one is taken as the next, and the point is added back.
template <Field F>
RESIDUA_INLINE void multiply_edwards(const Rows<F>& rows) {
  using Group = EdwardsGroup<F>;
  using E = typename F::Element;
  const auto cold = rows.cold();
  using ColdGroup = EdwardsGroup<decltype(rows.field().cold())>;
  using Cold = typename ColdGroup::E;
  constexpr unsigned kEntries = 1U << (kEdwardsWindow - 1);
  const auto twice_d = [&] {
    const Cold d = cold.constant(rows.curve().b);
    return d + d;
  };
  const auto neutral = [&] {
    const Cold one = cold.one();
    return ColdGroup::from_affine(cold.field().zero(), one, one);
  };

  Entry<Cold, 4> table[kEntries];
  auto multiple =
      ColdGroup::from_affine(cold.load(Cell::point_x), cold.load(Cell::point_y), cold.one());
  auto twice = multiple;
  ColdGroup::twice(twice);
  const Entry<Cold, 4> step = ColdGroup::entry_of(twice, twice_d());
  RESIDUA_ROLLED
  for (unsigned i = 0; i < kEntries; ++i) {
    if (i > 0) ColdGroup::add(multiple, step);
    table[i] = ColdGroup::entry_of(multiple, twice_d());
  }

  const unsigned count = rows.curve().windows(kEdwardsWindow);
  auto sum = Group::from_affine(rows.field().zero(), rows.one(), rows.one());
  // Two more turns than digits, so that the kernel holds one addition.
  RESIDUA_ROLLED
  for (unsigned turn = 0; turn < count + 2; ++turn) {
    Entry<E, 4> entry;
    if (turn < count) {
      RESIDUA_ROLLED
      for (unsigned i = 0; turn > 0 && i < kEdwardsWindow; ++i) Group::twice(sum);
      const auto digit =
          digit_of(rows, Cell::point_scalar, kEdwardsWindow, count - 1 - turn, count);
      entry =
          scanned<F>(kEntries, digit.index, [&](unsigned i) { return table[i].template as<E>(); });
      Group::negate_if(rows.field(), ~digit.is_negative, entry);
    } else if (turn == count) {
      const Entry<Cold, 4> nothing = ColdGroup::entry_of(neutral(), twice_d());
      entry = scanned<F>(2, rows.bits(Cell::point_scalar, 0, 1), [&](unsigned is_odd) {
        return (is_odd != 0 ? nothing : table[0]).template as<E>();
      });
    } else {
      const auto other = ColdGroup::from_projective(
          cold.load(Cell::other_x), cold.load(Cell::other_y), cold.load(Cell::other_z));
      entry = ColdGroup::entry_of(other, twice_d()).template as<E>();
    }
    Group::add(sum, entry);
  }
  Group::store(rows, sum);
}

// The secret times the point whose abscissa is given_x (RFC 7748, section 5). The product has no Y.
template <Field F>
RESIDUA_INLINE void multiply_montgomery(const Rows<F>& rows) {
  using E = typename F::Element;
  struct Point {
    E x, z;
  };
  const struct {
    E x;
    One z;
  } base{rows.load(Cell::given_x), {}};
  const struct {
    decltype(rows.field().small(0)) numerator;
    One denominator;
  } curve{rows.field().small(rows.curve().a[0]), {}};

  Point low{rows.one(), rows.field().zero()};
  Point high{base.x, low.x};
  typename F::Bits swapped{};
  RESIDUA_ROLLED
  for (unsigned position = rows.curve().scalar_bits; position-- > 0;) {
    // The sum is the same either way round, so only the point to be doubled is chosen.
    const auto bit = rows.bit(Cell::secret, position);
    const auto swaps = bit ^ swapped;
    swapped = bit;
    const Point chosen{select(swaps, high.x, low.x), select(swaps, high.z, low.z)};
    ValueMachine<E> machine;
    E s;
    E t;
    montgomery::add_points(machine, high, low, high, base, s, t);
    montgomery::double_point(machine, low, chosen, curve, s, t);
  }
  rows.store(rows.task().target, select(swapped, high.x, low.x));
  rows.store(rows.task().target + 2, select(swapped, high.z, low.z));
}

}  // namespace residua::arith::curve
