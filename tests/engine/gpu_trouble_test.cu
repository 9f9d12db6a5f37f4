// What only a real card can show: wiped buffers, exhausted memory, and a fault in mid-batch. The
// last leaves the process without a GPU, so these tests have a program to themselves.
#include <algorithm>
#include <atomic>

#include "backend/cuda/backend.hpp"
#include "engine/interference.hpp"
#include "engine/signing.hpp"
#include "rsa/formulas.hpp"
#include "support/backends.hpp"

namespace residua::test {
namespace {

__global__ void crash() { __trap(); }

bool all_zero(std::span<const arith::Word> words) {
  return std::all_of(words.begin(), words.end(), [](arith::Word word) { return word == 0; });
}

class GpuTrouble : public BackendTest {
 protected:
  // Signs, then says whether the pinned rows and the device's buffer are zero. A second job sees
  // the latter by returning a long column that nothing writes.
  static std::pair<bool, bool> wiped_after_signing(bool secret) {
    const Engine engine(GetParam().options);
    const RawBatch batch({&rsa_key(4096)}, 1);
    bool spying = false;
    std::span<const arith::Word> pinned;
    bool device_is_zero = false;
    Interference interference;
    interference.on_pipeline = [&](backend::Pipeline& pipeline) {
      pipeline.secret = secret;
      if (!spying) return;
      pipeline.stages.assign(1, {arith::Formula(pipeline.moduli[0].width), 0, 1});
      pipeline.columns[rsa::kProofColumn].words = 4096;
    };
    interference.after_fill = [&](std::size_t, backend::Row row) {
      pinned = row[rsa::kResultColumn];
    };
    interference.on_rejection = [&](std::size_t, backend::Row row) {
      device_is_zero = all_zero(row[rsa::kProofColumn].subspan(1024));
    };
    interfere(first_backend(engine), interference);

    // Enough items that the second job fits the same buffers.
    RawBatch({&rsa_key(4096)}, 64).sign_and_check(engine);
    const bool host_is_zero = all_zero(pinned);
    spying = true;
    batch.sign_and_check(engine);
    return {host_is_zero, device_is_zero};
  }
};

TEST_P(GpuTrouble, BuffersAreWiped) {
  EXPECT_EQ(wiped_after_signing(true), std::pair(true, true));
  EXPECT_EQ(wiped_after_signing(false), std::pair(false, false)) << "the control";
}

TEST_P(GpuTrouble, TwoBackEndsShareABatch) {
  engine::Runtime& runtime = engine().runtime();
  auto& gpus = runtime.gpus().backends;
  gpus.push_back(std::move(cuda::find_gpus(GetParam().options, 0, runtime.pool()).backends.at(0)));
  std::vector<std::atomic<std::size_t>> filled(gpus.size());
  for (std::size_t i = 0; i < gpus.size(); ++i) {
    Interference interference;
    interference.after_fill = [&filled, i](std::size_t, backend::Row) { ++filled[i]; };
    interfere(gpus[i], interference);
  }
  RawBatch(small_keys(1), 300'000 * gpus.size()).sign_and_check(engine());
  for (const auto& count : filled) EXPECT_GT(count, 0U);
}

TEST_P(GpuTrouble, FullMemoryLosesNoItem) {
  allow_recomputation();
  RawBatch(small_keys(1), 2).sign_and_check(engine());
  std::vector<void*> hoard;
  for (std::size_t size = std::size_t{1} << 34; size >= std::size_t{1} << 22; size /= 2) {
    for (void* block = nullptr; cudaMalloc(&block, size) == cudaSuccess;) hoard.push_back(block);
  }
  cudaGetLastError();
  const RawBatch batch(small_keys(1), 60'000);
  batch.sign_and_check(engine());
  for (void* block : hoard) cudaFree(block);

  const std::uint64_t before = engine().counters().gpu_items;
  batch.sign_and_check(engine());
  EXPECT_EQ(engine().counters().gpu_items - before, 60'000U);
  EXPECT_EQ(engine().counters().faults, 0U);
}

TEST_P(GpuTrouble, CrashInMidBatchLosesNoItem) {
  allow_recomputation();
  constexpr std::size_t kItems = 400'000;
  Interference interference;
  interference.after_fill = [](std::size_t item, backend::Row) {
    if (item != kItems * 3 / 4) return;
    crash<<<1, 1>>>();
    cudaDeviceSynchronize();
  };
  interfere(first_backend(engine()), interference);

  RawBatch(small_keys(1), kItems).sign_and_check(engine());
  const Counters counters = engine().counters();
  EXPECT_EQ(counters.gpu_errors, 1U);
  EXPECT_GT(counters.gpu_items, 0U);
  EXPECT_GT(counters.cpu_items, 0U);
  EXPECT_EQ(counters.gpu_items + counters.cpu_items, kItems);

  RawBatch(small_keys(2), 1000).sign_and_check(engine());
  EXPECT_EQ(engine().counters().gpu_errors, 1U) << "a broken GPU is not tried again";
}

INSTANTIATE_TEST_SUITE_P(Gpu, GpuTrouble, testing::Values(Backend{"gpu", on_device("gpu")}),
                         backend_name);

}  // namespace
}  // namespace residua::test
