#include "gmp_ecm/router.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ecm/planner.hpp"
#include "support/mpz_words.hpp"

namespace residua::cli::gmp_ecm {
namespace {

// Short curves are gathered into runs of up to this long, which share their set-up.
constexpr double kRunSeconds = 2;
// A GPU is considered for up to this many times the curves done so far.
constexpr std::uint64_t kGrowth = 8;
// The estimates are rough, and libecm is never slower than GMP-ECM, so a batch must win clearly.
constexpr double kBatchHandicap = 1.2;

double per_curve(const Plan& plan) {
  const double handicap = plan.route == Route::libecm ? 1 : kBatchHandicap;
  return handicap * plan.seconds / static_cast<double>(plan.curves);
}

const Plan& quicker(const Plan& a, const Plan& b) { return per_curve(b) < per_curve(a) ? b : a; }

class Estimator {
 public:
  Estimator(const Options& options, unsigned threads, std::size_t bits, libecm::Attempt attempt)
      : options_(options),
        threads_(threads),
        words_(std::ceil(static_cast<double>(bits) / 64)),
        attempt_(std::move(attempt)) {}

  [[nodiscard]] Plan libecm(std::size_t curves) const {
    const double stage1 = rounds(curves) * libecm_stage1();
    return {Route::libecm, curves, false, stage1, stage1 + rounds(curves) * libecm_stage2()};
  }

  // Stage 1 on the device, and stage 2 where it is quicker.
  [[nodiscard]] Plan batch(const ecm::Device& device, std::size_t curves) const {
    const Family family = attempt_.family.value_or(Family::edwards);
    const double whole_stage1 = device.seconds(family, curves, {.b1 = attempt_.b1});
    const double stage1 =
        whole_stage1 * b1_left() / std::max(static_cast<double>(attempt_.b1), 1.0);
    const double stage2 = device.seconds(family, curves, bounds_of(attempt_)) - whole_stage1;
    const Plan batch{Route::batch, curves, device.is_gpu(), stage1, stage1 + stage2};
    const Plan split{Route::split, curves, device.is_gpu(), stage1,
                     stage1 + rounds(curves) * libecm_stage2()};
    if (b2_span() <= 0) return batch;
    if (options_.route == Route::split || attempt_.b2.value_or(0) > ecm::kMaxBound) return split;
    if (options_.route == Route::batch) return batch;
    return options_.tuning.polynomial != 0 ? split : quicker(batch, split);
  }

 private:
  [[nodiscard]] double rounds(std::size_t curves) const {
    return std::ceil(static_cast<double>(curves) / threads_);
  }
  [[nodiscard]] double b1_left() const {
    return static_cast<double>(attempt_.b1 - std::min(attempt_.b1_done, attempt_.b1));
  }
  [[nodiscard]] double b2_span() const {
    return attempt_.b2.value_or(0).get_d() - attempt_.b2_min.value_or(attempt_.b1).get_d();
  }

  // Fitted to libecm 7.0.5 on a Zen 5 core, from 128 to 4096 bits and for B2 from 2e6 to 5e9.
  [[nodiscard]] double libecm_stage1() const {
    return 2e-5 + b1_left() * (2.5e-7 + 2.4e-8 * std::pow(words_, 1.8));
  }
  [[nodiscard]] double libecm_stage2() const {
    return std::pow(std::max(b2_span(), 0.0) / 1e8, 0.58) * (0.02 + 0.016 * std::pow(words_, 1.2));
  }

  const Options& options_;
  unsigned threads_;
  double words_;
  libecm::Attempt attempt_;
};

// Whole waves, as many as have been run before or as take kRunSeconds.
std::size_t cpu_curves(std::size_t wave, double wave_seconds, std::uint64_t done) {
  const auto waves = static_cast<std::uint64_t>(kRunSeconds / std::max(wave_seconds, 1e-3));
  return wave * std::max<std::uint64_t>(std::min(waves, done / wave), 1);
}

// More curves are nearly free until the GPU is full.
Plan fill_gpu(const Estimator& estimator, const ecm::Device& gpu, Plan plan, std::uint64_t wanted) {
  const double allowed = 1.5 * plan.seconds;
  const std::size_t most = std::min(gpu.wave(), wanted);
  while (plan.curves < most) {
    const Plan wider = estimator.batch(gpu, std::min(2 * plan.curves, most));
    if (wider.seconds > allowed) break;
    plan = wider;
  }
  return plan;
}

}  // namespace

Plan plan_curves(const Options& options, const Engine& engine, const mpz_class& n,
                 libecm::Attempt attempt, std::uint64_t wanted, std::uint64_t done) {
  wanted = std::min<std::uint64_t>(wanted, kMaxBatchCurves);
  const bool gpu_named = options.engine.device.starts_with("gpu");
  const bool can_batch = attempt.method == Method::ecm && options.multiplier.empty();
  const bool can_libecm = libecm::can_run(attempt);
  const bool must_batch =
      can_batch &&
      (!can_libecm || (options.route ? options.route != Route::libecm : options.gpu || gpu_named));
  if (wanted == 1 && !must_batch) return {};

  if (!attempt.b2) attempt.b2 = libecm::default_b2(n, attempt.b1, options.tuning);
  const std::size_t bits = bit_length(n);
  const Estimator estimator(options, engine.threads(), bits, std::move(attempt));
  const Plan in_libecm = estimator.libecm(std::min<std::uint64_t>(
      wanted, cpu_curves(engine.threads(), estimator.libecm(1).seconds, done)));
  if (!must_batch && (!can_batch || options.route == Route::libecm)) return in_libecm;

  if (options.gpu || gpu_named) {
    const ecm::Device device =
        ecm::Device::choose(engine, bits, std::numeric_limits<double>::infinity());
    const std::size_t size = options.gpu_curves != 0 ? options.gpu_curves : device.wave();
    return estimator.batch(device, std::min<std::uint64_t>(wanted, size));
  }

  const ecm::Device cpu = ecm::Device::cpu(engine, bits);
  const std::size_t cpu_size =
      cpu_curves(cpu.wave(), estimator.batch(cpu, cpu.wave()).seconds, done);
  Plan best = estimator.batch(cpu, std::min<std::uint64_t>(wanted, cpu_size));
  // With one lane to a core, a batch has no advantage.
  if (!must_batch) best = cpu.wave() > engine.threads() ? quicker(in_libecm, best) : in_libecm;

  const std::uint64_t horizon = std::min(wanted, std::max(kGrowth * done, best.curves));
  const ecm::Device chosen =
      ecm::Device::choose(engine, bits, per_curve(best) * static_cast<double>(horizon));
  if (!chosen.is_gpu()) return best;
  const Plan on_gpu = estimator.batch(chosen, std::min(horizon, chosen.wave()));
  return per_curve(on_gpu) < per_curve(best) ? fill_gpu(estimator, chosen, on_gpu, wanted) : best;
}

}  // namespace residua::cli::gmp_ecm
