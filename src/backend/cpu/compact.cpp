// The ring for short public moduli on any processor, where calls to GMP would cost more than the
// arithmetic. Its lazy sums and its bounds are those of GpuCompactRing.
#include <array>
#include <cstring>
#include <vector>

#include "backend/cpu/rings.hpp"
#include "residua/arith/algo/execute.hpp"
#include "residua/arith/integer/column_sum.hpp"

namespace residua::cpu {
namespace {

using arith::Lanes;
using arith::Slot;
using arith::Word;
using Limb = std::uint64_t;

template <int Limbs>
class VartimeCompactRing {
 public:
  static constexpr int kLanes = 1;
  static constexpr bool kCompilesLaws = true;
  using Value = std::array<Limb, Limbs>;

  explicit VartimeCompactRing(const arith::Launch& launch)
      : width_(launch.width), slots_(launch.slots) {}

  void bind(const Lanes<const Word*, 1>& records) {
    record_ = records[0];
    std::memcpy(&modulus_, record_, sizeof modulus_);
    std::memcpy(&inverse_, record_ + width_, sizeof inverse_);
    bias_ = modulus_;
    for (unsigned times = 1; times < 2 * arith::kMaxSumTerms; times *= 2) add(bias_, Value(bias_));
  }
  void constant(Value& x, unsigned index) const {
    std::memcpy(&x, record_ + (1 + index) * width_ + arith::kRecordInverseWords, sizeof x);
  }

  void load(Value& x, Slot slot) const { x = slots_[slot.index]; }
  void store(Slot slot, const Value& x) { slots_[slot.index] = x; }
  void prefetch(Slot /*slot*/) const {}
  void select(Value& x, Slot slot, const Lanes<arith::Mask, 1>& masks) const {
    if (masks[0].bits != 0) load(x, slot);
  }

  static void add(Value& x, const Value& y) {
    Limb carry = 0;
#pragma GCC unroll 8
    for (int i = 0; i < Limbs; ++i) x[i] = arith::add_with_carry(x[i], y[i], carry);
  }
  static void subtract(Value& x, const Value& y) {
    Limb borrow = 0;
#pragma GCC unroll 8
    for (int i = 0; i < Limbs; ++i) x[i] = arith::subtract_with_borrow(x[i], y[i], borrow);
  }

  // Operands are far enough below the radix that the result needs no more
  // limbs.
  [[gnu::noinline]] void multiply(Value& x, const Value& y) const {
    Value a = x;
    Value b = y;
    add(a, bias_);
    add(b, bias_);
    arith::montgomery_product<Limbs>(x.data(), a.data(), b.data(), modulus_.data(), inverse_);
  }
  void square(Value& x) const { multiply(x, x); }

  static void import_integer(Value& x, const Lanes<const Word*, 1>& sources, unsigned words) {
    x = {};
    std::memcpy(&x, sources[0], std::min(words * sizeof(Word), sizeof x));
  }
  static void exit_factor(Value& x) { x = {1}; }
  void export_integer(const Lanes<Word*, 1>& targets, const Value& x) const {
    Value reduced = x;
    subtract(reduced, modulus_);
    std::fill_n(targets[0], width_, 0);
    std::memcpy(targets[0], reduced.back() >> 63 != 0 ? &x : &reduced, sizeof x);
  }

 private:
  unsigned width_;
  std::vector<Value> slots_;
  const Word* record_ = nullptr;
  Value modulus_ = {};
  Value bias_ = {};
  Limb inverse_ = 0;
};

template <int Limbs = 1>
void run_with_length(const arith::Launch& launch) {
  if constexpr (Limbs < kMaxCompactLimbs) {
    if (launch.radix_bits != Limbs * 64) return run_with_length<Limbs + 1>(launch);
  }
  VartimeCompactRing<Limbs> ring(launch);
  std::array<Limb, Limbs> x;
  std::array<Limb, Limbs> y;
  for (std::uint32_t item = 0; item < launch.items; ++item) {
    for (std::uint32_t plane = 0; plane < launch.planes; ++plane) {
      arith::execute(ring, x, y, launch, {{{item, plane}}});
    }
  }
}

}  // namespace

void run_compact_vartime(const arith::Launch& launch) { run_with_length(launch); }

}  // namespace residua::cpu
