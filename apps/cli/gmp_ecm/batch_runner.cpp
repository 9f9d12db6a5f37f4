#include "gmp_ecm/batch_runner.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ecm/run.hpp"
#include "gmp_ecm/save_line.hpp"
#include "io/interrupt.hpp"
#include "residua/error.hpp"

namespace residua::cli::gmp_ecm {
namespace {

using Clock = std::chrono::steady_clock;

// A stage 1 whose residues are kept goes in slices, each ending in residues. They double in length.
constexpr double kFirstSliceSeconds = 0.5;
constexpr double kLongestSliceSeconds = 30;

class BatchRunner {
 public:
  BatchRunner(Hunt& hunt, Curves& curves, const Engine& engine, const Plan& plan)
      : hunt_(hunt),
        options_(hunt.session().options),
        transcript_(hunt.session().transcript),
        curves_(curves),
        engine_(engine),
        plan_(plan),
        attempt_(curves.back().attempt),
        b1_done_(std::min(attempt_.b1_done, attempt_.b1)) {}

  bool run() {
    prepare();
    std::optional<ecm::Run> run = stage1();
    if (has_residues_) hunt_.save(curves_);
    if (run || hunt_.rest_is_prime()) transcript_.end_stage(1);
    if (!run) return false;
    transcript_.flush();

    const bool go_on = !hunt_.over() && !interrupted() && !live_curves().empty();
    if (go_on && plan_.route == Route::split) return true;
    if (go_on && run->stage() == 2 && (work(*run, 2) || hunt_.rest_is_prime())) {
      transcript_.end_stage(2);
    }
    for (Curve* curve : live_curves()) hunt_.conclude(*curve, n_);
    return false;
  }

 private:
  void prepare() {
    const mpz_class b2 = attempt_.b2
                             ? *attempt_.b2
                             : libecm::default_b2(hunt_.rest().value, attempt_.b1, hunt_.tuning());
    if (plan_.route == Route::batch) attempt_.b2 = b2;
    if (!attempt_.family) edwards_ = {Family::edwards, ecm::random_first_curve(), curves_.size()};
    for (Curve& curve : curves_) {
      curve.attempt.b1 = attempt_.b1;
      curve.outcome.b2 = b2;
      curve.started = true;
      if (!edwards_) continue;
      curve.outcome.family = Family::edwards;
      curve.outcome.parameter = edwards_->first + curve.index;
    }
    transcript_.announce_batch(curves_);
    transcript_.flush();
  }

  // Those that have found nothing.
  std::vector<Curve*> live_curves() {
    std::vector<Curve*> live;
    for (Curve& curve : curves_) {
      if (curve.outcome.factor == 1 && !curve.spoiled) live.push_back(&curve);
    }
    return live;
  }

  // Returns the last slice's run, or nothing if the stage was cut short.
  std::optional<ecm::Run> stage1() {
    const bool sliced = options_.keeps_residues() && !edwards_;
    const double b1_per_second =
        static_cast<double>(attempt_.b1 - b1_done_) / std::max(plan_.stage1_seconds, 1e-3);
    for (double seconds = kFirstSliceSeconds;;
         seconds = std::min(2 * seconds, kLongestSliceSeconds)) {
      const auto slice = static_cast<std::uint64_t>(b1_per_second * seconds) + 1;
      const std::uint64_t b1 = sliced ? std::min(b1_done_ + slice, attempt_.b1) : attempt_.b1;
      ecm::Run run = start(b1);
      if (!work(run, 1)) return std::nullopt;
      b1_done_ = b1;
      if (options_.keeps_residues() || plan_.route == Route::split) collect_residues(run);
      if (!transcript_.summarising()) name_edwards_curves();
      if (b1 == attempt_.b1 || live_curves().empty()) return run;
      if (abandoned(1)) return std::nullopt;
    }
  }

  // About how much of the batch's work lies between here and this point of stage 1.
  [[nodiscard]] double share_of_slice(std::uint64_t b1) const {
    const double stage1 = plan_.route == Route::batch ? plan_.stage1_seconds / plan_.seconds : 1;
    return stage1 * static_cast<double>(b1 - b1_done_) /
           static_cast<double>(attempt_.b1 - attempt_.b1_done);
  }

  ecm::Run start(std::uint64_t b1) {
    n_ = hunt_.rest().value;
    running_ = live_curves();
    const bool with_stage2 = b1 == attempt_.b1 && plan_.route == Route::batch;
    share_before_ += share_;
    share_ = b1 == attempt_.b1 ? 1 - share_before_ : share_of_slice(b1);
    const ecm::Bounds bounds = with_stage2 ? bounds_of(attempt_) : ecm::Bounds{.b1 = b1};
    if (edwards_) return {engine_, n_, *edwards_, bounds};
    ecm::CurveList list{attempt_.family.value_or(Family::suyama), {}, b1_done_};
    for (const Curve* curve : running_) {
      list.curves.push_back({curve->outcome.parameter, curve->outcome.x});
    }
    return {engine_, n_, list, bounds};
  }

  // Stage 1 goes on while it is all that could be saved, and a summary speaks of whole stages.
  [[nodiscard]] bool abandoned(int stage) const {
    if (hunt_.rest_is_prime()) return true;
    if (interrupted()) return stage == 2 || has_residues_;
    return hunt_.over() && !transcript_.summarising() && (stage == 2 || options_.save.empty());
  }

  // False if the stage was abandoned.
  bool work(ecm::Run& run, int stage) {
    while (run.stage() == stage) {
      if (abandoned(stage)) return false;
      const Clock::time_point start = Clock::now();
      std::vector<ecm::Find> finds = run.advance();
      seconds_.at(stage - 1) += std::chrono::duration<double>(Clock::now() - start).count();
      take(finds);
      transcript_.progress(stage, share_before_ + share_ * run.progress());
    }
    for (Curve* curve : live_curves()) record(*curve, stage);
    return true;
  }

  // Each curve is given an equal share of the time.
  void record(Curve& curve, int stage) const {
    curve.outcome.stage = stage;
    curve.outcome.stage1_seconds = seconds_[0] / static_cast<double>(curves_.size());
    curve.outcome.stage2_seconds = seconds_[1] / static_cast<double>(curves_.size());
  }

  void take(std::vector<ecm::Find>& finds) {
    if (finds.empty()) return;
    name_edwards_curves();
    // Small factors first, as a large one may be a product of them.
    std::ranges::sort(finds, [](const ecm::Find& a, const ecm::Find& b) {
      return a.factor != b.factor ? a.factor < b.factor : a.curve < b.curve;
    });
    for (const ecm::Find& find : finds) {
      Curve& curve = *running_[find.curve];
      record(curve, find.stage);
      curve.outcome.factor = find.factor;
      if (find.stage == 1) curve.outcome.x.reset();
      hunt_.conclude(curve, n_);
    }
    transcript_.flush();
  }

  // By their sigmas, which GMP-ECM understands. It is put off until something needs them.
  void name_edwards_curves() {
    if (!edwards_ || std::exchange(named_, true)) return;
    const auto sigmas = ecm::suyama_sigmas(engine_, n_, *edwards_);
    for (Curve& curve : curves_) {
      const std::optional<mpz_class>& sigma = sigmas[curve.index];
      if (!sigma) continue;
      curve.outcome.family = Family::suyama;
      // GMP-ECM refuses the smallest sigmas, which only a tiny n gives.
      curve.outcome.parameter = *sigma < 6 ? *sigma + 2 * n_ : *sigma;
    }
  }

  void collect_residues(const ecm::Run& run) {
    name_edwards_curves();
    std::vector<std::optional<mpz_class>> abscissas = run.abscissas();
    for (std::size_t i = 0; i < running_.size(); ++i) {
      Curve& curve = *running_[i];
      if (curve.outcome.factor != 1) continue;
      curve.outcome.x = std::move(abscissas[i]);
      curve.outcome.b1_done = std::max(curve.outcome.b1_done, b1_done_);
      // It met a factor that another curve reported.
      curve.spoiled = !has_save_line(curve) && n_ != hunt_.rest().value;
    }
    has_residues_ = true;
    if (!options_.checkpoint.empty()) write_checkpoint();
  }

  void write_checkpoint() const {
    std::string lines;
    for (const Curve& curve : curves_) {
      if (has_save_line(curve)) lines += save_line(hunt_.rest(), curve);
    }
    try {
      Output file(options_.checkpoint);
      file.write(lines);
      file.commit();
    } catch (const Error& error) {
      hunt_.session().complain(error.what());  // to stop would lose the very work that it guards
    }
  }

  Hunt& hunt_;
  const Options& options_;
  Transcript& transcript_;
  Curves& curves_;
  const Engine& engine_;
  const Plan& plan_;
  libecm::Attempt attempt_;  // what the curves share
  std::optional<ecm::CurveRange> edwards_;
  bool named_ = false;

  std::uint64_t b1_done_;
  bool has_residues_ = false;
  mpz_class n_;                  // of the current run
  std::vector<Curve*> running_;  // its curves
  double share_ = 0;             // of the batch's work, in the current run
  double share_before_ = 0;      // and in those before it
  std::array<double, 2> seconds_ = {};
};

}  // namespace

bool run_batch(Hunt& hunt, Curves& curves, const Engine& engine, const Plan& plan) {
  return BatchRunner(hunt, curves, engine, plan).run();
}

}  // namespace residua::cli::gmp_ecm
