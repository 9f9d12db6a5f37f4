// Kernels that are compiled but never run. tools/sass_taint must catch every leaky_* kernel, for
// the reason that test_controls.py names, and pass every clean_* one.

#include <cstdint>

using Word = std::uint32_t;

namespace {

constexpr unsigned kFullWarp = ~0U;

__device__ __forceinline__ std::uint64_t load_public(const std::uint64_t* source) {
  std::uint64_t value;
  asm volatile("ld.relaxed.cta.global.u64 %0, [%1];" : "=l"(value) : "l"(source));
  return value;
}

// The last accumulator of a tensor-core product whose only secret input is the last register of A.
// The disassembly names neither register, only the first of each range.
__device__ __forceinline__ Word mma_product(Word secret) {
  const Word known = threadIdx.x;
  Word d[4] = {};
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 "
      "{%0,%1,%2,%3}, {%4,%4,%4,%5}, {%4,%4}, {%0,%1,%2,%3};"
      : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
      : "r"(known), "r"(secret));
  return d[3];
}

// The same for Hopper's product with a matrix in shared memory, which `descriptor` locates.
__device__ __forceinline__ Word wgmma_product(Word a, std::uint64_t descriptor) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  Word d[8] = {};
  asm volatile(
      "wgmma.fence.sync.aligned;"
      "wgmma.mma_async.sync.aligned.m64n16k32.s32.u8.u8 "
      "{%0,%1,%2,%3,%4,%5,%6,%7}, {%8,%8,%8,%8}, %9, 1;"
      "wgmma.commit_group.sync.aligned;"
      "wgmma.wait_group.sync.aligned 0;"
      : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5]), "+r"(d[6]),
        "+r"(d[7])
      : "r"(a), "l"(descriptor));
  return d[7];
#else
  return mma_product(a + *reinterpret_cast<const Word*>(descriptor));
#endif
}

// Keeps more values alive than 32 registers hold, `first` longest of all, so that it is spilled.
__device__ __forceinline__ Word crowd_registers(Word first, const Word* secrets, Word* out) {
  constexpr int kLive = 48;
  Word live[kLive];
  asm volatile("" : "+r"(first));
#pragma unroll
  for (int i = 0; i < kLive; ++i) live[i] = secrets[threadIdx.x + i];
#pragma unroll 1
  for (unsigned round = 0; round < gridDim.x; ++round) {
#pragma unroll
    for (int i = 0; i < kLive; ++i) live[i] *= live[(i + 1) % kLive];
  }
#pragma unroll
  for (int i = 0; i < kLive; ++i) out[i] = live[i];
  return first;
}

__device__ __noinline__ Word cube(Word value) { return value * value * value; }

}  // namespace

#define CONTROL(name) \
  extern "C" __global__ void name(const Word* secrets, const std::uint64_t* steps, Word* out)
#define IN_32_REGISTERS __launch_bounds__(1024, 2)

CONTROL(leaky_table) { out[0] = secrets[secrets[threadIdx.x] & 15]; }

CONTROL(leaky_store_address) { out[secrets[threadIdx.x] & 15] = secrets[0]; }

__constant__ Word constant_table[16];
CONTROL(leaky_constant_table) { out[0] = constant_table[secrets[threadIdx.x] & 15]; }

CONTROL(leaky_branch) {
  Word value = secrets[threadIdx.x];
  if (value & 1) {
#pragma unroll
    for (int i = 0; i < 40; ++i) value = value * value + 1;
  }
  out[0] = value;
}

CONTROL(leaky_loop_count) {
  Word value = secrets[0];
#pragma unroll 1
  for (Word left = secrets[threadIdx.x]; left != 0; left >>= 1) value = value * value + 1;
  out[0] = value;
}

CONTROL(leaky_predicated_load) {
  const Word* mine = secrets + threadIdx.x;
  const Word first = mine[0] > 9 ? mine[2] : 1;
  const Word second = mine[1] > 9 ? mine[3] : 1;
  out[0] = first * second;
}

CONTROL(leaky_predicated_barrier) {
  const Word value = secrets[blockIdx.x];
  if (value > 9) __syncthreads();
  out[0] = value;
}

// More conditions than predicate registers, so the compiler packs them into a word.
CONTROL(leaky_packed_predicates) {
  bool bits[12];
#pragma unroll
  for (int i = 0; i < 12; ++i) bits[i] = secrets[threadIdx.x + i] > 9;
  Word index = threadIdx.x;
#pragma unroll 1
  for (unsigned round = 0; round < gridDim.x; ++round) {
#pragma unroll
    for (int i = 0; i < 12; ++i) index = bits[i] ? index * index : index + round;
  }
  out[0] = secrets[index];
}

CONTROL(leaky_selected_address) { out[0] = secrets[secrets[threadIdx.x] > 9 ? 40 : blockIdx.x]; }

CONTROL(leaky_shuffle_lane) { out[0] = __shfl_sync(kFullWarp, threadIdx.x, secrets[threadIdx.x]); }

CONTROL(leaky_vote) { out[0] = secrets[__ballot_sync(kFullWarp, secrets[threadIdx.x] & 1)]; }

CONTROL(IN_32_REGISTERS leaky_spill) {
  out[0] = secrets[crowd_registers(out[threadIdx.x], secrets, out)];
}

CONTROL(leaky_shared_memory) {
  __shared__ Word passed[1024];
  passed[threadIdx.x] = secrets[threadIdx.x];
  __syncthreads();
  out[0] = secrets[passed[threadIdx.x ^ 1]];
}

CONTROL(leaky_mma_accumulator) { out[0] = secrets[mma_product(secrets[threadIdx.x])]; }

CONTROL(leaky_wgmma_accumulator) { out[0] = secrets[wgmma_product(threadIdx.x, blockIdx.x)]; }

CONTROL(leaky_wgmma_descriptor) { out[0] = wgmma_product(threadIdx.x, steps[0]); }

CONTROL(leaky_call) { out[0] = secrets[cube(secrets[threadIdx.x])]; }

// Only the marked load is public: this one has the same width, and is not marked.
CONTROL(leaky_unmarked_step) { out[0] = secrets[steps[threadIdx.x]]; }

CONTROL(clean_masked_table) {
  const Word digit = secrets[threadIdx.x] & 15;
  Word value = 0;
#pragma unroll 1
  for (Word entry = 0; entry < 16; ++entry) {
    Word mask = digit == entry ? ~0U : 0U;
    asm("" : "+r"(mask));
    value |= secrets[entry] & mask;
  }
  out[0] = value;
}

CONTROL(clean_interpreter) {
  Word value = secrets[threadIdx.x];
#pragma unroll 1
  for (std::uint64_t step = load_public(steps); step != 0; step = load_public(++steps)) {
    switch (step & 7) {
      case 0:
        value *= secrets[step >> 3];
        break;
      case 1:
        value = __shfl_sync(kFullWarp, value, step >> 3);
        break;
      case 2:
        out[step >> 3] = value;
        break;
      case 3:
        value = mma_product(value);
        break;
      case 4:
        __syncthreads();
        break;
      default:
        value *= value;
    }
  }
}

CONTROL(IN_32_REGISTERS clean_spill) {
  out[0] = secrets[crowd_registers(load_public(steps + threadIdx.x), secrets, out)];
}

CONTROL(clean_tensor_cores) { out[0] = wgmma_product(mma_product(secrets[0]), blockIdx.x); }

// One function serves a secret and an address.
CONTROL(clean_calls) { out[cube(threadIdx.x)] = cube(secrets[0]); }

// It leaks nothing, but shows nothing either.
CONTROL(idle) { out[threadIdx.x] = blockIdx.x; }
