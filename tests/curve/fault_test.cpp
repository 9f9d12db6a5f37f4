// A spoiled task lets no wrong result out: the item is counted and computed again elsewhere.
#include "ec/programs.hpp"
#include "engine/interference.hpp"
#include "support/backends.hpp"

namespace residua::test {
namespace {

using arith::curve::Task;
using arith::curve::TaskKind;
using ec::Curve;
using Tasks = std::vector<Task>;

constexpr std::size_t kItems = 40;

class CurveFault : public BackendTest {
 protected:
  // Only the next call is spoiled, and only on the back end that is tried first.
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    allow_recomputation();
    interfere(first_backend(engine()), {.on_pipeline = [this](backend::Pipeline& pipeline) {
                if (spoil_) std::exchange(spoil_, nullptr)(pipeline.program);
              }});
  }

  void expect_mended_signatures(Curve curve,
                                const std::function<void(backend::CurveProgram&)>& spoil) {
    const ec::PrivateKey key = ec::generate(reference_, curve, 1).front();
    const ec::SignatureOptions options{.deterministic = true};
    Results expected;
    ec::sign(reference_, key, messages_, expected, options);
    const std::uint64_t faults = engine().counters().faults;
    spoil_ = spoil;
    Results signatures;
    ec::sign(engine(), key, messages_, signatures, options);
    EXPECT_EQ(engine().counters().faults - faults, kItems);
    for (std::size_t i = 0; i < kItems; ++i)
      ASSERT_TRUE(std::ranges::equal(signatures[i], expected[i])) << i;
  }

  const Engine reference_{{.device = "cpu", .cpu_ring = CpuRing::portable}};
  const std::vector<std::string> messages_ = std::vector<std::string>(kItems, "message");
  std::function<void(backend::CurveProgram&)> spoil_;
};

// Y overwrites X.
void leave_the_curve(backend::CurveProgram& program) {
  using arith::curve::Cell;
  program.cells[static_cast<unsigned>(Cell::product_y)] =
      program.cells[static_cast<unsigned>(Cell::product_x)];
}

TEST_P(CurveFault, APointOffTheCurveIsCaught) {
  for (const Curve curve : {Curve::p256, Curve::sm2, Curve::ed25519})
    expect_mended_signatures(curve, leave_the_curve);

  const std::vector<ec::PrivateKey> keys = ec::generate(reference_, Curve::secp256k1, 2);
  const std::vector<Bytes> peers(kItems, keys[1].public_key().bytes());
  Results expected;
  ec::derive(reference_, keys[0], peers, expected);
  const std::uint64_t faults = engine().counters().faults;
  spoil_ = leave_the_curve;
  Results secrets;
  ec::derive(engine(), keys[0], peers, secrets);
  EXPECT_EQ(engine().counters().faults - faults, kItems);
  EXPECT_TRUE(std::ranges::equal(secrets[kItems - 1], expected[0]));
}

TEST_P(CurveFault, AWrongInverseIsCaught) {
  expect_mended_signatures(Curve::p256, [](backend::CurveProgram& program) {
    for (Task& task : program.tasks) {
      if (task.kind == TaskKind::invert_scalar) task.kind = TaskKind::invert_coordinate;
    }
  });
}

// The first challenge is wrong, which no check of one signature could see.
TEST_P(CurveFault, TheSecondSignatureCatchesAWrongHash) {
  const bool is_gpu = GetParam().options.device != "cpu";
  expect_mended_signatures(Curve::ed25519, [&](backend::CurveProgram& program) {
    if (!is_gpu) ec::sign_twice(program);
    const auto finish = std::ranges::find(program.tasks, TaskKind::finish_signature, &Task::kind);
    std::swap(finish[-1].pieces[0], finish[-1].pieces[1]);
  });
}

TEST_P(CurveFault, AVerificationThatIsCutShortAcceptsNothing) {
  const ec::PrivateKey key = ec::generate(reference_, Curve::secp256k1, 1).front();
  Results signatures;
  ec::sign(reference_, key, messages_, signatures);
  spoil_ = [](backend::CurveProgram& program) { program.tasks.pop_back(); };
  std::vector<Status> verdicts;
  ec::verify(engine(), key.public_key(), std::vector<std::string>(kItems, "forged"), signatures,
             verdicts);
  EXPECT_EQ(verdicts, std::vector<Status>(kItems, Status::bad_signature));
  EXPECT_EQ(engine().counters().faults, kItems);
}

std::vector<Backend> backends() {
  std::vector<Backend> chosen = all_backends();
  std::erase_if(chosen, [](const Backend& b) {
    return b.name != "portable" && b.name != "ifma" && b.name != "gpu";
  });
  return chosen;
}

INSTANTIATE_TEST_SUITE_P(Backends, CurveFault, testing::ValuesIn(backends()), backend_name);

}  // namespace
}  // namespace residua::test
