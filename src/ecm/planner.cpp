// A number has a prime of d digits with a chance of about 1 / d, and the work so far has missed it
// with a chance of e^-finds. The best run has the greatest chance of a find for each second.
#include "ecm/planner.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace residua::ecm {
namespace {

// B1 comes from a geometric series, which reaches 10^11.
constexpr double kFirstB1 = 32;
constexpr double kB1Ratio = 1.2;
constexpr unsigned kRungs = 120;
constexpr std::size_t kMaxCurves = std::size_t{1} << 20;
constexpr std::size_t kMaxWaves = 64;
// Further waves only share a run's fixed costs, and hold back the first wave's finds.
constexpr double kMaxSecondsOfWaves = 5;
// The rate of finding changes slowly near its best. Among the runs this close to it the longest is
// taken, since a higher B1 also does more for the sizes that come later.
constexpr double kNearBest = 0.92;

struct Rung {
  Bounds bounds;
  double products = 0;
  Depth one_curve;
};

const Rung& rung(unsigned index) {
  static std::array<std::once_flag, kRungs> made;
  static std::array<Rung, kRungs> rungs;
  std::call_once(made[index], [index] {
    Rung& r = rungs[index];
    const double b1 = kFirstB1 * std::pow(kB1Ratio, index);
    const double unit = std::pow(10, std::floor(std::log10(b1)) - 1);  // keeps two digits
    r.bounds.b1 = static_cast<std::uint64_t>(std::round(b1 / unit) * unit);
    r.bounds.b2 = balanced_b2(r.bounds.b1);
    r.products = curve_products(Family::edwards, r.bounds);
    r.one_curve.add(Family::edwards, r.bounds, 1);
  });
  return rungs[index];
}

std::vector<std::size_t> curve_counts(const Device& device) {
  std::vector<std::size_t> counts;
  for (const Device::Gear& gear : device.gears()) counts.push_back(gear.curves);
  for (std::size_t waves = 2; waves <= kMaxWaves && waves * device.wave() <= kMaxCurves;
       waves += waves / 2) {
    counts.push_back(waves * device.wave());
  }
  return counts;
}

// Where a factor may still be: the sizes around the t-level, with their weights.
class Prospects {
 public:
  explicit Prospects(const Depth& done)
      : first_(static_cast<unsigned>(std::clamp<double>(done.level() - kBelow, kLeastDigits,
                                                        Depth::kMaxDigits + 1 - kSizes))) {
    for (unsigned i = 0; i < kSizes; ++i) {
      weights_[i] = std::exp(-done.finds[first_ + i]) / (first_ + i);
    }
  }

  [[nodiscard]] double chance(const Rung& r, std::size_t curves) const {
    double sum = 0;
    for (unsigned i = 0; i < kSizes; ++i) {
      sum -= weights_[i] * std::expm1(-static_cast<double>(curves) * r.one_curve.finds[first_ + i]);
    }
    return sum;
  }

 private:
  static constexpr unsigned kSizes = 24;
  static constexpr unsigned kBelow = 6;
  static constexpr unsigned kLeastDigits = 6;  // trial division has taken the rest

  unsigned first_;
  std::array<double, kSizes> weights_ = {};
};

struct Candidate {
  Plan plan;
  double rate;
  bool reaches_goal;
};

// From the quickest run up to bounds that are clearly too high.
std::vector<Candidate> candidates(const Device& device, const Depth& done, Goal goal) {
  const Prospects prospects(done);
  const std::vector<std::size_t> counts = curve_counts(device);
  const double finds_wanted = 1 - done.expected_finds(goal.max_digits);
  std::vector<Candidate> all;
  double best_rate = 0;
  for (unsigned index = 0; index < kRungs; ++index) {
    const Rung& r = rung(index);
    const double finds_each = r.one_curve.expected_finds(goal.max_digits);
    double rung_rate = 0;
    for (const std::size_t curves : counts) {
      const double seconds = device.seconds(curves, r.products);
      if (seconds > goal.max_seconds && !all.empty()) break;
      if (seconds > kMaxSecondsOfWaves && curves > device.wave()) break;
      const double rate = prospects.chance(r, curves) / seconds;
      all.push_back({{curves, r.bounds, seconds},
                     rate,
                     finds_each * static_cast<double>(curves) >= finds_wanted});
      rung_rate = std::max(rung_rate, rate);
    }
    if (rung_rate < best_rate * kNearBest / 2) break;
    best_rate = std::max(best_rate, rung_rate);
  }
  return all;
}

}  // namespace

Plan plan_run(const Device& device, const Depth& done, Goal goal) {
  // Finishing in one run is worth a longer one.
  constexpr double kStretch = 1.5;
  const std::vector<Candidate> all = candidates(device, done, goal);
  const Candidate* chosen = &*std::ranges::max_element(all, {}, &Candidate::rate);
  const double good_rate = chosen->rate * kNearBest;
  for (const Candidate& c : all) {
    if (c.rate >= good_rate && c.plan.seconds > chosen->plan.seconds) chosen = &c;
  }
  double longest = kStretch * chosen->plan.seconds;
  for (const Candidate& c : all) {
    if (!c.reaches_goal || c.plan.seconds >= longest) continue;
    chosen = &c;
    longest = c.plan.seconds;
  }
  return chosen->plan;
}

double seconds_to_level(const Device& device, Depth done, double digits) {
  constexpr unsigned kSingleRuns = 8;  // after these, a step may double the time so far
  digits = std::min<double>(digits, Depth::kMaxDigits);
  double seconds = 0;
  for (unsigned step = 0; done.expected_finds(digits) < 1; ++step) {
    const Plan plan = plan_run(device, done, {.max_digits = digits});
    Depth run;
    run.add(Family::edwards, plan.bounds, static_cast<double>(plan.curves));
    const double needed = std::ceil((1 - done.expected_finds(digits)) / run.expected_finds(digits));
    const double runs =
        step < kSingleRuns ? 1 : std::clamp(std::floor(seconds / plan.seconds), 1.0, needed);
    seconds += runs * plan.seconds;
    for (unsigned d = 0; d <= Depth::kMaxDigits; ++d) done.finds[d] += runs * run.finds[d];
  }
  return seconds;
}

// Stage 2 then takes about 0.6 of stage 1's time, where the finds in a second are at their most.
std::uint64_t balanced_b2(std::uint64_t b1) {
  const auto ratio = static_cast<std::uint64_t>(6.5 * std::log(100 * static_cast<double>(b1 + 1)));
  return std::min(std::min(b1, kMaxBound) * ratio, kMaxBound);
}

}  // namespace residua::ecm
