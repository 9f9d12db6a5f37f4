// The curve y^2 = x^3 + a x + b in projective coordinates: x = X/Z and y = Y/Z.
#pragma once

#include "residua/arith/algo/power.hpp"
#include "residua/arith/algo/variable.hpp"

namespace residua::arith::weierstrass {

struct Curve {
  Variable a;
  Variable thrice_b;
};

struct Point {
  Variable x, y, z;
};

// Renes, Costello and Batina (2016), 17 products. It takes equal points and the neutral one. Points
// that differ by one of order 2 give all zeros.
inline Point add(const Curve& curve, const Point& p, const Point& q) {
  const Variable xx = p.x * q.x;
  const Variable yy = p.y * q.y;
  const Variable zz = p.z * q.z;
  const Variable xy = (p.x + p.y) * (q.x + q.y) - xx - yy;
  const Variable xz = (p.x + p.z) * (q.x + q.z) - xx - zz;
  const Variable yz = (p.y + p.z) * (q.y + q.z) - yy - zz;
  const Variable a_zz = curve.a * zz;
  const Variable shift = curve.a * xz + curve.thrice_b * zz;
  const Variable minus = yy - shift;
  const Variable plus = yy + shift;
  const Variable cubic = curve.a * (xx - a_zz) + curve.thrice_b * xz;
  const Variable slope = 3 * xx + a_zz;
  return {xy * minus - yz * cubic, slope * cubic + plus * minus, yz * plus + xy * slope};
}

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
