// A wrong private result never leaves the library.
#include <atomic>

#include "engine/interference.hpp"
#include "engine/signing.hpp"
#include "rsa/formulas.hpp"
#include "support/backends.hpp"

namespace residua::test {
namespace {

constexpr std::size_t kItems = 10;

// Doubles one CRT half of the items with odd inputs, on the device, before recombination.
Interference corrupt_half(unsigned prime) {
  Interference interference;
  interference.on_pipeline = [prime](backend::Pipeline& pipeline) {
    const unsigned width = pipeline.moduli[1].width;
    const arith::Integer half{rsa::kResidueColumn, prime * width, width};
    arith::Formula f(width);
    const arith::Slot right = f.allocate();
    const arith::Slot wrong = f.allocate();
    f.read(half, arith::Factor{0});
    f.store(right);
    f.add(wrong, right, right);
    f.load(right);
    f.select(wrong, {{rsa::kInputColumn, 0, 1}, 0, 1});
    f.write(half);
    pipeline.stages.insert(pipeline.stages.begin() + 1, {f, 1 + prime, 1});
  };
  return interference;
}

class FaultTest : public BackendTest {
 protected:
  FaultTest() { allow_recomputation(); }

  const RsaKey& key_ = rsa_key(1024);
  const RawBatch batch_{{&key_}, kItems};
};

TEST_P(FaultTest, CorruptHalfIsWithheldAndRecomputed) {
  for (const unsigned prime : {0U, 1U}) {
    const Engine engine(GetParam().options);
    // The control: each withheld result would have given away a prime.
    std::atomic<std::size_t> revealing = 0;
    Interference interference = corrupt_half(prime);
    interference.on_rejection = [&](std::size_t item, backend::Row row) {
      ByteString bytes(key_.public_key.size());
      tables::to_big_endian(row[rsa::kResultColumn], bytes);
      const mpz_class divisor = gcd(batch_.error(item, from_bytes(bytes)), key_.numbers.n);
      if (divisor == key_.numbers.primes[prime]) ++revealing;
    };
    interfere(first_backend(engine), interference);

    batch_.sign_and_check(engine);
    EXPECT_EQ(revealing, kItems / 2);
    EXPECT_EQ(engine.counters().faults, kItems / 2);
  }
}

TEST_P(FaultTest, ItemFailsAloneWhenEveryAttemptIsCorrupt) {
  engine::Runtime& runtime = engine().runtime();
  if (&first_backend(engine()) != &runtime.cpu())
    interfere(first_backend(engine()), corrupt_half(0));
  interfere(runtime.cpu(), corrupt_half(1));
  interfere(runtime.last_resort(), corrupt_half(0));

  const Results results = batch_.sign(engine());
  for (std::size_t i = 0; i < kItems; ++i) {
    if (RawBatch::input(i) % 2 == 0) {
      EXPECT_EQ(batch_.error(i, from_bytes(results[i])), 0);
    } else {
      EXPECT_EQ(results.status(i), Status::fault);
      EXPECT_TRUE(results[i].empty());
    }
  }
}

TEST_P(FaultTest, SkippedStageIsCaught) {
  for (const int stage : {0, 1, 2}) {
    const Engine engine(GetParam().options);
    Interference interference;
    interference.on_pipeline = [stage](backend::Pipeline& pipeline) {
      pipeline.stages.erase(pipeline.stages.begin() + stage);
    };
    batch_.sign_and_check(engine);  // right answers must not linger in the buffers
    interfere(first_backend(engine), interference);
    batch_.sign_and_check(engine);
    EXPECT_EQ(engine.counters().faults, kItems) << "stage " << stage;
  }
}

INSTANTIATE_TEST_SUITE_P(All, FaultTest, testing::ValuesIn(all_backends()), backend_name);

TEST(LibcryptoFault, IsCaughtByTheSameCheck) {
  const Engine engine(on_device("cpu"));
  Interference interference;
  interference.by_library = true;
  interference.after_fill = [](std::size_t, backend::Row row) { row[rsa::kResultColumn][3] ^= 4; };
  interfere(first_backend(engine), interference);
  RawBatch(small_keys(1), 1).sign_and_check(engine);
  EXPECT_EQ(engine.counters().faults, 1U);
}

}  // namespace
}  // namespace residua::test
