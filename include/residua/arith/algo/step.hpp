// A formula in recorded form, and the operands that it runs on.
#pragma once

#include <cstddef>
#include <cstdint>

#include "residua/arith/integer/word.hpp"

namespace residua::arith {

// What a step does to the accumulator x. Those from `multiply` on use the multiplier.
enum class Op : std::uint8_t {
  nothing,
  set_one,
  load,
  store,
  add,
  subtract,
  select,               // x = slot + digit - 1, unless the digit is 0
  law,                  // a whole law, on a ring that compiles them: see laws.hpp
  multiply,             // x *= slot
  multiply_select,      // x *= slot + digit - 1, unless the digit is 0
  multiply_difference,  // x *= slot - the slot at `position`
  read,                 // x = integer * factor
  write,                // integer = x; x is lost
};

// Steps are public: they never depend on a secret.
class alignas(8) Step {
 public:
  static constexpr unsigned kMaxSquarings = 63;
  static constexpr unsigned kMaxSize = 1023;
  static constexpr unsigned kMaxSlots = 4096;

  Step() = default;
  Step(Op op, unsigned squarings, unsigned size, unsigned slot, unsigned column, unsigned position)
      : action_(static_cast<Word>(op) | squarings << 4 | size << 10 | slot << 20),
        place_(column | position << 4) {}

  [[nodiscard]] RESIDUA_INLINE Op op() const { return static_cast<Op>(action_ & 0xfU); }
  // Of x, before the operation.
  [[nodiscard]] RESIDUA_INLINE unsigned squarings() const { return action_ >> 4 & kMaxSquarings; }
  // Words of an integer, bits of a digit, or which law.
  [[nodiscard]] RESIDUA_INLINE unsigned size() const { return action_ >> 10 & kMaxSize; }
  // The largest digit, and so the length of its table.
  [[nodiscard]] RESIDUA_INLINE unsigned entries() const { return (1U << size()) - 1; }
  // Or the index of a factor.
  [[nodiscard]] RESIDUA_INLINE unsigned slot() const { return action_ >> 20; }
  [[nodiscard]] RESIDUA_INLINE unsigned column() const { return place_ & 0xfU; }
  // In the row: words for an integer, bits for a digit. For a law, its repeats.
  [[nodiscard]] RESIDUA_INLINE unsigned position() const { return place_ >> 4; }

 private:
  Word action_;
  Word place_;
};

// An array with a row of words for each item. An item can have several planes, each with its own
// modulus, as an RSA operation has one for each prime.
struct Column {
  Word* base;
  std::uint32_t item_stride;
  std::uint32_t plane_stride;  // 0: the planes share the row
};

inline constexpr unsigned kMaxColumns = 8;
// Not an array: names the plain integers, such as exponents, at the end of a lane's record.
inline constexpr unsigned kRecordColumn = kMaxColumns;

// Everything needed to run steps over `items` x `planes` lanes. Offsets count words.
struct Launch {
  const Step* steps;
  std::uint32_t step_count;
  std::uint32_t slots;
  std::uint32_t width;
  std::uint32_t radix_bits;  // of a limb ring
  std::uint32_t items;
  std::uint32_t planes;
  std::uint32_t record_offset;    // of plane 0's record among an item's records
  std::uint32_t record_stride;    // between planes
  std::uint32_t integers_offset;  // within a record
  const Word* shared_records;     // when all items have the same moduli
  const Word* const* records;     // otherwise, for each item
  Column columns[kMaxColumns];
};

// One lane's place in a launch. A lane past the last item repeats that item and writes nothing.
struct LaneIndex {
  std::uint32_t item;
  std::uint32_t plane;
};

}  // namespace residua::arith
