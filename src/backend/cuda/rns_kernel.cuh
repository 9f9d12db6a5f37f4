// Runs a launch on the RNS ring. A block's shared memory holds the hot tables, then slots. In
// the folded form, a block's items must share their moduli.
#pragma once

#include "backend/cuda/kernels.hpp"
#include "backend/cuda/tuning.hpp"
#include "residua/arith/algo/execute.hpp"
#include "residua/arith/ring/rns_gpu_tile.cuh"

namespace residua::cuda {

// Shares a range among the block's threads, Burst iterations at a time so that their loads overlap.
template <unsigned Burst, class Body>
__device__ __forceinline__ void share_out(unsigned first, unsigned end, Body body) {
  unsigned i = first + threadIdx.x;
#pragma unroll 1
  for (; i + (Burst - 1) * blockDim.x < end; i += Burst * blockDim.x) {
#pragma unroll
    for (unsigned k = 0; k < Burst; ++k) body(i + k * blockDim.x);
  }
#pragma unroll 1
  for (; i < end; i += blockDim.x) body(i);
}

template <class Ring>
struct WithLaws : Ring {
  static constexpr bool kCompilesLaws = true;
  using Ring::Ring;
  using Value = typename Ring::Value;

  // The loop runs once. Without it the assembler puts off a product's last steps until its use, and
  // keeps the many sums that they need.
  __device__ __forceinline__ void multiply(Value& x, const Value& y) const {
    unsigned left = gridDim.z;
#pragma unroll 1
    do {
      Ring::multiply(x, y);
    } while (--left != 0);
  }
  __device__ __forceinline__ void square(Value& x) const { multiply(x, x); }
};

template <class Tile, arith::RnsForm Form, unsigned MaxThreads, bool Laws>
__global__ __launch_bounds__(MaxThreads,
                             1) void run_rns(const __grid_constant__ arith::Launch launch,
                                             const __grid_constant__ KernelMemory memory) {
  using namespace arith;
  constexpr rns::Layout kLayout{Tile::kWidth};
  constexpr bool kFolded = Form == RnsForm::folded;
  extern __shared__ __align__(128) uint4 shared[];
  Word* const hot = reinterpret_cast<Word*>(shared);
  const unsigned first_item = blockIdx.x * (blockDim.x / 2);

  share_out<8>(kFolded ? kLayout.down / 4 : 0, kLayout.hot_words / 4, [&](unsigned i) {
    shared[i] = __ldg(reinterpret_cast<const uint4*>(memory.tables) + i);
  });
  if constexpr (kFolded) {
    const Word* record = record_of(launch, {first_item, blockIdx.y});
    share_out<3>(0, kLayout.positions * kLayout.positions,
                 [&](unsigned i) { rns::fold_block(hot, memory.tables, kLayout, record, i); });
  }
#if __CUDA_ARCH__ >= 900
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // wgmma reads by another path
#endif
  __syncthreads();

  constexpr unsigned kCellPackets = Tile::kWarpSize * Tile::kShare;
  const unsigned cells = (launch.slots + rns_own_slots(Form)) * (blockDim.x / Tile::kWarpSize);
  const size_t block = blockIdx.y * gridDim.x + blockIdx.x;
  rns::Packet* const global_slots = reinterpret_cast<rns::Packet*>(memory.global_slots) +
                                    block * (cells - memory.shared_cells) * kCellPackets;
  using Ring = std::conditional_t<Laws, WithLaws<RnsRing<Tile, Form>>, RnsRing<Tile, Form>>;
  Ring ring(Tile(hot, memory.tables,
                 {reinterpret_cast<rns::Packet*>(hot + kLayout.hot_words), global_slots,
                  memory.shared_cells}));
  typename Ring::Value x;
  typename Ring::Value y;
  execute(
      ring, x, y, launch,
      {{{first_item + Tile::number(0), blockIdx.y}, {first_item + Tile::number(1), blockIdx.y}}});

  // The host wipes global memory; only the block can wipe this.
  __syncthreads();
  const unsigned used = kLayout.hot_words / 4 + memory.shared_cells * kCellPackets;
  for (unsigned i = threadIdx.x; i < used; i += blockDim.x) {
    asm volatile("st.volatile.shared.v4.u32 [%0], {%1, %1, %1, %1};" ::"r"(
                     static_cast<unsigned>(__cvta_generic_to_shared(shared + i))),
                 "r"(0));
  }
}

template <unsigned Width, arith::RnsForm Form, RnsTuning Tuning, bool Laws = false>
Kernel rns_kernel() {
  constexpr unsigned kThreads = Tuning.warpgroups * kWarpgroupThreads;
  using Tile = arith::RnsGpuTile<Width, Tuning.chunk, Tuning.overlap>;
  return {reinterpret_cast<const void*>(&run_rns<Tile, Form, kThreads, Laws>), kThreads};
}

}  // namespace residua::cuda
