#include "ecm/separate.hpp"

#include <numeric>

#include "ecm/stage1.hpp"
#include "support/mpz_words.hpp"

namespace residua::ecm {
namespace {

using backend::ColumnRole;

// Lengths of range that keep a formula small.
constexpr std::uint64_t kMaxStage1Length = 1U << 13;
constexpr std::uint64_t kMaxStage2Length = 1U << 22;
constexpr std::size_t kMaxCulprits = 64;

// The first common factor on the way. If it is n, one prime, the culprit, completed every order.
struct Hit {
  mpz_class factor = 1;
  mpz_class culprit = 1;
};

// Every family's point is also a Montgomery point, and the ladder is exact, so it replays them all.
class Replay {
 public:
  Replay(engine::Runtime& runtime, const mpz_class& n, const Parameters& parameters,
         std::size_t curve)
      : site_(runtime, n, {}) {
    const Rows parameter = parameters.rows().copy(curve, 1);
    site_.run({parameters.setup_formula()}, 1,
              {{&parameter, ColumnRole::input},
               {&origin_, ColumnRole::output},
               {&curve_, ColumnRole::output}});
  }

  // With the culprit taken first, the orders end on their next largest primes, which may differ.
  mpz_class run(PrimeRange stage1, PrimeRange stage2) {
    // A culprit at least halves the orders, unless it is the ladder's own zero at a point of
    // order 2.
    for (std::size_t round = 0; common_factor(origin_) == 1; ++round) {
      if (round > kMaxCulprits) return site_.n();
      Rows point = origin_.copy(0, 1);
      Hit hit = search_stage1(point, stage1);
      if (hit.factor == 1) hit = search_stage2(point, std::exchange(stage2, {}));
      if (hit.factor == 1) return site_.n();
      if (hit.factor != site_.n()) return hit.factor;
      origin_ = multiple(origin_, hit.culprit);
    }
    return common_factor(origin_);
  }

 private:
  [[nodiscard]] mpz_class common_factor(const Rows& point) const {
    return gcd(from_words(site_.field(point, 0, kPointZ)), site_.n());
  }

  [[nodiscard]] Rows multiple(const Rows& point, const mpz_class& scalar) const {
    Rows result = point.copy(0, 1);
    site_.run({stage1_formula(site_.width(), Family::suyama, scalar, site_.capacity())}, 1,
              {{}, {&result, ColumnRole::updated}, {&curve_, ColumnRole::input}});
    return result;
  }

  template <class Search>
  static Hit search_halves(PrimeRange range, Search search) {
    const std::uint64_t middle = std::midpoint(range.low, range.high);
    const Hit hit = search(PrimeRange{range.low, middle});
    return hit.factor != 1 ? hit : search(PrimeRange{middle, range.high});
  }

  // Moves the point over whatever part of the range finds nothing.
  Hit search_stage1(Rows& point, PrimeRange range) const {
    if (range.high <= range.low) return {};
    if (range.high - range.low <= kMaxStage1Length) {
      const mpz_class scalar = stage1_scalar(range.low, range.high);
      Rows next = multiple(point, scalar);
      const mpz_class factor = common_factor(next);
      if (factor == 1) point = std::move(next);
      if (factor != site_.n() || range.high - range.low == 1) return {factor, scalar};
    }
    return search_halves(range, [&](PrimeRange half) { return search_stage1(point, half); });
  }

  [[nodiscard]] Hit search_stage2(const Rows& point, PrimeRange range) const {
    if (range.high <= range.low) return {};
    if (range.high - range.low == 1)
      return {common_factor(multiple(point, range.high)), range.high};
    if (range.high - range.low <= kMaxStage2Length) {
      const Rows product = site_.rows(1, 1);
      site_.run({stage2_formula(site_.width(), range, site_.capacity(), 1)}, 1,
                {{},
                 {&point, ColumnRole::input},
                 {&curve_, ColumnRole::input},
                 {&product, ColumnRole::output}});
      const mpz_class factor = gcd(from_words(product[0]), site_.n());
      if (factor != site_.n()) return {factor};
    }
    return search_halves(range, [&](PrimeRange half) { return search_stage2(point, half); });
  }

  Site site_;
  Rows origin_ = site_.rows(1, kPointFields);
  Rows curve_ = site_.rows(1, kCurveFields);
};

}  // namespace

mpz_class separate(engine::Runtime& runtime, const mpz_class& n, const Parameters& parameters,
                   std::size_t curve, std::uint64_t b1, PrimeRange stage2) {
  return Replay(runtime, n, parameters, curve).run({parameters.b1_done(), b1}, stage2);
}

}  // namespace residua::ecm
