// The choice of device, and batches that are long, concurrent or short of memory.
#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <latch>
#include <optional>

#include "backend/cpu/backend.hpp"
#include "engine/interference.hpp"
#include "engine/signing.hpp"
#include "support/backends.hpp"

namespace residua::test {
namespace {

using backend::Backend;
using backend::Job;
using backend::Worklist;

class RuntimeTest : public BackendTest {
 protected:
  static std::size_t scaled(std::size_t on_gpu) {
    return GetParam().options.device == "gpu" ? on_gpu : GetParam().slow ? 3 : 100;
  }
};

// Long enough for several chunks, and for the mixed batch to be sorted into runs.
TEST_P(RuntimeTest, LongBatches) {
  RawBatch(small_keys(1), scaled(120'001)).sign_and_check(engine());
  RawBatch(small_keys(5), scaled(120'001)).sign_and_check(engine());
}

TEST_P(RuntimeTest, ManyCallersShareAnEngineAndFreshKeys) {
  constexpr std::size_t kCallers = 12;
  const RsaKey fresh(generate_rsa_numbers({512, 512}, 65537, 99));
  std::latch start(kCallers);
  std::vector<std::future<void>> callers;
  for (std::size_t i = 0; i < kCallers; ++i) {
    callers.push_back(std::async(std::launch::async, [&, i] {
      const RawBatch batch({&fresh, i % 2 == 0 ? &fresh : &rsa_key(1024)}, scaled(700 * i + 1));
      start.arrive_and_wait();
      batch.sign_and_check(engine());
    }));
  }
  for (std::future<void>& caller : callers) caller.get();
}

TEST_P(RuntimeTest, BatchIsCutToFitMemory) {
  EngineOptions options = GetParam().options;
  options.gpu_memory_limit = std::size_t{8} << 20;
  const Engine engine(options);
  const std::size_t count = scaled(10'000);
  RawBatch(small_keys(3), count).sign_and_check(engine);
  EXPECT_EQ(options.device == "gpu" ? engine.counters().gpu_items : engine.counters().cpu_items,
            count);
  EXPECT_EQ(engine.counters().faults, 0U);
}

TEST_P(RuntimeTest, KeyOutlivesItsEngine) {
  const RsaKey key(generate_rsa_numbers({512, 512}, 65537, 98));
  const RawBatch batch({&key}, 2);
  batch.sign_and_check(Engine(GetParam().options));
  batch.sign_and_check(engine());
}

TEST_P(RuntimeTest, ForkedChildUsesAndDestroysItsParentsEngine) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer allows no new threads after fork()";
#endif
  constexpr unsigned kSecondsBeforeHang = 120;
  EngineOptions options = GetParam().options;
  options.threads = 4;
  std::optional<Engine> engine(std::in_place, options);
  const RawBatch batch(small_keys(2), scaled(200));
  batch.sign_and_check(*engine);

  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) alarm(kSecondsBeforeHang);
  batch.sign_and_check(*engine);
  engine.reset();
  if (child == 0) _exit(HasFailure() ? 1 : 0);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

INSTANTIATE_TEST_SUITE_P(All, RuntimeTest, testing::ValuesIn(all_backends()), backend_name);

// Stands the CPU in for GPUs, so that any machine can test how the runtime treats them.
void add_stand_in(const Engine& engine, const WrappedBackend::Run& run) {
  engine::Runtime& runtime = engine.runtime();
  runtime.gpus().backends.push_back(
      std::make_unique<WrappedBackend>(cpu::make_backend(CpuRing::automatic, runtime.pool()), run));
}

void run_some(Backend& inner, Job& job, Worklist& work, std::size_t count) {
  Worklist part(work.take(count));
  if (!part.all().empty()) inner.run(job, part);
}

TEST(Runtime, DeviceErrorLosesNoItem) {
  const Engine engine(on_device("cpu"));
  add_stand_in(engine, [](Backend& inner, Job& job, Worklist& work) {
    run_some(inner, job, work, 30);
    const backend::ItemRun lost = work.take(20);
    for (std::size_t i = 0; i < lost.size(); ++i) work.put_back(lost[i]);
    throw backend::DeviceError("unplugged");
  });
  engine.runtime().place(engine::Placement::gpu);

  RawBatch(small_keys(2), 100).sign_and_check(engine);
  const Counters counters = engine.counters();
  EXPECT_EQ(counters.gpu_items, 30U);
  EXPECT_EQ(counters.cpu_items, 70U);
  EXPECT_EQ(counters.gpu_errors, 1U);
  EXPECT_EQ(counters.last_gpu_error, "unplugged");
}

TEST(Runtime, LongBatchUsesEveryGpuAtOnce) {
  constexpr std::size_t kItems = 500;
  const Engine engine(on_device("cpu"));
  std::atomic<int> arrived = 0;
  for (int gpu = 0; gpu < 2; ++gpu) {
    add_stand_in(engine, [&](Backend& inner, Job& job, Worklist& work) {
      ++arrived;
      run_some(inner, job, work, kItems / 2);
    });
  }
  engine.runtime().place(engine::Placement::gpu);
  // Heavy items, as it is their work that brings in a second GPU.
  RawBatch({&rsa_key_with_primes({2049, 512})}, kItems).sign_and_check(engine);
  EXPECT_EQ(arrived, 2);
  EXPECT_EQ(engine.counters().gpu_items, kItems);
}

TEST(Runtime, AutoWakesAGpuOnlyWhenItPays) {
  EngineOptions options = on_device("cpu");
  options.threads = 1;
  const Engine engine(options);
  add_stand_in(engine, [](Backend& inner, Job& job, Worklist& work) { inner.run(job, work); });
  engine.runtime().place(engine::Placement::automatic);

  const RawBatch tiny(small_keys(1), 2);
  for (int i = 0; i < 50; ++i) tiny.sign_and_check(engine);
  const RawBatch medium({&rsa_key(2048)}, 200);
  medium.sign_and_check(engine);
  EXPECT_EQ(engine.counters().gpu_items, 0U);

  for (int i = 0; i < 100 && engine.counters().gpu_items == 0; ++i) medium.sign_and_check(engine);
  EXPECT_EQ(engine.counters().gpu_items, 200U);
  tiny.sign_and_check(engine);
  EXPECT_EQ(engine.counters().gpu_items, 200U);
}

TEST(Runtime, ResultsAsBothInputAndOutputAreRefusedAndKept) {
  const Engine engine(on_device("cpu"));
  const RsaKey& key = rsa_key(1024);
  const RawBatch batch({&key}, 2);
  Results results = batch.sign(engine);
  EXPECT_THROW(rsa::sign(engine, key.private_key, results, results), Error);
  EXPECT_THROW(rsa::encrypt(engine, key.public_key, results, results), Error);
  EXPECT_THROW(rsa::decrypt(engine, key.private_key, results, results), Error);
  batch.expect_right(results);
}

TEST(Runtime, BadOptionsAreNamed) {
  const auto error = [](const EngineOptions& options) -> std::string {
    try {
      const Engine engine(options);
    } catch (const Error& refusal) {
      return refusal.what();
    }
    return "accepted";
  };
  for (const char* device : {"", "tpu", "gpu:", "gpu:-1", "gpu:1x", "gpu:99999999999"}) {
    EXPECT_TRUE(error(on_device(device)).starts_with("unknown device")) << device;
  }
  EXPECT_TRUE(error(on_device("gpu:999")).starts_with("device gpu:999 is not available: "));
  EngineOptions options;
  options.threads = 5000;
  EXPECT_EQ(error(options), "at most 1024 threads can be used");
}

}  // namespace
}  // namespace residua::test
