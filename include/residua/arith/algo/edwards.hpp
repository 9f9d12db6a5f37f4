// The twisted Edwards curve -x^2 + y^2 = 1 + d x^2 y^2 in extended coordinates: x = X/Z, y = Y/Z
// and T = X Y / Z. The laws are those of Hisil, Wong, Carter and Dawson (2008). No operand of a
// product sums more than four products.
#pragma once

#include "residua/arith/algo/formula.hpp"

namespace residua::arith {

struct EdwardsPoint {
  Slot x, y, z, t;

  explicit EdwardsPoint(Formula& f)
      : x(f.allocate()), y(f.allocate()), z(f.allocate()), t(f.allocate()) {}
};

class EdwardsLaws {
 public:
  explicit EdwardsLaws(Formula& formula)
      : formula_(formula),
        e_(formula.allocate()),
        f_(formula.allocate()),
        g_(formula.allocate()),
        h_(formula.allocate()) {}

  // p = 2 p, in 4 squarings and 4 multiplications. Does not read T.
  void double_point(const EdwardsPoint& p) {
    Formula& f = formula_;
    f.add(e_, p.x, p.y);
    f.multiply(e_, e_, e_);
    f.multiply(p.x, p.x, p.x);
    f.multiply(p.y, p.y, p.y);
    f.multiply(p.z, p.z, p.z);
    f.add(f_, p.z, p.z);
    f.subtract(g_, p.x, p.y);
    f.add(f_, g_, f_);
    f.add(h_, p.x, p.y);
    f.subtract(e_, h_, e_);
    finish(p);
  }

  // p += q, in 9 multiplications; `twice_d` holds 2 d. It has no exceptions in a field where -1 is
  // a square and d is not. q must be other slots than p.
  void add_point(const EdwardsPoint& p, const EdwardsPoint& q, Slot twice_d) {
    Formula& f = formula_;
    f.subtract(e_, q.y, q.x);
    f.subtract(f_, p.y, p.x);
    f.multiply(f_, f_, e_);
    f.add(e_, q.y, q.x);
    f.add(g_, p.y, p.x);
    f.multiply(g_, g_, e_);
    f.subtract(e_, g_, f_);
    f.add(h_, g_, f_);
    f.multiply(p.t, p.t, q.t);
    f.multiply(p.t, p.t, twice_d);
    f.multiply(p.z, p.z, q.z);
    f.add(p.z, p.z, p.z);
    f.subtract(f_, p.z, p.t);
    f.add(g_, p.z, p.t);
    finish(p);
  }

 private:
  void finish(const EdwardsPoint& p) {
    formula_.multiply(p.x, e_, f_);
    formula_.multiply(p.y, g_, h_);
    formula_.multiply(p.z, f_, g_);
    formula_.multiply(p.t, e_, h_);
  }

  Formula& formula_;
  Slot e_, f_, g_, h_;
};

}  // namespace residua::arith
