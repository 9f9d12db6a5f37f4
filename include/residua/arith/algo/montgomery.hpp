// The curve B y^2 = x^3 + A x^2 + x, by its abscissas x = X/Z alone (Montgomery, 1987).
#pragma once

#include <utility>

#include "residua/arith/algo/formula.hpp"

namespace residua::arith::montgomery {

struct Point {
  Slot x, z;

  static Point allocate(Formula& f) { return {f.allocate(), f.allocate()}; }
};

// (A + 2) / 4, as a fraction.
struct Curve {
  Slot numerator, denominator;
};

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

  // r = 2 p. r may be p.
  void double_point(Point r, Point p) const {
    f_.load(p.x), f_.add(p.z), f_.square(), f_.store(s_);
    f_.load(p.x), f_.subtract(p.z), f_.square(), f_.store(t_);
    f_.multiply(curve_.denominator), f_.store(r.z);
    f_.multiply(s_), f_.store(r.x);
    f_.load(s_), f_.subtract(t_), f_.store(t_);
    f_.multiply(curve_.numerator), f_.add(r.z), f_.multiply(t_), f_.store(r.z);
  }

  // r = p + q, given p - q. Any slots may coincide but r.x and difference.x. A difference of
  // order 1 or 2 may give all zeros.
  void add(Point r, Point p, Point q, Point difference) const {
    f_.load(q.x), f_.add(q.z), f_.multiply_difference(p.x, p.z), f_.store(s_);
    f_.load(p.x), f_.add(p.z), f_.multiply_difference(q.x, q.z), f_.store(t_);
    f_.add(s_), f_.square(), f_.multiply(difference.z), f_.store(r.x);
    f_.load(s_), f_.subtract(t_), f_.square(), f_.multiply(difference.x), f_.store(r.z);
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
