#include "gmp_ecm/separate.hpp"

#include "ecm/run.hpp"
#include "factor/primes.hpp"
#include "io/interrupt.hpp"

namespace residua::cli::gmp_ecm {
namespace {

// Beyond this, halving the range with libecm is quicker than a replay of stage 2 prime by prime.
constexpr std::uint64_t kMaxReplayB2 = 100'000'000;
// Primes this small may divide a curve's own coefficients, where no bound can part them.
constexpr std::uint32_t kTrialLimit = 1U << 16;

std::optional<ecm::Run> start_replay(const Engine& engine, const mpz_class& n,
                                     const libecm::Attempt& attempt) {
  if (attempt.b2.value_or(0) > kMaxReplayB2) return std::nullopt;
  if (attempt.family) {
    const ecm::CurveList list{
        *attempt.family, {{attempt.parameter, attempt.x}}, std::min(attempt.b1_done, attempt.b1)};
    return ecm::Run(engine, n, list, bounds_of(attempt));
  }
  const mpz_class base = attempt.x.value_or(0);
  if (attempt.method != Method::p_minus_1 || base < 2 || !base.fits_ulong_p()) return std::nullopt;
  return ecm::Run(engine, n, {Family::p_minus_1, base.get_ui(), 1}, bounds_of(attempt));
}

// ecm::Run backs up by itself, to single primes.
mpz_class replay(const mpz_class& n, const libecm::Attempt& attempt) {
  const Engine engine({.device = "cpu", .threads = 1});
  std::optional<ecm::Run> run = start_replay(engine, n, attempt);
  while (run && run->stage() != 0 && !interrupted()) {
    const std::vector<ecm::Find> finds = run->advance();
    if (!finds.empty()) return finds.front().factor;
  }
  return n;
}

// Looks for a bound of the stage at which only some of the primes are found.
mpz_class bisect(const mpz_class& n, libecm::Attempt attempt, int stage,
                 const libecm::Tuning& tuning) {
  mpz_class low = stage == 1 ? mpz_class(attempt.b1_done) : attempt.b2_min.value_or(attempt.b1);
  mpz_class high = stage == 1 ? mpz_class(attempt.b1) : attempt.b2.value_or(0);
  while (high - low > 1 && libecm::can_run(attempt) && !interrupted()) {
    mpz_class middle = sqrt(low * high);  // small bounds are the cheap ones
    if (middle == low) ++middle;
    if (stage == 1) {
      attempt.b1 = middle.get_ui();
    } else {
      attempt.b2_min = low;
      attempt.b2 = middle;
    }
    mpz_class factor = libecm::run(n, attempt, tuning).factor;
    if (factor != 1 && factor != n) return factor;
    (factor == 1 ? low : high) = middle;
  }
  return n;
}

}  // namespace

mpz_class separate(const mpz_class& n, const Curve& curve, const libecm::Tuning& tuning) {
  mpz_class factor = n;
  if (factoring::take_root(factor) > 1) return factor;

  if (curve.started && curve.outcome.family != Family::edwards) {
    const int stage = curve.outcome.stage;
    libecm::Attempt attempt = curve.named_attempt();
    attempt.b2 = stage == 2 ? curve.outcome.b2 : 0;
    factor = replay(n, attempt);
    if (stage == 2) attempt = curve.remaining_attempt();
    attempt.b2 = stage == 2 ? curve.outcome.b2 : 0;
    if (factor == n) factor = bisect(n, attempt, stage, tuning);
    if (factor != n) return factor;
  }

  std::vector<mpz_class> primes;
  factoring::divide_out_small_primes(factor, kTrialLimit, primes);
  return primes.empty() ? n : primes.front();
}

}  // namespace residua::cli::gmp_ecm
