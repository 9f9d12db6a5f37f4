// Montgomery arithmetic on 32-bit limbs, for any GPU. A number spans a team of 1 to 32 neighbouring
// threads with Limbs words each. The radix is 2^(32 width) and values are always below N.
// It can also wrap.
#pragma once

#include "residua/arith/integer/carry_chain.hpp"
#include "residua/arith/ring/ring.hpp"

namespace residua::arith {

template <int Limbs>
class GpuLimbRing {
  static_assert(Limbs % 4 == 0);

 public:
  static constexpr int kLanes = 1;

  struct alignas(16) Value {
    Word word[Limbs];
  };

  // `team` is a power of two. `slots` has a Value for each slot and each thread of the block.
  __device__ GpuLimbRing(unsigned team, Value* slots, bool wraps = false)
      : team_(team),
        rank_(threadIdx.x & (team - 1)),
        rounds_(wraps ? team - rank_ : ~0U),
        slots_(slots + threadIdx.x) {}

  __device__ void bind(const Lanes<const Word*, 1>& records) {
    record_ = records[0];
    modulus_ = reinterpret_cast<const Value*>(record_)[rank_];
    inverse_ = record_[width()];
  }

  __device__ void constant(Value& x, unsigned index) const {
    x = reinterpret_cast<const Value*>(record_ + (1 + index) * width() +
                                       kRecordInverseWords)[rank_];
  }
  __device__ void exit_factor(Value& x) const { x = {{rank_ == 0 ? 1U : 0U}}; }

  __device__ void load(Value& x, Slot slot) const { x = slots_[slot.index * blockDim.x]; }
  __device__ void store(Slot slot, const Value& x) const { slots_[slot.index * blockDim.x] = x; }
  __device__ void select(Value& x, Slot slot, const Lanes<Mask, 1>& masks) const {
    Value stored;
    load(stored, slot);
    choose(x, stored, masks[0]);
  }

  __device__ void add(Value& x, const Value& y) const { reduce_once(x, add_across(x, y, 0)); }

  __device__ void subtract(Value& x, const Value& y) const {
    const Mask fits = Mask::from_bit(add_across(x, complement(y), 1));
    Value correction = modulus_;
    choose(correction, {}, fits);
    add_across(x, correction, 0);
  }

  // Each round takes one thread's words of y. Sums at even and at odd offsets go to separate
  // arrays, so that every product lands on a register pair. y may be x.
  __device__ void multiply(Value& x, const Value& y) const {
    Value sum = {};
    Word top = 0;  // at most 3; weighs as much as the next thread's lowest word
#pragma unroll 1
    for (unsigned round = 0; round < team_; ++round) {
      Word columns[2][2 * Limbs + 1] = {};
#pragma unroll
      for (int i = 0; i < Limbs; ++i) columns[0][i] = sum.word[i];
      columns[0][Limbs] = top;

      Word finished[Limbs];
      DoubleWord carry = 0;
      const Word within = round < rounds_ ? ~0U : 0;
#pragma unroll
      for (int i = 0; i < Limbs; ++i) {
        add_row(columns, i, x, from_rank(y.word[i], round) & within);
        const Word lowest = columns[0][i] + columns[1][i] + low_word(carry);
        add_row(columns, i, modulus_, from_rank(lowest * inverse_, 0));
        carry += DoubleWord{columns[0][i]} + columns[1][i];
        finished[i] = low_word(carry);
        carry >>= kWordBits;
      }
      if (round + 1 >= rounds_) {
        carry = 0;
#pragma unroll
        for (int i = Limbs; i <= 2 * Limbs; ++i) columns[0][i] = columns[1][i] = 0;
      }
      // The rotation hands rank 0's finished words to the last rank. They are zero unless the ring
      // wraps, when they are the result, and go on round to their places.
#pragma unroll
      for (int i = 0; i < Limbs; ++i) {
        carry += DoubleWord{columns[0][Limbs + i]} + columns[1][Limbs + i] +
                 from_rank(finished[i], rank_ + 1);
        sum.word[i] = low_word(carry);
        carry >>= kWordBits;
      }
      top = low_word(carry) + columns[0][2 * Limbs] + columns[1][2 * Limbs];
    }

    const Word top_below = from_rank(top, rank_ - 1);
    const Word overflow = add_across(sum, {{rank_ == 0 ? 0U : top_below}}, 0);
    x = sum;
    reduce_once(x, overflow | from_rank(top, team_ - 1));
  }

  __device__ void square(Value& x) const { multiply(x, x); }

  __device__ void import_integer(Value& x, const Lanes<const Word*, 1>& sources,
                                 unsigned words) const {
#pragma unroll
    for (int i = 0; i < Limbs; ++i) {
      const unsigned index = rank_ * Limbs + i;
      x.word[i] = index < words ? sources[0][index] : 0;
    }
  }

  __device__ void export_integer(const Lanes<Word*, 1>& targets, const Value& x) const {
    if (targets[0] == nullptr) return;
#pragma unroll
    for (int i = 0; i < Limbs; ++i) targets[0][rank_ * Limbs + i] = x.word[i];
  }

 private:
  static constexpr unsigned kWholeWarp = 0xffffffffU;

  __device__ unsigned width() const { return team_ * Limbs; }

  // Ranks wrap around.
  __device__ Word from_rank(Word word, unsigned rank) const {
    return __shfl_sync(kWholeWarp, word, static_cast<int>(rank & (team_ - 1)),
                       static_cast<int>(team_));
  }

  // One bit for each thread of the team; `bit` is 0 or 1.
  __device__ DoubleWord gather(Word bit) const {
    const DoubleWord warp = __ballot_sync(kWholeWarp, static_cast<int>(bit));
    return warp >> (threadIdx.x % 32 - rank_) & ((DoubleWord{1} << team_) - 1);
  }

  // columns += a b 2^(32 offset). A chain's last carry lands on a word that holds only carries.
  static __device__ __forceinline__ void add_row(Word (&columns)[2][2 * Limbs + 1], int offset,
                                                 const Value& a, Word b) {
#pragma unroll
    for (int parity = 0; parity < 2; ++parity) {
      Word* target = columns[(offset + parity) % 2] + offset;
      CarryChain chain;
#pragma unroll
      for (int i = parity; i < Limbs; i += 2) {
        chain.multiply_add(target[i], target[i + 1], a.word[i], b);
      }
      chain.finish(target[Limbs + parity]);
    }
  }

  static __device__ __forceinline__ Word add_local(Value& x, const Value& y) {
    CarryChain chain;
#pragma unroll
    for (int i = 0; i < Limbs; ++i) chain.add(x.word[i], y.word[i]);
    Word carry = 0;
    chain.finish(carry);
    return carry;
  }

  // x += y + carry_in over the whole team; returns the carry out. One addition of the threads'
  // "generates" and "propagates" bits finds all the carries between them.
  __device__ __forceinline__ Word add_across(Value& x, const Value& y, Word carry_in) const {
    const DoubleWord generates = gather(add_local(x, y));
    Word all = ~0U;
#pragma unroll
    for (const Word word : x.word) all &= word;
    const DoubleWord propagates = gather(Mask::equal(all, ~0U).bits & 1U);
    const DoubleWord carries = ((generates << 1 | carry_in) + propagates) ^ propagates;
    add_local(x, {{low_word(carries >> rank_) & 1U}});
    return low_word(carries >> team_) & 1U;
  }

  // x + overflow 2^(32 width) is below 2 N.
  __device__ __forceinline__ void reduce_once(Value& x, Word overflow) const {
    Value difference = x;
    const Word fits = add_across(difference, complement(modulus_), 1);
    choose(x, difference, Mask::from_bit(fits | overflow));
  }

  static __device__ __forceinline__ Value complement(Value x) {
#pragma unroll
    for (Word& word : x.word) word = ~word;
    return x;
  }

  static __device__ __forceinline__ void choose(Value& x, const Value& other, Mask take_other) {
#pragma unroll
    for (int i = 0; i < Limbs; ++i) x.word[i] = take_other.select(other.word[i], x.word[i]);
  }

  unsigned team_;
  unsigned rank_;
  unsigned rounds_;  // after so many, this thread's products lie past the end of a ring that wraps
  Value* slots_;
  const Word* record_ = nullptr;
  Value modulus_ = {};
  Word inverse_ = 0;
};

}  // namespace residua::arith
