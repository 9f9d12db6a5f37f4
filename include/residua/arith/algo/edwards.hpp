// The twisted Edwards curve -x^2 + y^2 = 1 + d x^2 y^2 in extended coordinates: x = X/Z, y = Y/Z
// and T = X Y / Z. The laws are those of Hisil, Wong, Carter and Dawson (2008).
//
// They work through a Machine. For a Formula, which records them, and a LawMachine, the point is in
// the first slots. For a ValueMachine it is a PointOf elements.
#pragma once

#include "residua/arith/ring/ring.hpp"

namespace residua::arith {

// A slot whose index is part of its type.
template <unsigned Index>
struct FixedSlot : Slot {
  RESIDUA_INLINE constexpr FixedSlot() : Slot() { index = Index; }
};

namespace edwards {

// After a doubling or an addition, T is still the product of t and u: extend() forms it.
struct Point {
  static constexpr unsigned kSlots = 5;
  FixedSlot<0> y;  // the busiest first
  FixedSlot<1> x;
  FixedSlot<2> z;
  FixedSlot<3> t;
  FixedSlot<4> u;
};

template <class Element>
struct PointOf {
  Element y, x, z, t, u;
};

// A point that is ready for add_any_point(), with its coordinates scaled as one likes. An affine
// one is scaled by 1/2, so that twice_z is One.
template <class Element, class TwiceZ = Element>
struct ScaledAddend {
  Element y_minus_x, y_plus_x, twice_dt;
  TwiceZ twice_z;
};

// A point that is ready for add_point(), in consecutive slots.
struct Addend {
  static constexpr unsigned kSlots = 4;
  RESIDUA_INLINE explicit Addend(Slot first)
      : y_minus_x(first),
        y_plus_x{first.index + 1},
        twice_z{first.index + 2},
        twice_t{first.index + 3} {}
  Slot y_minus_x, y_plus_x, twice_z, twice_t;
};

inline constexpr unsigned kDoublingProducts = 7;
inline constexpr unsigned kAdditionProducts = 8;  // with extend()

// From E in t, F in z, G in y and H in u.
template <class Machine, class P = Point>
RESIDUA_INLINE void finish(Machine& m, P&& p = {}) {
  m.load(p.z), m.multiply(p.t), m.store(p.x);
  m.load(p.z), m.multiply(p.y), m.store(p.z);
  m.load(p.y), m.multiply(p.u), m.store(p.y);
}

template <class Machine, class P = Point>
RESIDUA_INLINE void extend(Machine& m, P&& p = {}) {
  m.load(p.t), m.multiply(p.u), m.store(p.t);
}

// Does not read T. X and Y may together sum kMaxSumTerms terms.
template <class Machine, class P = Point>
RESIDUA_INLINE void double_point(Machine& m, P&& p = {}) {
  m.load(p.y), m.add(p.x), m.square(), m.store(p.t);
  m.load(p.y), m.square(), m.store(p.y);
  m.load(p.x), m.square(), m.store(p.x);
  m.add(p.y), m.store(p.u);
  m.subtract(p.t), m.store(p.t);
  m.load(p.x), m.subtract(p.y), m.store(p.y);
  m.load(p.z), m.square(), m.twice(), m.add(p.y), m.store(p.z);
  finish(m, p);
}

// Adds any q, if d is no square. Needs T. 7 products, or 6 for an affine q.
template <class Machine, class P, class Q>
RESIDUA_INLINE void add_any_point(Machine& m, P& p, const Q& q) {
  m.load(p.t), m.multiply(q.twice_dt), m.store(p.u);
  m.load(p.y), m.subtract(p.x), m.multiply(q.y_minus_x), m.store(p.t);
  m.load(p.y), m.add(p.x), m.multiply(q.y_plus_x), m.store(p.x);
  m.load(p.z), m.multiply(q.twice_z), m.store(p.z);
  m.add(p.u), m.store(p.y);
  m.load(p.z), m.subtract(p.u), m.store(p.z);
  m.load(p.x), m.add(p.t), m.store(p.u);
  m.load(p.x), m.subtract(p.t), m.store(p.t);
  finish(m, p);
}

// Adds q, or subtracts it, without d. Needs T. If the two points are equal, or differ by one of
// order 2 or 4, the result may be all zeros.
template <class Machine>
RESIDUA_INLINE void add_point(Machine& m, Addend q, bool subtract) {
  const Point p;
  m.load(p.t), m.multiply(q.twice_z), m.store(p.u);
  m.load(p.z), m.multiply(q.twice_t), m.store(p.z);
  if (subtract) {
    m.load(p.u), m.subtract(p.z), m.store(p.t);
    m.load(p.u), m.add(p.z), m.store(p.u);
  } else {
    m.add(p.u), m.store(p.t);
    m.load(p.u), m.subtract(p.z), m.store(p.u);
  }
  m.load(p.y), m.subtract(p.x), m.multiply(subtract ? q.y_minus_x : q.y_plus_x), m.store(p.z);
  m.load(p.y), m.add(p.x), m.multiply(subtract ? q.y_plus_x : q.y_minus_x), m.store(p.x);
  m.add(p.z), m.store(p.y);
  m.load(p.x), m.subtract(p.z), m.store(p.z);
  finish(m, p);
}

// q = the point. Needs T.
template <class Machine>
RESIDUA_INLINE void save_addend(Machine& m, Addend q) {
  const Point p;
  m.load(p.t), m.twice(), m.store(q.twice_t);
  m.load(p.z), m.twice(), m.store(q.twice_z);
  m.load(p.y), m.add(p.x), m.store(q.y_plus_x);
  m.load(p.y), m.subtract(p.x), m.store(q.y_minus_x);
}

// The point = q, without T. X and Y sum four terms each.
template <class Machine>
RESIDUA_INLINE void load_addend(Machine& m, Addend q) {
  const Point p;
  m.load(q.twice_z), m.store(p.z);
  m.load(q.y_plus_x), m.subtract(q.y_minus_x), m.store(p.x);
  m.load(q.y_plus_x), m.add(q.y_minus_x), m.store(p.y);
}

}  // namespace edwards
}  // namespace residua::arith
