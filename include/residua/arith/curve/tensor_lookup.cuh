// Reads a table of 128 entries at a secret index for each thread of a warp, on the tensor cores: a
// matrix with one 1 in each row, times the table's bytes. That reads every entry, for less than it
// costs to mask a quarter of them.
#pragma once

#include "residua/arith/curve/groups.hpp"
#include "residua/arith/curve/tensor_table.hpp"
#include "residua/arith/ring/tensor_core.cuh"

namespace residua::arith::curve {

// All threads of a warp make the same calls. A block has at most `Threads`.
template <unsigned Threads>
struct TensorLookup {
  template <int Parts, Field F>
  static __device__ __forceinline__ Entry<typename F::Element, Parts> read(const F& /*field*/,
                                                                           const Word* table,
                                                                           unsigned /*entries*/,
                                                                           Word index) {
    constexpr int kSteps = kTensorEntries / kTensorDepth;
    constexpr int kEntryWords = Parts * F::kWords;
    const unsigned lane = threadIdx.x % kWarpSize;
    Word* const staged = staging<kEntryWords>();

    // A quad has the rows of its own four threads. A shift by 32 or more leaves 0.
    tensor::Rows ones[kSteps][2];
#pragma unroll
    for (int row = 0; row < 4; ++row) {
      const Word bit = 8 * __shfl_sync(~0U, index, row, 4) - 32 * (lane % 4);
#pragma unroll
      for (int half = 0; half < 2 * kSteps; ++half) {
        ones[half / 2][row / 2].word[row % 2 + half % 2 * 2] =
            __funnelshift_lc(0, 1, bit - 128 * half);
      }
    }

    // Each turn gives a thread one word of each of its quad's entries.
    __syncwarp();
#pragma unroll 1
    for (int first = 0; first < kEntryWords; first += 4) {
      Word bytes[2][8] = {};
#pragma unroll
      for (int step = 0; step < kSteps; ++step) {
        const Words<4> b = load_words<4>(table + tensor_fragment(first, step, lane));
#pragma unroll
        for (int i = 0; i < 2; ++i)
          tensor::mma_sync(bytes[i], ones[step][i], {{b[0], b[1], b[2], b[3]}});
      }
      Words<4> words;
#pragma unroll
      for (int row = 0; row < 4; ++row) {
        const auto pair = [&](int half) {
          const Word* const c = bytes[row / 2] + 4 * half + row % 2 * 2;
          return __byte_perm(c[0], c[1], 0x40);
        };
        words[row] = __byte_perm(pair(0), pair(1), 0x5410);
      }
      store_words(staged + (first + lane % 4) * kStride + lane / 4 * 4, words);
    }
    __syncwarp();

    Entry<typename F::Element, Parts> entry;
#pragma unroll
    for (int i = 0; i < kEntryWords; ++i)
      entry.part[i / F::kWords].value[i % F::kWords] = staged[i * kStride + lane];
    return entry;
  }

  // After the last read.
  template <int EntryWords>
  static __device__ __forceinline__ void wipe() {
    volatile Word* const staged = staging<EntryWords>();
#pragma unroll 1
    for (int i = 0; i < EntryWords; ++i) staged[i * kStride + threadIdx.x % kWarpSize] = 0;
  }

 private:
  static constexpr int kStride = kWarpSize + 8;  // keeps a quad's stores in different banks

  template <int EntryWords>
  static __device__ __forceinline__ Word* staging() {
    __shared__ alignas(16) Word words[Threads / kWarpSize][EntryWords * kStride];
    return words[threadIdx.x / kWarpSize];
  }
};

}  // namespace residua::arith::curve
