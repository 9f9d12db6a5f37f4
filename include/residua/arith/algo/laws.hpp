// Runs of steps that are common enough to compile. Where a product is cheap, interpreting its steps
// costs as much again; so a ring with kCompilesLaws takes a whole law as one step, and keeps the
// point in registers. Other rings are given the same law, recorded step by step.
#pragma once

#include <cstdint>

#include "residua/arith/algo/edwards.hpp"

namespace residua::arith {

// On the Edwards point: doubles it `repeats` times, at least once, and then:
enum class Law : std::uint8_t {
  double_only,
  double_and_add,  // the Addend at `argument`
  double_and_subtract,
};

struct LawCall {
  Law law;
  unsigned repeats;
  Slot argument;

  [[nodiscard]] unsigned products() const {
    return repeats * edwards::kDoublingProducts +
           (law == Law::double_only ? 0 : edwards::kAdditionProducts);
  }
};

template <class Machine>
RESIDUA_INLINE void apply_law(Machine& m, LawCall call) {
  unsigned left = call.repeats;
  RESIDUA_ROLLED
  do {
    edwards::double_point(m);
  } while (--left > 0);
  if (call.law == Law::double_only) return;
  edwards::extend(m);
  edwards::add_point(m, edwards::Addend(call.argument), call.law == Law::double_and_subtract);
}

// Does at once what a Formula would record, with fixed slots in variables.
template <Ring R>
class LawMachine {
 public:
  // Of the point, only X, Y and Z go in and come out.
  static RESIDUA_INLINE void run(R& ring, LawCall call) {
    constexpr unsigned kKept = 3;
    LawMachine m(ring);
    RESIDUA_UNROLL
    for (unsigned i = 0; i < kKept; ++i) ring.load(m.fixed_[i], Slot{i});
    apply_law(m, call);
    RESIDUA_UNROLL
    for (unsigned i = 0; i < kKept; ++i) ring.store(Slot{i}, m.fixed_[i]);
  }

  template <unsigned I>
  RESIDUA_INLINE void load(FixedSlot<I> /*slot*/) {
    x_ = fixed_[I];
  }
  template <unsigned I>
  RESIDUA_INLINE void store(FixedSlot<I> /*slot*/) {
    fixed_[I] = x_;
  }
  template <unsigned I>
  RESIDUA_INLINE void add(FixedSlot<I> /*slot*/) {
    ring_.add(x_, fixed_[I]);
  }
  template <unsigned I>
  RESIDUA_INLINE void subtract(FixedSlot<I> /*slot*/) {
    ring_.subtract(x_, fixed_[I]);
  }
  template <unsigned I>
  RESIDUA_INLINE void multiply(FixedSlot<I> /*slot*/) {
    ring_.multiply(x_, fixed_[I]);
  }
  RESIDUA_INLINE void multiply(Slot slot) {
    typename R::Value y;
    ring_.load(y, slot);
    ring_.multiply(x_, y);
  }
  RESIDUA_INLINE void square() { ring_.square(x_); }

 private:
  RESIDUA_INLINE explicit LawMachine(R& ring) : ring_(ring) {}

  R& ring_;
  typename R::Value x_;
  typename R::Value fixed_[edwards::Point::kSlots];
};

}  // namespace residua::arith
