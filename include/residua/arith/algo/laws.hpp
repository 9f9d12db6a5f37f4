// Runs of steps that are common enough to compile. Where a product is cheap, interpreting its steps
// costs as much again; so a ring with kCompilesLaws takes a whole law as one step, and keeps the
// point in registers. Other rings are given the same law, recorded step by step.
#pragma once

#include <bit>
#include <cstdint>

#include "residua/arith/algo/edwards.hpp"
#include "residua/arith/algo/step.hpp"

namespace residua::arith {

enum class Law : std::uint8_t {
  // These double the Edwards point `repeats` times, at least once, and then may add or subtract the
  // Addend at `argument`. x is lost.
  double_only,
  double_and_add,
  double_and_subtract,
  // x *= slot i - argument, for each bit i that is set in `repeats`, which is not 0.
  multiply_differences,
};

struct LawCall {
  Law law;
  unsigned repeats;
  Slot argument;

  [[nodiscard]] unsigned products() const {
    if (law == Law::multiply_differences) return static_cast<unsigned>(std::popcount(repeats));
    return repeats * edwards::kDoublingProducts +
           (law == Law::double_only ? 0 : edwards::kAdditionProducts);
  }
};

RESIDUA_INLINE LawCall law_of(Step step) {
  return {static_cast<Law>(step.size()), step.position(), Slot{step.slot()}};
}

template <class Machine>
RESIDUA_INLINE void apply_edwards_law(Machine& m, LawCall call) {
  unsigned left = call.repeats;
  RESIDUA_ROLLED
  do {
    edwards::double_point(m);
  } while (--left > 0);
  if (call.law == Law::double_only) return;
  edwards::extend(m);
  edwards::add_point(m, edwards::Addend(call.argument), call.law == Law::double_and_subtract);
}

template <class Machine>
RESIDUA_INLINE void multiply_differences(Machine& m, unsigned mask, Slot subtrahend) {
  RESIDUA_ROLLED
  do {
#ifdef __CUDA_ARCH__
    const unsigned lowest = __ffs(mask) - 1;
#else
    const auto lowest = static_cast<unsigned>(std::countr_zero(mask));
#endif
    m.multiply_difference(Slot{lowest}, subtrahend);
  } while ((mask &= mask - 1) != 0);
}

// Into a Formula: one step for a ring that compiles laws, and the law's own steps for another.
template <class Recorder>
void record_law(Recorder& f, LawCall call, bool compiles_laws) {
  if (compiles_laws) {
    f.call(call);
  } else if (call.law == Law::multiply_differences) {
    multiply_differences(f, call.repeats, call.argument);
  } else {
    apply_edwards_law(f, call);
  }
}

// Does at once what a Formula would record, with fixed slots in variables.
template <Ring R>
class LawMachine {
 public:
  // Of the point, only X, Y and Z go in and come out.
  static RESIDUA_INLINE void run(R& ring, typename R::Value& x, LawCall call) {
    constexpr unsigned kKept = 3;
    LawMachine m(ring);
    if (call.law == Law::multiply_differences) {
      m.x_ = x;
      ring.load(m.fixed_[0], call.argument);
      multiply_differences(m, call.repeats, call.argument);
      x = m.x_;
      return;
    }
    RESIDUA_UNROLL
    for (unsigned i = 0; i < edwards::Addend::kSlots; ++i)
      ring.prefetch(Slot{call.argument.index + i});
    RESIDUA_UNROLL
    for (unsigned i = 0; i < kKept; ++i) ring.load(m.fixed_[i], Slot{i});
    apply_edwards_law(m, call);
    RESIDUA_UNROLL
    for (unsigned i = 0; i < kKept; ++i) ring.store(Slot{i}, m.fixed_[i]);
    x = {};  // frees its registers during the law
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
  // run() has loaded the subtrahend.
  RESIDUA_INLINE void multiply_difference(Slot slot, Slot /*subtrahend*/) {
    typename R::Value y;
    ring_.load(y, slot);
    ring_.subtract(y, fixed_[0]);
    ring_.multiply(x_, y);
  }
  RESIDUA_INLINE void twice() {
    const typename R::Value y = x_;
    ring_.add(x_, y);
  }
  RESIDUA_INLINE void square() { ring_.square(x_); }

 private:
  RESIDUA_INLINE explicit LawMachine(R& ring) : ring_(ring) {}

  R& ring_;
  typename R::Value x_;
  typename R::Value fixed_[edwards::Point::kSlots];
};

}  // namespace residua::arith
