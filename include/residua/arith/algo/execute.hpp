// Runs a recorded formula on any ring. However long the formula, the compiled code holds one
// multiplier and one squarer, and control flow depends on the steps alone.
#pragma once

#include <type_traits>

#include "residua/arith/algo/laws.hpp"
#include "residua/arith/algo/step.hpp"
#include "residua/arith/integer/load_public.hpp"
#include "residua/arith/ring/ring.hpp"

namespace residua::arith {

RESIDUA_INLINE const Word* record_of(const Launch& launch, LaneIndex lane) {
  const Word* all = launch.records != nullptr
                        ? load_public(launch.records + lane.item)
                        : launch.record_array + std::size_t{lane.item} * launch.item_stride;
  return all + (launch.record_offset + lane.plane * launch.record_stride);
}

// Finds the operands of one caller's lanes.
template <int Count>
class Operands {
 public:
  RESIDUA_INLINE Operands(const Launch& launch, const Lanes<LaneIndex, Count>& lanes)
      : launch_(launch), lanes_(lanes) {
    RESIDUA_UNROLL
    for (int i = 0; i < Count; ++i) records_[i] = record_of(launch, {item(i), lanes[i].plane});
  }

  [[nodiscard]] RESIDUA_INLINE const Lanes<const Word*, Count>& records() const { return records_; }

  [[nodiscard]] RESIDUA_INLINE Lanes<const Word*, Count> sources(unsigned column,
                                                                 unsigned offset) const {
    Lanes<const Word*, Count> result;
    RESIDUA_UNROLL
    for (int i = 0; i < Count; ++i) {
      result[i] = column == kRecordColumn ? records_[i] + launch_.integers_offset : row(column, i);
      result[i] += offset;
    }
    return result;
  }

  [[nodiscard]] RESIDUA_INLINE Lanes<Word*, Count> targets(unsigned column, unsigned offset) const {
    Lanes<Word*, Count> result;
    RESIDUA_UNROLL
    for (int i = 0; i < Count; ++i) {
      result[i] = lanes_[i].item < launch_.items ? row(column, i) + offset : nullptr;
    }
    return result;
  }

  // A digit's place and size are always public.
  template <bool Public = false>
  [[nodiscard]] RESIDUA_INLINE Lanes<Word, Count> digits(Step step) const {
    const auto words = sources(step.column(), step.position() / kWordBits);
    const unsigned shift = step.position() % kWordBits;
    const unsigned last = (shift + step.size() - 1) / kWordBits;
    Lanes<Word, Count> result;
    RESIDUA_UNROLL
    for (int i = 0; i < Count; ++i) {
      const auto word = [&](unsigned w) {
        return Public ? load_public(words[i] + w) : words[i][w];
      };
      const DoubleWord pair = DoubleWord{word(last)} << kWordBits | word(0);
      result[i] = low_word(pair >> shift) & step.entries();
    }
    return result;
  }

 private:
  [[nodiscard]] RESIDUA_INLINE unsigned item(int i) const {
    return lanes_[i].item < launch_.items ? lanes_[i].item : launch_.items - 1;
  }
  [[nodiscard]] RESIDUA_INLINE Word* row(unsigned column, int i) const {
    const Column& c = launch_.columns[column];
    return c.base + (item(i) * c.item_stride + lanes_[i].plane * c.plane_stride);
  }

  const Launch& launch_;
  Lanes<LaneIndex, Count> lanes_;
  Lanes<const Word*, Count> records_;
};

// Reads the whole table, keeping the entry that each lane's digit names. A ring may offer
// select_entry() to do that in one call.
template <Ring R>
RESIDUA_INLINE void scan_table(R& ring, typename R::Value& x, Step step,
                               const Lanes<Word, R::kLanes>& digits) {
  if constexpr (requires { &R::select_entry; }) {
    ring.select_entry(x, Slot{step.slot()}, step.entries(), digits);
  } else {
    for_each_entry(Slot{step.slot()}, step.entries(), digits,
                   [&](Slot slot, const auto& masks) { ring.select(x, slot, masks); });
  }
}

// Reads only the entries that the lanes' public digits name. A ring may offer load_entries().
template <Ring R>
RESIDUA_INLINE void load_entries_vartime(R& ring, typename R::Value& y, Slot table,
                                         const Lanes<Word, R::kLanes>& digits) {
  if constexpr (requires { &R::load_entries; }) {
    ring.load_entries(y, table, digits);
  } else {
    ring.load(y, Slot{table.index + digits[0]});
    RESIDUA_UNROLL
    for (int i = 1; i < R::kLanes; ++i) {
      Lanes<Mask, R::kLanes> masks = {};
      masks[i] = ~Mask{0};
      ring.select(y, Slot{table.index + digits[i]}, masks);
    }
  }
}

template <Ring R>
RESIDUA_INLINE void load_difference(R& ring, typename R::Value& y, Slot a, Slot b) {
  typename R::Value subtrahend;
  ring.load(subtrahend, b);
  ring.load(y, a);
  ring.subtract(y, subtrahend);
}

// A step that uses the multiplier.
template <Ring R>
RESIDUA_INLINE void multiply_step(R& ring, typename R::Value& x, typename R::Value& y, Step step,
                                  const Operands<R::kLanes>& operands) {
  const Op op = step.op();
  constexpr bool kMultipliesEntries = requires { &R::multiply_entry; };
  constexpr bool kSeals = requires { ring.seal(y, Slot{}); };
  const bool selects = op == Op::multiply_select || op == Op::multiply_sealed;
  if constexpr (kMultipliesEntries) {
    if (kSeals ? op == Op::multiply_sealed : selects) {
      ring.multiply_entry(x, Slot{step.slot()}, step.entries(), operands.digits(step));
      return;
    }
  }
  if ((!kMultipliesEntries || kSeals) && selects) {
    ring.constant(y, kConstantOne);
    scan_table(ring, y, step, operands.digits(step));
  } else if (op == Op::multiply) {
    ring.load(y, Slot{step.slot()});
  } else if (op == Op::multiply_difference) {
    load_difference(ring, y, Slot{step.slot()}, Slot{step.source()});
  } else if (op == Op::multiply_indexed) {
    load_entries_vartime(ring, y, Slot{step.slot()}, operands.template digits<true>(step));
  } else if (op == Op::read) {
    ring.import_integer(y, operands.sources(step.column(), step.position()), step.size());
    ring.constant(x, kConstantOne + 1 + step.slot());
  } else {
    ring.exit_factor(y);
  }
  ring.multiply(x, y);
  if (op == Op::write) ring.export_integer(operands.targets(step.column(), step.position()), x);
}

// Subtrahends tend to come in the order of their slots, from slow memory.
template <Ring R>
RESIDUA_INLINE void prefetch_ahead([[maybe_unused]] R& ring, [[maybe_unused]] Slot subtrahend,
                                   [[maybe_unused]] const Launch& launch) {
  if constexpr (requires { &R::prefetch; }) {
    constexpr unsigned kAhead = 2;
    if (subtrahend.index + kAhead < launch.slots) ring.prefetch(Slot{subtrahend.index + kAhead});
  }
}

template <Ring R>
RESIDUA_INLINE void rare_step(R& ring, typename R::Value& x, [[maybe_unused]] typename R::Value& y,
                              Step step, const Operands<R::kLanes>& operands,
                              [[maybe_unused]] const Launch& launch) {
  if constexpr (requires { R::kCompilesLaws; }) {
    if (step.op() == Op::law) {
      const LawCall call = law_of(step);
      if (call.law == Law::multiply_differences) prefetch_ahead(ring, call.argument, launch);
      LawMachine<R>::run(ring, x, call);
      return;
    }
  }
  if (step.op() == Op::select) {
    scan_table(ring, x, step, operands.digits(step));
  } else if (step.op() == Op::set_one) {
    ring.constant(x, kConstantOne);
  } else if constexpr (requires { ring.seal(y, Slot{}); }) {
    RESIDUA_ROLLED
    for (unsigned i = 0; i < step.entries(); ++i) {
      ring.load(y, Slot{step.slot() + i});
      ring.seal(y, Slot{step.slot() + i});
    }
  }
}

// x and y are the caller's, so that it can wipe them.
template <Ring R>
RESIDUA_INLINE void execute(R& ring, typename R::Value& x, typename R::Value& y,
                            const Launch& launch, const Lanes<LaneIndex, R::kLanes>& lanes) {
  const Operands<R::kLanes> operands(launch, lanes);
  ring.bind(operands.records());
  ring.constant(x, kConstantOne);

  if (launch.step_count == 0) return;
  Step next = load_public(launch.steps);
  RESIDUA_ROLLED
  for (unsigned index = 1; index <= launch.step_count; ++index) {
    const Step step = next;
    next = load_public(launch.steps + (index < launch.step_count ? index : 0));
    const Op op = step.op();
    const Slot slot{step.slot()};

    if (step.loads()) ring.load(x, Slot{step.source()});
    RESIDUA_ROLLED
    for (unsigned i = 0; i < step.squarings(); ++i) ring.square(x);

    if (op >= Op::multiply) {
      if (op == Op::multiply_difference) prefetch_ahead(ring, Slot{step.source()}, launch);
      multiply_step(ring, x, y, step, operands);
    } else if (op == Op::add || op == Op::twice) {
      if (op == Op::add) {
        ring.load(y, slot);
      } else {
        y = x;
      }
      ring.add(x, y);
    } else if (op == Op::subtract) {
      ring.load(y, slot);
      ring.subtract(x, y);
    } else if (op != Op::nothing) {
      rare_step(ring, x, y, step, operands, launch);
    }
    if (step.stores()) ring.store(Slot{step.target()}, x);
  }
}

}  // namespace residua::arith
