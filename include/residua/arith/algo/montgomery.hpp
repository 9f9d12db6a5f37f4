// The curve B y^2 = x^3 + A x^2 + x, by its abscissas x = X/Z alone (Montgomery, 1987).
#pragma once

#include <utility>

#include "residua/arith/algo/formula.hpp"

namespace residua::arith::montgomery {

// The two laws take slots for a Formula, or elements for a ValueMachine. s and t are scratch.

// r = 2 p, where (A + 2) / 4 is the curve's numerator over its denominator. r may be p.
RESIDUA_ANY_OPERANDS
template <class Machine, class P, class C, class Scratch>
RESIDUA_INLINE void double_point(Machine& m, P& r, const P& p, const C& curve, Scratch& s,
                                 Scratch& t) {
  m.load(p.x), m.add(p.z), m.square(), m.store(s);
  m.load(p.x), m.subtract(p.z), m.square(), m.store(t);
  m.multiply(curve.denominator), m.store(r.z);
  m.multiply(s), m.store(r.x);
  m.load(s), m.subtract(t), m.store(t);
  m.multiply(curve.numerator), m.add(r.z), m.multiply(t), m.store(r.z);
}

// r = p + q, given p - q. Any places may coincide but r.x and difference.x. A difference of order
// 1 or 2 may give all zeros.
RESIDUA_ANY_OPERANDS
template <class Machine, class P, class D, class Scratch>
RESIDUA_INLINE void add_points(Machine& m, P& r, const P& p, const P& q, const D& difference,
                               Scratch& s, Scratch& t) {
  m.load(q.x), m.add(q.z), m.multiply_difference(p.x, p.z), m.store(s);
  m.load(p.x), m.add(p.z), m.multiply_difference(q.x, q.z), m.store(t);
  m.add(s), m.square(), m.multiply(difference.z), m.store(r.x);
  m.load(s), m.subtract(t), m.square(), m.multiply(difference.x), m.store(r.z);
}

struct Point {
  Slot x, z;

  static Point allocate(Formula& f) { return {f.allocate(), f.allocate()}; }
};

// (A + 2) / 4, as a fraction.
struct Curve {
  Slot numerator, denominator;
};

// The laws on slots.
class Laws {
 public:
  static constexpr unsigned kScratchSlots = 2;
  static constexpr unsigned kProducts = 6;  // of a doubling, or of an addition

  Laws(Formula& f, Slot scratch, Curve curve)
      : f_(f), s_(scratch), t_{scratch.index + 1}, curve_(curve) {}

  void copy(Point r, Point p) const {
    f_.load(p.x), f_.store(r.x);
    f_.load(p.z), f_.store(r.z);
  }

  void double_point(Point r, Point p) const { montgomery::double_point(f_, r, p, curve_, s_, t_); }
  void add(Point r, Point p, Point q, Point difference) const {
    add_points(f_, r, p, q, difference, s_, t_);
  }

  // r = k p and next = (k + 1) p, in slots apart from p's. k has `bits` bits, at least one, and
  // is_set(i) gives bit i. The steps disclose k.
  template <class Bit>
  void ladder_vartime(Point r, Point next, Point p, std::size_t bits, Bit is_set) const {
    copy(r, p);
    double_point(next, p);
    for (std::size_t bit = bits - 1; bit-- > 0;) {
      const auto [doubled, summed] = is_set(bit) ? std::pair(next, r) : std::pair(r, next);
      add(summed, r, next, p);
      double_point(doubled, doubled);
    }
  }

  // Two consecutive terms of an arithmetic progression become the next two. Their slots rotate.
  void advance(Point& previous, Point& current, Point step) const {
    const Point next{previous.z, previous.x};
    add(next, current, step, previous);
    previous = std::exchange(current, next);
  }

 private:
  Formula& f_;
  Slot s_, t_;
  Curve curve_;
};

}  // namespace residua::arith::montgomery
