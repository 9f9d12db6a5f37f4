#include "ecm/schedule.hpp"

#include <cmath>

#include "ecm/device.hpp"
#include "ecm/stage1.hpp"
#include "residua/error.hpp"

namespace residua::ecm {
namespace {

constexpr double kPassSeconds = 2;
// A pass has enough products to repay its table, and so few that its steps fit in about 8 MB.
constexpr double kMinStage1Products = 1U << 9;
constexpr double kMaxStage1Products = 1U << 18;
constexpr double kMinStage2Products = 1U << 13;
constexpr double kMaxStage2Products = 1U << 19;

}  // namespace

Schedule::Schedule(const Site& site, const Parameters& parameters, Bounds bounds)
    : site_(site), parameters_(parameters), b1_(std::max(bounds.b1, parameters.b1_done())) {
  if (std::max({bounds.b1, bounds.b2, bounds.b2_min}) > kMaxBound) {
    throw Error(ErrorCode::invalid_argument, "a bound is at most " + std::to_string(kMaxBound));
  }
  const std::uint64_t low = std::max(b1_ + 1, bounds.b2_min) - 1;
  stage2_ = {low, std::max(low, bounds.b2)};
}

bool Schedule::contains(Position at) const {
  if (at.stage1 == b1_) return at.stage2 >= stage2_.low && at.stage2 <= stage2_.high;
  return at.stage2 == stage2_.low &&
         (at.stage1 == 0 || (at.stage1 >= parameters_.b1_done() && at.stage1 < b1_));
}

int Schedule::stage(Position at) const {
  return at.stage1 < b1_ ? 1 : at.stage2 < stage2_.high ? 2 : 0;
}

double Schedule::progress(Position at) const {
  const auto products = [&](Position p) {
    if (p.stage1 == 0) return 0.0;
    return 1 + stage1_products(parameters_.family(), p.stage1 - parameters_.b1_done()) +
           stage2_products({stage2_.low, p.stage2});
  };
  return std::min(products(at) / products(end()), 1.0);
}

// Cuts the rest, which takes `products`, into equal passes.
std::uint64_t Schedule::next_bound(PrimeRange rest, double products, double least,
                                   double most) const {
  const Device device(site_.capacity(), site_.on_gpu());
  const double each = kPassSeconds / device.seconds_per_product(parameters_.count());
  const auto passes = static_cast<std::uint64_t>(products / std::clamp(each, least, most)) + 1;
  return rest.low + (rest.high - rest.low + passes - 1) / passes;
}

Pass Schedule::pass_from(Position at) const {
  Pass pass{{}, at};
  if (stage(at) == 2) {
    const PrimeRange rest{at.stage2, stage2_.high};
    pass.end.stage2 =
        next_bound(rest, stage2_products(rest), kMinStage2Products, kMaxStage2Products);
    pass.formulas.push_back(stage2_formula(site_.width(), {rest.low, pass.end.stage2},
                                           site_.capacity(), parameters_.count()));
    return pass;
  }
  if (at.stage1 == 0) pass.formulas.push_back(parameters_.setup_formula());
  const Family family = parameters_.family();
  const PrimeRange rest{std::max(at.stage1, parameters_.b1_done()), b1_};
  pass.end.stage1 = next_bound(rest, stage1_products(family, rest.high - rest.low),
                               kMinStage1Products, kMaxStage1Products);
  pass.formulas.push_back(stage1_formula(
      site_.width(), family, stage1_scalar(rest.low, pass.end.stage1), site_.capacity()));
  return pass;
}

}  // namespace residua::ecm
