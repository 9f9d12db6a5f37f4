#include "ecm/run.hpp"

#include <future>

#include "ecm/device.hpp"
#include "ecm/merge.hpp"
#include "ecm/schedule.hpp"
#include "ecm/separate.hpp"
#include "ecm/stage1.hpp"
#include "factor/primes.hpp"
#include "support/mpz_words.hpp"
#include "support/random.hpp"

namespace residua::ecm {
namespace {

using backend::ColumnRole;

// Each replay splits a composite with a chance of about a half at worst.
constexpr std::size_t kMaxReplays = 8;
// A pass this long hides the recording of the next, and is worth a thread.
constexpr unsigned kLongPassProducts = 1U << 14;

// Each row's first field over its second, where that exists.
std::vector<std::optional<mpz_class>> quotients(const Site& site, const Rows& rows) {
  constexpr std::size_t kGrain = 64;
  std::vector<std::optional<mpz_class>> results(rows.count());
  site.runtime().pool().for_each(rows.count(), kGrain, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      mpz_class inverse = from_words(site.field(rows, i, {0, 1}));
      if (mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), site.n().get_mpz_t()) != 0) {
        results[i] = inverse * from_words(site.field(rows, i, {0, 0})) % site.n();
      }
    }
  });
  return results;
}

}  // namespace

class Run::State {
 public:
  State(const Engine& engine, const mpz_class& n, Parameters given, Bounds bounds)
      : parameters(std::move(given)),
        site(engine.runtime(), n,
             gpus_for(engine, bit_length(n), parameters.count(),
                      curve_products(parameters.family(), bounds))),
        schedule(site, parameters, bounds) {}

  std::vector<Find> advance() {
    const int stage = schedule.stage(position);
    if (stage == 0) return {};
    Pass pass = next_pass.valid() ? next_pass.get() : schedule.pass_from(position);
    if (schedule.stage(pass.end) != 0 && pass.formulas.back().products() >= kLongPassProducts) {
      next_pass = std::async(std::launch::async, &Schedule::pass_from, &schedule, pass.end);
    }
    const Rows products = site.rows(stage == 2 ? parameters.count() : 0, 1);
    site.run(std::move(pass.formulas), parameters.count(), uses(products));
    const PrimeRange stage2{position.stage2, pass.end.stage2};
    position = pass.end;

    std::vector<Find> finds;
    const ValueSource value = [&](std::size_t curve) -> std::span<const Word> {
      if (reported[curve] != 0) return {};
      return stage == 2 ? products[curve] : site.field(points, curve, kPointZ);
    };
    for (CommonFactor& common : common_factors(site, parameters.count(), value)) {
      reported[common.index] = 1;
      finds.push_back({common.index, stage, std::move(common.factor)});
    }
    split(finds, stage2);
    return finds;
  }

  // What a snapshot must agree in: the number, the curves and the bounds.
  [[nodiscard]] std::vector<Word> identity() const {
    constexpr unsigned long kPrime = 0xfffffffbU;
    const auto digest = [](const mpz_class& n) {
      return static_cast<Word>(mpz_fdiv_ui(n.get_mpz_t(), kPrime));
    };
    return {static_cast<Word>(parameters.family()),
            static_cast<Word>(parameters.count()),
            digest(site.n()),
            digest(from_words(parameters.rows().all())),
            digest(schedule.end().stage1),
            digest(schedule.end().stage2)};
  }

  Parameters parameters;
  Site site;
  Schedule schedule;
  Position position = schedule.start();
  Rows points = site.rows(parameters.count(), kPointFields);
  Rows curves = site.rows(parameters.count(), kCurveFields);
  std::vector<std::uint8_t> reported = std::vector<std::uint8_t>(parameters.count());
  std::future<Pass> next_pass;  // last, so that it ends before what it reads

 private:
  [[nodiscard]] std::vector<Site::Use> uses(const Rows& products) const {
    const Site::Use curve{&curves, ColumnRole::input};
    if (position.stage1 == 0) {
      return {{&parameters.rows(), ColumnRole::input},
              {&points, ColumnRole::output},
              {&curves, ColumnRole::output}};
    }
    if (schedule.stage(position) == 2) {
      return {{}, {&points, ColumnRole::input}, curve, {&products, ColumnRole::output}};
    }
    return {{},
            {&points, ColumnRole::updated},
            runs_on_ladder(parameters.family()) ? curve : Site::Use{}};
  }

  // Makes one of the finds a proper factor, if none is and n has one.
  void split(std::vector<Find>& finds, PrimeRange stage2) const {
    const mpz_class& n = site.n();
    if (std::ranges::count(finds, n, &Find::factor) < std::ssize(finds) || finds.empty()) return;
    if (factoring::take_root(finds.front().factor) > 1 || factoring::is_probable_prime(n)) return;
    for (Find& find : std::span(finds).first(std::min(finds.size(), kMaxReplays))) {
      find.factor = separate(site.runtime(), n, parameters, find.curve, position.stage1, stage2);
      if (find.factor != n) return;
    }
  }
};

Run::Run(const Engine& engine, const mpz_class& n, CurveRange curves, Bounds bounds)
    : state_(std::make_unique<State>(engine, n, Parameters(n, curves), bounds)) {}
Run::Run(const Engine& engine, const mpz_class& n, const CurveList& curves, Bounds bounds)
    : state_(std::make_unique<State>(engine, n, Parameters(n, curves), bounds)) {}
Run::Run(Run&& other) noexcept = default;
Run& Run::operator=(Run&& other) noexcept = default;
Run::~Run() = default;

std::vector<Find> Run::advance() { return state_->advance(); }
int Run::stage() const { return state_->schedule.stage(state_->position); }
double Run::progress() const { return state_->schedule.progress(state_->position); }
std::size_t Run::count() const { return state_->parameters.count(); }

std::vector<std::optional<mpz_class>> Run::abscissas() const {
  assert(stage() != 1);
  return quotients(state_->site, state_->points);
}

// The identity; the position, as two pairs of words; and, once the curves are set up, a word for
// each curve that says whether it has been reported, the point column and the curve column.
std::vector<std::uint32_t> Run::snapshot() const {
  const State& s = *state_;
  std::vector<Word> words = s.identity();
  for (const std::uint64_t bound : {s.position.stage1, s.position.stage2}) {
    words.insert(words.end(), {arith::low_word(bound), arith::high_word(bound)});
  }
  if (s.position.stage1 == 0) return words;
  words.insert(words.end(), s.reported.begin(), s.reported.end());
  for (const std::span<const Word> column : {s.points.all(), s.curves.all()}) {
    words.insert(words.end(), column.begin(), column.end());
  }
  return words;
}

bool Run::restore(std::span<const std::uint32_t> snapshot) {
  constexpr std::size_t kPositionWords = 4;
  State& s = *state_;
  const auto take = [&](std::size_t words) {
    return std::exchange(snapshot, snapshot.subspan(words)).first(words);
  };
  const auto take_bound = [&] {
    const std::span<const Word> pair = take(2);
    return std::uint64_t{pair[1]} << arith::kWordBits | pair[0];
  };
  const std::vector<Word> identity = s.identity();
  if (snapshot.size() < identity.size() + kPositionWords ||
      !std::ranges::equal(take(identity.size()), identity)) {
    return false;
  }
  const Position position{take_bound(), take_bound()};
  const std::size_t curves = position.stage1 == 0 ? 0 : count();
  if (!s.schedule.contains(position) ||
      snapshot.size() != curves * (1 + s.points.words() + s.curves.words())) {
    return false;
  }
  const std::span<const Word> reported = take(curves);
  mpz_class value;
  for (std::size_t i = 0; i < snapshot.size(); i += s.site.width()) {
    assign_words(value, snapshot.subspan(i, s.site.width()));
    if (value >= s.site.n()) return false;
  }

  s.next_pass = {};
  s.position = position;
  std::ranges::fill(s.reported, 0);
  std::ranges::transform(reported, s.reported.begin(), [](Word word) { return word != 0; });
  std::ranges::copy(take(curves * s.points.words()), s.points.all().begin());
  std::ranges::copy(snapshot, s.curves.all().begin());
  return true;
}

std::vector<std::optional<mpz_class>> suyama_sigmas(const Engine& engine, const mpz_class& n,
                                                    CurveRange edwards_curves) {
  assert(edwards_curves.family == Family::edwards);
  const Parameters parameters(n, edwards_curves);
  const Site site(engine.runtime(), n, {});
  const Rows sigmas = site.rows(parameters.count(), kCurveFields);
  site.run({parameters.sigma_formula()}, parameters.count(),
           {{&parameters.rows(), ColumnRole::input}, {}, {&sigmas, ColumnRole::output}});
  return quotients(site, sigmas);
}

// Set-up takes about 25 products for each bit.
std::uint64_t random_first_curve() {
  constexpr unsigned kBits = 40;
  std::uint64_t random = 0;
  secret_random(&random, sizeof random);
  return (random >> (64 - kBits)) + 2;
}

}  // namespace residua::ecm
