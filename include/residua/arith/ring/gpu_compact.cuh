// Montgomery arithmetic on short moduli, a number to a thread, for any GPU. The radix R is
// 2^(32 Limbs), and at least 2^kCompactSpareBits N.
//
// A product is in [0, 2 N). Sums are never reduced: they are signed, and above -32 N. A product
// adds 32 N to each operand, and (64 N)^2 / R + N is at most 2 N. The shortcut in cancel() can
// raise that by N / 2^30, which the bias covers, as a sum has at most 15 negative terms.
#pragma once

#include "residua/arith/integer/carry_chain.hpp"
#include "residua/arith/ring/prefetch.cuh"
#include "residua/arith/ring/ring.hpp"

namespace residua::arith {

template <int Limbs>
class GpuCompactRing {
 public:
  static constexpr int kLanes = 1;
  static constexpr bool kCompilesLaws = true;

  struct Value {
    Word word[Limbs];
  };

  // `slots` has Limbs words for each slot and each thread of the warp.
  __device__ GpuCompactRing(unsigned width, Word* slots)
      : width_(width), slots_(slots + threadIdx.x % kWarpSize) {}

  __device__ void bind(const Lanes<const Word*, 1>& records) {
    record_ = records[0];
    read(modulus_, record_, Limbs);
    inverse_ = record_[width_];
    bias_ = shifted(modulus_, kBiasBits);
    Word carry = high_word(multiply_add(modulus_.word[0], inverse_, 1));
#pragma unroll
    for (int i = 0; i < Limbs; ++i) {
      const DoubleWord sum =
          multiply_add(i + 1 < Limbs ? modulus_.word[i + 1] : 0, inverse_, carry);
      word_inverse_.word[i] = low_word(sum);
      carry = high_word(sum);
    }
  }

  __device__ void constant(Value& x, unsigned index) const {
    read(x, record_ + (1 + index) * width_ + kRecordInverseWords, Limbs);
  }
  __device__ void exit_factor(Value& x) const { x = {{1}}; }

  __device__ void load(Value& x, Slot slot) const {
#pragma unroll
    for (int i = 0; i < Limbs; ++i) x.word[i] = words_of(slot)[i * kWarpSize];
  }
  __device__ void store(Slot slot, const Value& x) const {
#pragma unroll
    for (int i = 0; i < Limbs; ++i) words_of(slot)[i * kWarpSize] = x.word[i];
  }
  __device__ void prefetch(Slot slot) const {
    prefetch_for_warp<Limbs * kWarpSize * sizeof(Word)>(words_of(slot) - threadIdx.x % kWarpSize);
  }
  __device__ void select(Value& x, Slot slot, const Lanes<Mask, 1>& masks) const {
    Value stored;
    load(stored, slot);
    choose(x, stored, masks[0]);
  }

  __device__ __forceinline__ void add(Value& x, const Value& y) const {
    CarryChain chain;
#pragma unroll
    for (int i = 0; i < Limbs; ++i) chain.add(x.word[i], y.word[i]);
  }
  __device__ __forceinline__ void subtract(Value& x, const Value& y) const {
    CarryChain chain;
#pragma unroll
    for (int i = 0; i < Limbs; ++i) chain.subtract(x.word[i], y.word[i]);
  }

  __device__ __forceinline__ void multiply(Value& x, Value y) const {
    add(x, bias_);
    add(y, bias_);
    multiply_biased(x, y);
  }
  // At least once. A product is never negative, so the bias is added only at the start.
  __device__ __forceinline__ void multiply_repeatedly(Value& x, Value y, unsigned repeats) const {
    add(x, bias_);
    add(y, bias_);
#pragma unroll 1
    do {
      multiply_biased(x, y);
    } while (--repeats != 0);
  }

  // Row i multiplies word i by itself and by twice the words above it.
  __device__ __forceinline__ void square(Value& x) const {
    add(x, bias_);
    Value row = shifted(x, 1);
    Columns columns;
#pragma unroll
    for (int i = 0; i < Limbs; ++i) {
      row.word[i] = x.word[i];
      if (i + 1 < Limbs) row.word[i + 1] &= ~1U;
      columns.add_row(i, row, i, x.word[i]);
      cancel(columns, i);
    }
    x = columns.upper_half();
  }

  __device__ void import_integer(Value& x, const Lanes<const Word*, 1>& sources,
                                 unsigned words) const {
    read(x, sources[0], words);
  }

  __device__ void export_integer(const Lanes<Word*, 1>& targets, const Value& x) const {
    Value reduced = x;
    subtract(reduced, modulus_);
    choose(reduced, x, Mask::from_bit(reduced.word[Limbs - 1] >> (kWordBits - 1)));
    if (targets[0] == nullptr) return;
#pragma unroll
    for (int i = 0; i < Limbs; ++i) targets[0][i] = reduced.word[i];
#pragma unroll 1
    for (unsigned i = Limbs; i < width_; ++i) targets[0][i] = 0;
  }

 private:
  static constexpr unsigned kBiasBits = 5;
  static_assert(1U << kBiasBits == 2 * kMaxSumTerms && 2 * (kBiasBits + 1) == kCompactSpareBits);

  // A sum of word products. Those at even and at odd offsets go to separate arrays, so that each
  // lands on a register pair.
  class Columns {
   public:
    // Adds factor 2^(32 offset) times the words of `a` from `first` up. Offsets may not decrease.
    __device__ __forceinline__ void add_row(int offset, const Value& a, int first, Word factor) {
      add_half_row({}, offset, a, first, factor);
      add_half_row({}, offset, a, first + 1, factor);
    }

    // Makes the lowest word, at `offset`, zero by adding a multiple of the modulus.
    __device__ __forceinline__ void cancel(int offset, const Value& modulus, Word inverse) {
      Word& lowest = words_[offset % 2][offset];
      CarryChain chain;
      if (offset > 0) chain.add(lowest, words_[1 - offset % 2][offset]);
      const Word quotient = lowest * inverse;
      add_half_row(chain, offset, modulus, 1, quotient);
      add_half_row({}, offset, modulus, 0, quotient);
    }

    // Moves the lowest word, at `offset`, one place up, times 1 / 2^32 modulo N.
    __device__ __forceinline__ void move_up(int offset, const Value& word_inverse) {
      Word lowest = words_[offset % 2][offset];
      CarryChain chain;
      if (offset > 0) chain.add(lowest, words_[1 - offset % 2][offset]);
      add_half_row(chain, offset + 1, word_inverse, 0, lowest);
      add_half_row({}, offset + 1, word_inverse, 1, lowest);
    }

    __device__ __forceinline__ Value upper_half() {
      Value result;
      CarryChain chain;
#pragma unroll
      for (int i = 0; i < Limbs; ++i) {
        result.word[i] = words_[0][Limbs + i];
        chain.add(result.word[i], words_[1][Limbs + i]);
      }
      return result;
    }

   private:
    // Every other word. An operand's top word is below 2^27, so a chain that ends there has no last
    // carry; another's lands on a word that holds only carries.
    __device__ __forceinline__ void add_half_row(CarryChain chain, int offset, const Value& a,
                                                 int first, Word factor) {
      Word* target = words_[(offset + first) % 2] + offset;
#pragma unroll
      for (int i = 0; i < Limbs; ++i) {
        if (i < first || (i - first) % 2 != 0) continue;
        chain.multiply_add(target[i], target[i + 1], a.word[i], factor);
        if (i == Limbs - 2) chain.finish(target[Limbs]);
      }
    }

    Word words_[2][2 * Limbs] = {};
  };

  __device__ __forceinline__ void multiply_biased(Value& x, const Value& y) const {
    Columns columns;
#pragma unroll
    for (int i = 0; i < Limbs; ++i) {
      columns.add_row(i, x, 0, y.word[i]);
      cancel(columns, i);
    }
    x = columns.upper_half();
  }

  // Moving a word up needs no quotient, but adds a multiple of N that is a word longer; so not in
  // the last two steps. Longer numbers gain less, and have no registers to spare.
  __device__ __forceinline__ void cancel(Columns& columns, int offset) const {
    if (Limbs <= 7 && offset < Limbs - 2) {
      columns.move_up(offset, word_inverse_);
    } else {
      columns.cancel(offset, modulus_, inverse_);
    }
  }

  __device__ Word* words_of(Slot slot) const { return slots_ + slot.index * (Limbs * kWarpSize); }

  static __device__ void read(Value& x, const Word* source, unsigned words) {
#pragma unroll
    for (int i = 0; i < Limbs; ++i) x.word[i] = i < static_cast<int>(words) ? source[i] : 0;
  }

  static __device__ __forceinline__ Value shifted(const Value& x, unsigned bits) {
    Value result;
#pragma unroll
    for (int i = 0; i < Limbs; ++i) {
      result.word[i] = __funnelshift_l(i > 0 ? x.word[i - 1] : 0, x.word[i], bits);
    }
    return result;
  }

  static __device__ __forceinline__ void choose(Value& x, const Value& other, Mask take_other) {
#pragma unroll
    for (int i = 0; i < Limbs; ++i) x.word[i] = take_other.select(other.word[i], x.word[i]);
  }

  unsigned width_;
  Word* slots_;
  const Word* record_ = nullptr;
  Value modulus_ = {};
  Value bias_ = {};
  Value word_inverse_ = {};  // 1 / 2^32 modulo N
  Word inverse_ = 0;
};

}  // namespace residua::arith
