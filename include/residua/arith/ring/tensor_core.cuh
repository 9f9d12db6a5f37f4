// The two tensor-core instructions that multiply residues, read as bytes, by a matrix in shared
// memory. Both take 32 rows at a time and deliver 16 columns, one quad of positions, as 8 sums a
// thread: parts 0 and 1 for the thread's two lanes, then parts 2 and 3.
#pragma once

#include "residua/arith/integer/word.hpp"

namespace residua::arith::tensor {

// Two quads of residues, for two lanes.
struct Rows {
  Word word[4];
};

// A 32 x 16 block in shared memory is lines of 16 rows: one for each column, and `pitch` lines on,
// the same for the other rows. This is the line that the thread names, so that each product's
// operands land in neighbouring registers.
__device__ __forceinline__ unsigned own_line(unsigned pitch) {
  return threadIdx.x % 8 + threadIdx.x % kWarpSize / 16 * 8 + threadIdx.x / 8 % 2 * pitch;
}

// Compute capability 8.0 and up; a warp at a time. `address` is that of the thread's own line.
__device__ __forceinline__ Rows load_block(unsigned address) {
  Rows b;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(b.word[0]), "=r"(b.word[1]), "=r"(b.word[2]), "=r"(b.word[3])
               : "r"(address)
               : "memory");
  return b;
}

__device__ __forceinline__ void mma_sync(Word (&sums)[8], const Rows& rows, const Rows& block) {
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    Word* d = sums + 4 * half;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
    // Compute capability 7.5 has a quarter of the instruction.
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
          : "+r"(d[i % 2 * 2]), "+r"(d[i % 2 * 2 + 1])
          : "r"(rows.word[i]), "r"(block.word[2 * half + i / 2]));
    }
#else
    asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
        : "r"(rows.word[0]), "r"(rows.word[1]), "r"(rows.word[2]), "r"(rows.word[3]),
          "r"(block.word[2 * half]), "r"(block.word[2 * half + 1]));
#endif
  }
}

// Hopper; a warpgroup at a time, and asynchronous. Sets or adds to Quads x 8 sums.
template <int Quads>
struct Wgmma;

// PTX names every register of an instruction, so each length needs its own text.
// clang-format off
#define RESIDUA_NAMES_1 "%0,%1,%2,%3,%4,%5,%6,%7"
#define RESIDUA_NAMES_2 RESIDUA_NAMES_1 ",%8,%9,%10,%11,%12,%13,%14,%15"
#define RESIDUA_NAMES_3 RESIDUA_NAMES_2 ",%16,%17,%18,%19,%20,%21,%22,%23"
#define RESIDUA_NAMES_4 RESIDUA_NAMES_3 ",%24,%25,%26,%27,%28,%29,%30,%31"
#define RESIDUA_NAMES_5 RESIDUA_NAMES_4 ",%32,%33,%34,%35,%36,%37,%38,%39"
#define RESIDUA_NAMES_6 RESIDUA_NAMES_5 ",%40,%41,%42,%43,%44,%45,%46,%47"
#define RESIDUA_NAMES_7 RESIDUA_NAMES_6 ",%48,%49,%50,%51,%52,%53,%54,%55"
#define RESIDUA_NAMES_8 RESIDUA_NAMES_7 ",%56,%57,%58,%59,%60,%61,%62,%63"
#define RESIDUA_NAMES_9 RESIDUA_NAMES_8 ",%64,%65,%66,%67,%68,%69,%70,%71"
#define RESIDUA_QUAD(c, q) \
  c(d[q][0]), c(d[q][1]), c(d[q][2]), c(d[q][3]), c(d[q][4]), c(d[q][5]), c(d[q][6]), c(d[q][7])
#define RESIDUA_SUMS_1(c) RESIDUA_QUAD(c, 0)
#define RESIDUA_SUMS_2(c) RESIDUA_SUMS_1(c), RESIDUA_QUAD(c, 1)
#define RESIDUA_SUMS_3(c) RESIDUA_SUMS_2(c), RESIDUA_QUAD(c, 2)
#define RESIDUA_SUMS_4(c) RESIDUA_SUMS_3(c), RESIDUA_QUAD(c, 3)
#define RESIDUA_SUMS_5(c) RESIDUA_SUMS_4(c), RESIDUA_QUAD(c, 4)
#define RESIDUA_SUMS_6(c) RESIDUA_SUMS_5(c), RESIDUA_QUAD(c, 5)
#define RESIDUA_SUMS_7(c) RESIDUA_SUMS_6(c), RESIDUA_QUAD(c, 6)
#define RESIDUA_SUMS_8(c) RESIDUA_SUMS_7(c), RESIDUA_QUAD(c, 7)
#define RESIDUA_SUMS_9(c) RESIDUA_SUMS_8(c), RESIDUA_QUAD(c, 8)
#define RESIDUA_WGMMA_FORM(name, constraint, accumulate, quads, columns, inputs)                 \
  static __device__ __forceinline__ void name(Word (*d)[8], const Rows& a, DoubleWord matrix) {  \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #columns "k32.s32.u8.u8 {"                  \
                 RESIDUA_NAMES_##quads "}, " inputs ", " #accumulate ";"                         \
                 : RESIDUA_SUMS_##quads(constraint)                                              \
                 : "r"(a.word[0]), "r"(a.word[1]), "r"(a.word[2]), "r"(a.word[3]), "l"(matrix)); \
  }
#define RESIDUA_WGMMA(quads, columns, inputs)                \
  template <>                                                \
  struct Wgmma<quads> {                                      \
    RESIDUA_WGMMA_FORM(set, "=r", 0, quads, columns, inputs) \
    RESIDUA_WGMMA_FORM(add, "+r", 1, quads, columns, inputs) \
  }
RESIDUA_WGMMA(1, 16, "{%8,%9,%10,%11}, %12");
RESIDUA_WGMMA(2, 32, "{%16,%17,%18,%19}, %20");
RESIDUA_WGMMA(3, 48, "{%24,%25,%26,%27}, %28");
RESIDUA_WGMMA(4, 64, "{%32,%33,%34,%35}, %36");
RESIDUA_WGMMA(5, 80, "{%40,%41,%42,%43}, %44");
RESIDUA_WGMMA(6, 96, "{%48,%49,%50,%51}, %52");
RESIDUA_WGMMA(7, 112, "{%56,%57,%58,%59}, %60");
RESIDUA_WGMMA(8, 128, "{%64,%65,%66,%67}, %68");
RESIDUA_WGMMA(9, 144, "{%72,%73,%74,%75}, %76");
// clang-format on

// Keeps the compiler from moving a register's reads and writes across the next or previous fence.
__device__ __forceinline__ void pin(Word& word) { asm volatile("" : "+r"(word)); }

__device__ __forceinline__ void wgmma_fence() {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}
__device__ __forceinline__ void wgmma_commit() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}
template <int StillRunning>
__device__ __forceinline__ void wgmma_wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(StillRunning) : "memory");
}

}  // namespace residua::arith::tensor
