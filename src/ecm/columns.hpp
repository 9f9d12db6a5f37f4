// The columns through which the formulas of a curve pass their values.
#pragma once

#include "residua/arith/algo/formula.hpp"

namespace residua::ecm {

enum ColumnIndex : std::uint8_t {
  kParameterColumn,  // the curve's parameter, and perhaps a starting abscissa
  kPointColumn,
  kCurveColumn,
  kProductColumn,  // what stage 2 gives
};

// A number in a row.
struct Field {
  unsigned column;
  unsigned index;

  [[nodiscard]] arith::Integer in(const arith::Formula& f) const {
    return {column, index * f.width(), f.width()};
  }
};

inline constexpr Field kParameter{kParameterColumn, 0};
inline constexpr Field kStartingX{kParameterColumn, 1};

// Every family keeps its point's Montgomery abscissa X/Z, so Z shows the factors of stage 1, and
// one stage 2 serves them all. W is what a family's own stage 1 needs besides.
inline constexpr Field kPointX{kPointColumn, 0};
inline constexpr Field kPointZ{kPointColumn, 1};
inline constexpr Field kPointW{kPointColumn, 2};
inline constexpr unsigned kPointFields = 3;

// Of (A + 2) / 4.
inline constexpr Field kNumerator{kCurveColumn, 0};
inline constexpr Field kDenominator{kCurveColumn, 1};
inline constexpr unsigned kCurveFields = 2;

inline constexpr Field kProduct{kProductColumn, 0};

// A record's only factor is 1.
inline constexpr arith::Factor kUnscaled{0};

inline void read(arith::Formula& f, arith::Slot target, Field source) {
  f.read(source.in(f), kUnscaled);
  f.store(target);
}

inline void write(arith::Formula& f, Field target, arith::Slot source) {
  f.load(source);
  f.write(target.in(f));
}

}  // namespace residua::ecm
