// The cells of the items that a field's lanes hold.
#pragma once

#include "residua/arith/curve/task.hpp"

namespace residua::arith::curve {

// Lanes past the last item repeat it, so a task must not write a cell that it reads.
template <Field F>
class Rows {
 public:
  using Element = typename F::Element;
  using Bits = typename F::Bits;
  using Integers = Lanes<Words<F::kWords>, F::kLanes>;

  RESIDUA_INLINE Rows(const F& field, const TaskLaunch& launch, unsigned first_item)
      : field_(field), launch_(launch), first_(first_item) {}

  [[nodiscard]] RESIDUA_INLINE const F& field() const { return field_; }
  [[nodiscard]] RESIDUA_INLINE const Constants& curve() const { return launch_.curve; }
  [[nodiscard]] RESIDUA_INLINE const Task& task() const { return launch_.task; }
  [[nodiscard]] RESIDUA_INLINE const Word* base_table() const { return launch_.base_table; }
  [[nodiscard]] RESIDUA_INLINE auto cold() const {
    return Rows<decltype(field_.cold())>(field_.cold(), launch_, first_);
  }

  [[nodiscard]] RESIDUA_INLINE Element constant(const FieldInteger& integer) const {
    return arith::constant(field_, integer.part<F::kWords>());
  }
  [[nodiscard]] RESIDUA_INLINE Element one() const {
    return arith::constant(field_, from_word<F::kWords>(1));
  }

  [[nodiscard]] RESIDUA_INLINE Integers integers(Cell cell) const {
    Integers result;
    for (int lane = 0; lane < F::kLanes; ++lane)
      result[lane] = load_words<F::kWords>(at(cell, lane));
    return result;
  }
  [[nodiscard]] RESIDUA_INLINE Element load(Cell cell) const {
    return field_.from_integers(integers(cell));
  }
  RESIDUA_INLINE void store(Cell cell, const Element& x) const {
    const Integers result = to_integers(x);
    for (int lane = 0; lane < F::kLanes; ++lane) store_words(at(cell, lane), result[lane]);
  }

  // `count` bits, at most 31, from a public position. Those past the integer's end are 0.
  [[nodiscard]] RESIDUA_INLINE Bits bits(Cell cell, unsigned position, unsigned count) const {
    const unsigned first = position / kWordBits;
    Lanes<Word, F::kLanes> words;
    for (int lane = 0; lane < F::kLanes; ++lane) {
      const Word* const integer = at(cell, lane);
      const Word low = first < F::kWords ? integer[first] : 0;
      const DoubleWord high = first + 1 < F::kWords ? integer[first + 1] : 0;
      words[lane] = low_word((high << kWordBits | low) >> position % kWordBits);
    }
    return F::gather(words) & ((1U << count) - 1);
  }
  // The mask of one bit.
  [[nodiscard]] RESIDUA_INLINE Bits bit(Cell cell, unsigned position) const {
    return F::equal(bits(cell, position, 1), Bits{} + 1);
  }

  [[nodiscard]] RESIDUA_INLINE Word* at(Cell cell, int lane = 0) const {
    const unsigned item = first_ + lane;
    return launch_.at(cell, lane == 0 || item < launch_.items ? item : launch_.items - 1);
  }

 private:
  F field_;
  const TaskLaunch& launch_;
  unsigned first_;
};

}  // namespace residua::arith::curve
