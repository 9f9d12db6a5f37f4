// What the operations know of each curve.
#pragma once

#include "residua/arith/curve/task.hpp"
#include "residua/ec.hpp"

namespace residua::ec {

using arith::Word;
using arith::curve::Constants;
using arith::curve::Scheme;
using arith::curve::Shape;

inline constexpr std::size_t kCurveCount = std::size(kCurves);

// Lasts as long as the process.
const Constants& constants_of(Curve curve);
// For a curve that can sign.
Scheme scheme_of(Curve curve);
Hash default_hash(Curve curve);

}  // namespace residua::ec
