// The curve y^2 = x^3 + a x + b. An Element is a field's, or a Variable.
#pragma once

#include "residua/arith/algo/power.hpp"
#include "residua/arith/algo/variable.hpp"

namespace residua::arith::weierstrass {

template <class Element>
struct CurveOf {
  Element a, thrice_b;
};

template <class Element>
struct Affine {
  Element x, y;
};

// x = X/Z and y = Y/Z.
template <class Element>
struct Projective {
  Element x, y, z;
};

// x = X/Z^2 and y = Y/Z^3. Its laws need no b, so they also hold on an isomorphic curve.
template <class Element>
struct Jacobian {
  Element x, y, z;
};

// Renes, Costello and Batina (2016), 17 products. It takes equal points and the neutral one. Points
// that differ by one of order 2 give all zeros.
RESIDUA_ANY_OPERANDS
template <class E>
RESIDUA_INLINE Projective<E> add(const CurveOf<E>& curve, const Projective<E>& p,
                                 const Projective<E>& q) {
  const E xx = p.x * q.x;
  const E yy = p.y * q.y;
  const E zz = p.z * q.z;
  const E xy = (p.x + p.y) * (q.x + q.y) - xx - yy;
  const E xz = (p.x + p.z) * (q.x + q.z) - xx - zz;
  const E yz = (p.y + p.z) * (q.y + q.z) - yy - zz;
  const E a_zz = curve.a * zz;
  const E shift = curve.a * xz + curve.thrice_b * zz;
  const E minus = yy - shift;
  const E plus = yy + shift;
  const E cubic = curve.a * (xx - a_zz) + curve.thrice_b * xz;
  const E slope = xx + xx + xx + a_zz;
  return {xy * minus - yz * cubic, slope * cubic + plus * minus, yz * plus + xy * slope};
}

// Doubles any point, given a Z^4, in 3 products and 4 squares (Cohen, Miyaji and Ono, 1998, scaled
// by 1/2). Returns the factor by which Z^4 grew.
template <class E>
RESIDUA_INLINE E double_point(Jacobian<E>& p, const E& a_z4) {
  const E xx = squared(p.x);
  const E slope = xx + halved(xx + a_z4);
  const E yy = squared(p.y);
  const E x_yy = p.x * yy;
  const E y4 = squared(yy);
  p.z = p.y * p.z;
  p.x = squared(slope) - x_yy - x_yy;
  p.y = slope * (x_yy - p.x) - y4;
  return y4;
}

// Adds q to a p that is neither q nor neutral, in 8 products and 3 squares. Returns the factor by
// which Z grew.
template <class E>
RESIDUA_INLINE E add_other_point(Jacobian<E>& p, const Affine<E>& q) {
  const E zz = squared(p.z);
  const E rise = q.y * (zz * p.z) - p.y;
  const E run = q.x * zz - p.x;
  p.z = p.z * run;
  const E run2 = squared(run);
  const E run3 = run2 * run;
  const E x_run2 = p.x * run2;
  p.x = squared(rise) - run3 - x_run2 - x_run2;
  p.y = rise * (x_run2 - p.x) - p.y * run3;
  return run;
}

// The point whose Z is `factor` times as large.
template <class E>
RESIDUA_INLINE Affine<E> rescaled(const Affine<E>& p, const E& factor) {
  const E square = squared(factor);
  return {p.x * square, p.y * (square * factor)};
}

template <class E>
RESIDUA_INLINE Projective<E> to_projective(const Jacobian<E>& p) {
  return {p.x * p.z, p.y, squared(p.z) * p.z};
}

using Curve = CurveOf<Variable>;
using Point = Projective<Variable>;

// scalar times the base, where some lane's scalar is not 0. The steps disclose `shape`.
inline Point multiply_vartime(const Curve& curve, const Point& base, Integer scalar,
                              ExponentBits shape) {
  const Variable zero = 0 * base.z;
  Point sum{zero, base.y, zero};
  bool started = false;
  for (unsigned bit = shape.length(); bit-- > 0; started = true) {
    if (started) sum = add(curve, sum, sum);
    if (!shape.any(bit)) continue;
    const Point more = started ? add(curve, sum, base) : base;
    const Digit digit{scalar, bit, 1};
    sum = shape.all(bit) ? more
                         : Point{sum.x.or_if(digit, more.x), sum.y.or_if(digit, more.y),
                                 sum.z.or_if(digit, more.z)};
  }
  return sum;
}

}  // namespace residua::arith::weierstrass
