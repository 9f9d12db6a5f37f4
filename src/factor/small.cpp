#include "factor/small.hpp"

#include <chrono>
#include <mutex>

#include "ecm/planner.hpp"
#include "ecm/sweep.hpp"
#include "engine/runtime.hpp"
#include "factor/primes.hpp"
#include "support/mpz_words.hpp"

namespace residua::factoring {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint32_t kTrialLimit = 1U << 11;
// Curves find primes below this all at once too often to separate them.
constexpr std::uint32_t kStubbornTrialLimit = 1U << 20;
constexpr unsigned kStubbornFinds = 3;

// Numbers share a launch with those of their length class. Each is a longest length of the compact
// ring or of the IFMA ring.
constexpr std::size_t kClassBits[] = {84, 116, 148, 180, 206, kMaxSmallBits};
constexpr std::chrono::seconds kShortListTime{1};
constexpr std::chrono::seconds kLongListTime{10};
constexpr double kSliceSeconds = 0.5;
constexpr std::size_t kGrain = 64;
// About what the CPU takes for a sieve's cofactor, to weigh against a GPU's start-up.
constexpr double kTypicalProducts = 5e4;

// A composite that is not a perfect power.
struct Part {
  std::size_t owner;
  mpz_class n;
  unsigned long exponent = 1;
  std::vector<mpz_class> factors = {};  // proper ones, found in this round
  unsigned whole_finds = 0;
  unsigned bits = 0;  // of n, for the loops that one thread runs
};

class Batch {
 public:
  Batch(const Engine& engine, std::span<const mpz_class> numbers)
      : engine_(engine), results_(numbers.size()) {
    gather(numbers.size(), [&](std::size_t i, std::vector<Part>& left) {
      mpz_class n = numbers[i];
      divide_out_small_primes(n, kTrialLimit, results_[i].primes);
      file({i, std::move(n)}, left);
    });
  }

  [[nodiscard]] std::size_t composites() const { return parts_.size(); }
  [[nodiscard]] std::size_t mean_bits() const {
    std::size_t total = 0;
    for (const Part& part : parts_) total += part.bits;
    return total / parts_.size();
  }

  // Runs the curves on every composite, in so many slices. False if stopped before the last.
  bool run_round(ecm::CurveRange curves, ecm::Bounds bounds, std::size_t slices,
                 const std::function<bool()>& stop) {
    const std::size_t slice = parts_.size() / slices + 1;
    std::vector<Part*> classes[std::size(kClassBits)];
    for (Part& part : parts_) {
      classes[std::ranges::lower_bound(kClassBits, part.bits) - kClassBits].push_back(&part);
    }
    bool stopped = false;
    for (std::size_t c = 0; c < std::size(classes); ++c) {
      for (std::span<Part*> rest = classes[c]; !rest.empty() && !stopped;) {
        const std::size_t count = std::min(slice, rest.size());
        stopped = stop();
        if (!stopped) sweep(rest.first(count), kClassBits[c], curves, bounds);
        rest = rest.subspan(count);
      }
    }
    std::vector<Part> swept = std::exchange(parts_, {});
    gather(swept.size(), [&](std::size_t i, std::vector<Part>& left) { split(swept[i], left); });
    return !stopped;
  }

  std::vector<SmallResult> finish() {
    for (const Part& part : parts_) {
      std::vector<mpz_class>& composites = results_[part.owner].composites;
      composites.insert(composites.end(), part.exponent, part.n);
    }
    engine_.runtime().pool().for_each(
        results_.size(), kGrain * kGrain, [&](std::size_t first, std::size_t count) {
          for (SmallResult& result : std::span(results_).subspan(first, count)) {
            std::ranges::sort(result.primes);
            std::ranges::sort(result.composites);
          }
        });
    return std::move(results_);
  }

 private:
  std::mutex& mutex_of(std::size_t owner) { return mutexes_[owner / kGrain % std::size(mutexes_)]; }

  // Calls body(i, left) on the engine's threads, and keeps the parts that it leaves.
  template <class Body>
  void gather(std::size_t count, Body body) {
    std::vector<std::vector<Part>> pieces(count / kGrain + 1);
    engine_.runtime().pool().for_each(count, kGrain, [&](std::size_t first, std::size_t size) {
      for (std::size_t i = first; i < first + size; ++i) body(i, pieces[first / kGrain]);
    });
    parts_.reserve(count);
    for (std::vector<Part>& piece : pieces) std::ranges::move(piece, std::back_inserter(parts_));
  }

  void add_prime(const Part& part, const mpz_class& prime) {
    const std::lock_guard lock(mutex_of(part.owner));
    std::vector<mpz_class>& primes = results_[part.owner].primes;
    primes.insert(primes.end(), part.exponent, prime);
  }

  // Records a prime, or leaves a composite for the curves.
  void file(Part part, std::vector<Part>& left) {
    if (part.n == 1) return;
    bool is_prime = is_probable_prime(part.n);
    if (const unsigned long exponent = is_prime ? 1 : take_root(part.n); exponent > 1) {
      part.exponent *= exponent;
      is_prime = is_probable_prime(part.n);
    }
    part.bits = static_cast<unsigned>(bit_length(part.n));
    is_prime ? add_prime(part, part.n) : left.push_back(std::move(part));
  }

  void sweep(std::span<Part*> parts, std::size_t bits, ecm::CurveRange curves, ecm::Bounds bounds) {
    std::vector<const mpz_class*> numbers(parts.size());
    std::ranges::transform(parts, numbers.begin(), [](const Part* part) { return &part->n; });
    ecm::sweep(engine_, numbers, bits, curves, bounds, [&](std::size_t i, const mpz_class& factor) {
      Part& part = *parts[i];
      const std::lock_guard lock(mutex_of(part.owner));
      if (factor == part.n) {
        ++part.whole_finds;
      } else if (std::ranges::find(part.factors, factor) == part.factors.end()) {
        part.factors.push_back(factor);
      }
    });
  }

  void split(Part& part, std::vector<Part>& left) {
    if (part.factors.empty() && part.whole_finds >= kStubbornFinds) {
      mpz_class rest = part.n;
      divide_out_small_primes(rest, kStubbornTrialLimit, part.factors);
      part.whole_finds = 0;
    }
    if (part.factors.empty()) {
      left.push_back(std::move(part));
      return;
    }
    std::vector<mpz_class> pieces;
    pieces.push_back(std::move(part.n));
    for (const mpz_class& factor : part.factors) {
      for (std::size_t i = 0; i < pieces.size(); ++i) {
        mpz_class common = gcd(pieces[i], factor);
        if (common == 1 || common == pieces[i]) continue;
        pieces[i] /= common;
        pieces.push_back(std::move(common));
      }
    }
    for (mpz_class& piece : pieces) file({part.owner, std::move(piece), part.exponent}, left);
  }

  const Engine& engine_;
  std::vector<SmallResult> results_;
  std::vector<Part> parts_;
  std::mutex mutexes_[256];
};

}  // namespace

SmallBatch factor_small(const Engine& engine, std::span<const mpz_class> numbers, double max_digits,
                        const std::function<bool()>& stop, const ecm::Depth& done) {
  // Pollard's stage 1 costs a sixth of a curve's.
  constexpr std::uint64_t kPollardB1Ratio = 5;
  const Clock::time_point deadline =
      Clock::now() + (numbers.size() <= kMaxShortList ? kShortListTime : kLongListTime);
  Batch batch(engine, numbers);
  ecm::Depth depth = done;
  // Small parameters make set-up short. A continued batch starts past all that it can have used.
  std::uint64_t next_curve = 2 + static_cast<std::uint64_t>(done.finds.front());

  while (batch.composites() > 1 && depth.level() < max_digits) {
    if (Clock::now() >= deadline) return {batch.finish(), depth, true};
    const std::size_t bits = batch.mean_bits();
    const double cpu_seconds =
        ecm::Device::cpu(engine, bits).seconds(batch.composites(), kTypicalProducts);
    const ecm::Device device =
        ecm::Device::choose(engine, bits, cpu_seconds)
            .shared_by(batch.composites(), ecm::kSweepHostSeconds / engine.threads());
    const ecm::Plan plan = ecm::plan_run(device, depth, {.max_digits = max_digits});
    if (ecm::curve_products(ecm::Family::edwards, plan.bounds) > ecm::kMaxSweepProducts) break;

    ecm::CurveRange curves{ecm::Family::edwards, next_curve, plan.curves};
    ecm::Bounds bounds = plan.bounds;
    if (depth.finds.front() == 0) {
      curves = {ecm::Family::p_minus_1, 3, 1};
      bounds.b1 *= kPollardB1Ratio;
    }
    const auto slices = static_cast<std::size_t>(plan.seconds / kSliceSeconds) + 1;
    if (!batch.run_round(curves, bounds, slices, stop)) break;
    depth.add(curves.family, bounds, static_cast<double>(curves.count));
    next_curve += curves.count;
  }
  return {batch.finish(), depth};
}

}  // namespace residua::factoring
