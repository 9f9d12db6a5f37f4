// Each prime is k D +- j, with j at most D / 2 and prime to D. It is the point's order if the giant
// k D P and the baby j P have the same abscissa, so one difference serves two primes. The abscissas
// are brought to a common denominator, which takes four products each and no inversion.
#include "ecm/stage2.hpp"

#include <bit>
#include <cmath>

#include "ecm/pairs.hpp"
#include "residua/arith/algo/montgomery.hpp"

namespace residua::ecm {
namespace {

using arith::Formula;
using arith::Slot;
using arith::montgomery::Laws;
using arith::montgomery::Point;

struct Spacing {
  unsigned step;    // D, a multiple of 6
  unsigned babies;  // phi(D) / 2
};
constexpr Spacing kSpacings[] = {{6, 1},      {30, 4},     {60, 8},    {120, 16},   {210, 24},
                                 {420, 48},   {630, 72},   {840, 96},  {1260, 144}, {2310, 240},
                                 {4620, 480}, {6930, 720}, {9240, 960}};

// A tile of giants stays in fast slots while every baby passes by.
constexpr unsigned kMinTile = 3;
constexpr unsigned kMaxTile = 14;
constexpr unsigned kFixedSlots = kMaxTile + 14;
constexpr unsigned kScalingProducts = 4;

struct Layout {
  Spacing spacing;
  unsigned block;  // giants that share a denominator; each block rescales the babies
  double products;
};

Layout best_layout(PrimeRange range, unsigned slots) {
  const auto length = static_cast<double>(range.high - range.low);
  const double prime_gap = std::log(static_cast<double>(range.low) + length / 2 + 2);
  Layout best{kSpacings[0], kMaxTile, HUGE_VAL};
  for (const Spacing spacing : kSpacings) {
    const unsigned babies = spacing.babies;
    if (kFixedSlots + babies + std::max(babies, 2 * kMaxTile) > slots) break;
    const unsigned block =
        std::min(std::max(babies, 4 * kMaxTile), (slots - kFixedSlots - babies) / 2);
    const double giants = length / spacing.step + 1;
    const double paired = std::min(1.0, spacing.step / (2 * babies * prime_gap));
    const double ladders =
        2 * Laws::kProducts * std::log2(static_cast<double>(range.low) + spacing.step);
    const double products = ladders + spacing.step + kScalingProducts * babies +
                            giants * (Laws::kProducts + kScalingProducts) +
                            std::ceil(giants / block) * babies +
                            length / prime_gap * (1 - paired / 2);
    if (products < best.products) best = {spacing, block, products};
  }
  return best;
}

unsigned tile_size(const backend::Capacity& capacity, std::size_t lanes) {
  const auto gear = std::ranges::lower_bound(capacity.gears.begin(), capacity.gears.end() - 1,
                                             lanes, {}, &backend::Capacity::Gear::items);
  return std::clamp(gear->fast_slots, kMinTile, kMaxTile);
}

Slot operator+(Slot first, unsigned offset) { return {first.index + offset}; }

// Brings points to one denominator: each X is multiplied by the Zs before it as it arrives, and by
// those after it at the end.
class CommonDenominator {
 public:
  // `denominator` scales the numerators, and gains each Z.
  CommonDenominator(Formula& f, Slot numerators, Slot zs, Slot denominator)
      : f_(f), numerators_(numerators), zs_(zs), denominator_(denominator) {}

  void push(Point p) {
    f_.multiply(numerators_ + count_, p.x, denominator_);
    f_.load(p.z), f_.store(zs_ + count_), f_.multiply(denominator_), f_.store(denominator_);
    ++count_;
  }

  // Leaves the product of the Zs in `gain`.
  void finish(Slot gain) {
    f_.load(zs_ + (count_ - 1)), f_.store(gain);
    for (unsigned i = count_ - 1; i-- > 0;) {
      f_.multiply(numerators_ + i, gain, numerators_ + i);
      f_.multiply(gain, gain, zs_ + i);
    }
  }

 private:
  Formula& f_;
  Slot numerators_, zs_, denominator_;
  unsigned count_ = 0;
};

class Stage2 {
 public:
  Stage2(Formula& f, PrimeRange range, const backend::Capacity& capacity, std::size_t lanes)
      : f_(f),
        layout_(best_layout(range, capacity.slots)),
        pairs_(range, layout_.spacing.step),
        compiles_laws_(capacity.compiles_laws),
        tile_size_(tile_size(capacity, lanes)) {}

  void record() {
    read(f_, curve_.numerator, kNumerator);
    read(f_, curve_.denominator, kDenominator);
    read(f_, base_.x, kPointX);
    read(f_, base_.z, kPointZ);
    f_.set_one(), f_.store(denominator_), f_.store(product_);
    take_baby_steps();

    const std::uint64_t first = pairs_.first_giant();
    const std::uint64_t end = pairs_.end_giant();
    ladder(step_, current_, base_, layout_.spacing.step);
    ladder(previous_, current_, step_, first);
    for (std::uint64_t block = first; block < end; block += layout_.block) {
      const auto giants =
          static_cast<unsigned>(std::min<std::uint64_t>(layout_.block, end - block));
      take_giant_steps(giants);
      for (unsigned i = 0; i < giants; i += tile_size_) {
        compare(block + i, work_ + i, std::min(tile_size_, giants - i));
      }
    }
    // The Zs cover the primes below D / 2 and those that divide D.
    f_.load(product_), f_.multiply(denominator_), f_.write(kProduct.in(f_));
  }

 private:
  void ladder(Point multiple, Point next, Point base, std::uint64_t k) const {
    laws_.ladder_vartime(multiple, next, base, std::bit_width(k),
                         [k](std::size_t bit) { return (k >> bit & 1U) != 0; });
  }

  // Walks 1, 7, 13 ... on from -5, and 5, 11, 17 ... on from -1.
  void take_baby_steps() {
    const unsigned spacing = layout_.spacing.step;
    CommonDenominator babies(f_, babies_, work_, denominator_);
    ladder(fifth_, step_, base_, 5);
    for (const unsigned start : {1, 5}) {
      laws_.copy(previous_, start == 1 ? fifth_ : base_);
      laws_.copy(current_, start == 1 ? base_ : fifth_);
      for (unsigned j = start; j <= spacing / 2; j += 6) {
        if (j != start) laws_.advance(previous_, current_, step_);
        if (pairs_.rank(j) < 0) continue;
        babies.push(current_);
        baby_ranks_.push_back(static_cast<unsigned>(pairs_.rank(j)));
      }
    }
    babies.finish(tile_);
  }

  void take_giant_steps(unsigned count) {
    CommonDenominator giants(f_, work_, work_ + layout_.block, denominator_);
    for (unsigned i = 0; i < count; ++i) {
      giants.push(previous_);
      laws_.advance(previous_, current_, step_);
    }
    giants.finish(tile_);
    for (unsigned i = 0; i < layout_.spacing.babies; ++i) {
      f_.multiply(babies_ + i, babies_ + i, tile_);
    }
  }

  void compare(std::uint64_t first, Slot giants, unsigned count) {
    for (unsigned i = 0; i < count; ++i) f_.load(giants + i), f_.store(tile_ + i);
    f_.load(product_);
    for (unsigned baby = 0; baby < baby_ranks_.size(); ++baby) {
      unsigned mask = 0;
      for (unsigned i = 0; i < count; ++i)
        mask |= (pairs_.has(first + i, baby_ranks_[baby]) ? 1U : 0) << i;
      if (mask != 0)
        arith::record_law(f_, {arith::Law::multiply_differences, mask, babies_ + baby},
                          compiles_laws_);
    }
    f_.store(product_);
  }

  Formula& f_;
  Layout layout_;
  Pairs pairs_;
  bool compiles_laws_;
  unsigned tile_size_;
  std::vector<unsigned> baby_ranks_;  // in the order of their slots

  Slot tile_ = f_.allocate(tile_size_);  // from slot 0; scratch, outside compare()
  Point previous_ = Point::allocate(f_);
  Point current_ = Point::allocate(f_);
  Point step_ = Point::allocate(f_);
  Slot denominator_ = f_.allocate();
  Slot product_ = f_.allocate();
  Point base_ = Point::allocate(f_);
  Point fifth_ = Point::allocate(f_);
  arith::montgomery::Curve curve_{f_.allocate(), f_.allocate()};
  Slot babies_ = f_.allocate(layout_.spacing.babies);
  Slot work_ = f_.allocate(std::max(layout_.spacing.babies, 2 * layout_.block));
  Laws laws_{f_, tile_, curve_};
};

}  // namespace

Formula stage2_formula(unsigned width, PrimeRange range, const backend::Capacity& capacity,
                       std::size_t lanes) {
  Formula f(width);
  Stage2(f, range, capacity, lanes).record();
  return f;
}

double stage2_products(PrimeRange range) {
  return range.high > range.low ? best_layout(range, arith::Step::kMaxSlots).products : 0;
}

}  // namespace residua::ecm
