#include <algorithm>

#include "backend/cpu/rings.hpp"
#include "ec/programs.hpp"
#include "support/curve_run.hpp"
#include "taint/cases.hpp"
#include "taint/harness.hpp"

namespace residua::taint {
namespace {

using arith::curve::Cell;
using arith::curve::TaskKind;
using ec::Curve;
using test::CurveRun;

constexpr std::size_t kItems = 3;

// GMP is not instrumented, so what it writes must be marked here.
const ec::Constants& public_constants(Curve curve) {
  const ec::Constants& constants = ec::constants_of(curve);
  reveal(std::span(&constants, 1));
  return constants;
}

void set_secret(const CurveRun& run, Cell cell) {
  for (std::size_t item = 0; item < kItems; ++item) {
    const std::span<arith::Word> words =
        run.cell(cell, item)
            .first(cell == Cell::seed ? arith::curve::kSeedWords : run.program.curve->words);
    std::ranges::copy(secret_natural(words.size()), words.begin());
  }
}

CurveRun signing(Curve curve, bool deterministic) {
  const ec::SignatureShape shape{
      ec::scheme_of(curve), ec::signature_hash(curve, {}), {ec::Feed::Kind::copies}, 0};
  CurveRun run(ec::signing_program(public_constants(curve), shape, false, deterministic), kItems);
  ec::sign_twice(run.program);
  ec::allow_more_nonce_attempts(run.program);
  set_secret(run, Cell::secret);
  set_secret(run, Cell::seed);
  return run;
}

// The tasks alone, which disclose nothing.
void run_tasks(Curve curve, bool use_ifma) {
  const ec::Constants& constants = public_constants(curve);
  for (const bool deterministic : {false, true}) {
    if (!ec::can_sign(curve)) break;
    const CurveRun run = signing(curve, deterministic);
    run.run(use_ifma);
    require_secret(run.cell(Cell::s, kItems - 1));
  }
  if (!ec::can_derive(curve)) return;
  const CurveRun run(ec::agreement_program(constants, false), kItems);
  set_secret(run, Cell::secret);
  for (std::size_t item = 0; item < kItems; ++item) run.cell(Cell::given_x, item)[0] = 9;
  run.run(use_ifma);
  require_secret(run.cell(Cell::result_x, kItems - 1));
}

// From a key's bytes to what the caller gets.
void run_operations(Curve curve, CpuRing ring) {
  public_constants(curve);
  const Engine engine({.device = "cpu", .threads = 1, .cpu_ring = ring});
  const tables::Natural words = secret_natural(ec::curve_size(curve) / sizeof(arith::Word));
  const auto key = ec::PrivateKey::from_bytes(
      curve, {reinterpret_cast<const std::uint8_t*>(words.data()), ec::curve_size(curve)});
  require_secret(key.secret());
  const std::vector<ec::PrivateKey> keys = ec::generate(engine, curve, kItems);
  require_secret(keys.back().secret());

  const std::vector<Bytes> inputs(kItems, key.public_key().bytes());
  Results results;
  const auto require_results = [&] {
    require(results.size() == kItems && results.failures() == 0, "an item failed");
  };
  for (const Keys<ec::PrivateKey> chosen :
       {Keys<ec::PrivateKey>(key), Keys<ec::PrivateKey>(keys)}) {
    if (ec::can_derive(curve)) ec::derive(engine, chosen, inputs, results), require_results();
    if (ec::can_sign(curve)) ec::sign(engine, chosen, inputs, results), require_results();
  }
}

}  // namespace

void check_curves() {
  // Valgrind cannot run AVX-512.
  const bool has_ifma = kSeesDeclassify && cpu::has_ifma();
  for (const Curve curve : ec::kCurves) {
    const std::string name(ec::curve_name(curve));
    expect_clean("the tasks of " + name + " on the portable field",
                 [&] { run_tasks(curve, false); });
    if (has_ifma)
      expect_clean("the tasks of " + name + " on the IFMA field", [&] { run_tasks(curve, true); });
    if (kSeesDeclassify)
      expect_clean("the operations of " + name, [&] { run_operations(curve, CpuRing::portable); });
  }
  expect_leak("a nonce that indexes the generator's table", [] {
    CurveRun run = signing(Curve::p256, false);
    std::ranges::find(run.program.tasks, TaskKind::multiply_base, &arith::curve::Task::kind)->kind =
        TaskKind::multiply_base_vartime;
    run.run();
  });
}

}  // namespace residua::taint
