#include "support/backends.hpp"

#include <cstdlib>

#include "residua/error.hpp"

namespace residua::test {
namespace {

// What most consumer cards offer a block.
constexpr std::size_t kSmallSharedMemory = std::size_t{99} * 1024;

Backend on_cpu(const char* name, CpuRing ring, bool slow = false) {
  Backend backend{name, {}, slow};
  backend.options.device = "cpu";
  backend.options.cpu_ring = ring;
  return backend;
}

Backend on_gpu(const char* name, GpuRing ring, MatrixPrimitive primitive,
               std::size_t shared_memory = 0) {
  Backend backend{name, {}};
  backend.options.device = "gpu";
  backend.options.gpu_ring = ring;
  backend.options.matrix_primitive = primitive;
  backend.options.gpu_shared_memory_limit = shared_memory;
  return backend;
}

}  // namespace

const std::vector<Backend>& all_backends() {
  constexpr auto kNative = MatrixPrimitive::automatic;
  constexpr auto kMmaSync = MatrixPrimitive::mma_sync;
  static const std::vector<Backend> backends = {
      on_cpu("cpu", CpuRing::automatic),
      on_cpu("portable", CpuRing::portable),
      on_cpu("ifma", CpuRing::ifma),
      on_cpu("host_rns_general", CpuRing::rns_general, true),
      on_cpu("host_rns_folded", CpuRing::rns_folded, true),
      on_gpu("gpu", GpuRing::automatic, kNative),
      on_gpu("gpu_general", GpuRing::rns_general, kNative),
      on_gpu("gpu_99k", GpuRing::automatic, kNative, kSmallSharedMemory),
      on_gpu("gpu_mma_sync", GpuRing::automatic, kMmaSync),
      on_gpu("gpu_mma_sync_general", GpuRing::rns_general, kMmaSync),
      on_gpu("gpu_mma_sync_99k", GpuRing::automatic, kMmaSync, kSmallSharedMemory),
      on_gpu("gpu_limbs", GpuRing::limbs, kNative),
  };
  return backends;
}

void BackendTest::SetUp() {
  try {
    engine_ = std::make_unique<Engine>(GetParam().options);
  } catch (const Error& error) {
    const bool required =
        GetParam().options.device == "gpu" && std::getenv("RESIDUA_REQUIRE_GPU") != nullptr;
    if (error.code() != ErrorCode::no_device || required) throw;
    GTEST_SKIP() << error.what();
  }
}

void BackendTest::TearDown() {
  if (!engine_ || recomputation_allowed_) return;
  const Counters counters = engine_->counters();
  EXPECT_EQ(counters.faults, 0U);
  EXPECT_EQ(counters.gpu_errors, 0U) << counters.last_gpu_error;
  if (GetParam().options.device == "gpu") {
    EXPECT_EQ(counters.cpu_items, 0U);
  }
}

}  // namespace residua::test
