// The production laws and tasks over every point and scalar of tiny curves, against the textbook's
// affine formulas in machine integers.
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <sstream>

#include "ec/programs.hpp"
#include "residua/arith/curve/run.hpp"
#include "support/curve_run.hpp"
#include "tables/curves.hpp"

namespace residua::test {
namespace {

namespace curve = arith::curve;
namespace weierstrass = arith::weierstrass;
using curve::Cell;
using curve::Outcome;
using curve::Scheme;
using curve::Shape;
using Field = arith::GeneralField<8>;
using E = Field::Element;

struct Point {
  int x = -1;  // -1: at infinity
  int y = -1;
  auto operator<=>(const Point&) const = default;
};

int inverse(int x, int prime) {
  int power = 1;
  for (int bit = 1 << 10; bit != 0; bit /= 2)
    power = power * power % prime * (((prime - 2) & bit) != 0 ? x : 1) % prime;
  return (power + prime) % prime;
}

// For the Edwards shape, b is d. For Montgomery's, a is (A + 2) / 4.
struct Tiny {
  Shape shape;
  int p, a, b, order;

  [[nodiscard]] int mod(int x) const { return (x % p + p) % p; }
  [[nodiscard]] int over(int x, int y) const { return mod(mod(x) * inverse(mod(y), p)); }
  [[nodiscard]] Point neutral() const { return shape == Shape::edwards ? Point{0, 1} : Point{}; }

  [[nodiscard]] Point add(Point u, Point v) const {
    if (shape == Shape::edwards) {
      const int t = mod(mod(b * u.x * v.x) * u.y * v.y);
      return {over(u.x * v.y + u.y * v.x, 1 + t), over(u.y * v.y + u.x * v.x, 1 - t)};
    }
    if (u == Point{} || v == Point{}) return u == Point{} ? v : u;
    if (u.x == v.x && mod(u.y + v.y) == 0) return {};
    const auto [a2, a4] = shape == Shape::montgomery ? std::pair(4 * a - 2, 1) : std::pair(0, a);
    const int slope =
        u == v ? over(3 * u.x * u.x + 2 * a2 * u.x + a4, 2 * u.y) : over(v.y - u.y, v.x - u.x);
    const int x = mod(slope * slope - a2 - u.x - v.x);
    return {x, mod(slope * (u.x - x) - u.y)};
  }

  // Element k is k times the point.
  [[nodiscard]] std::vector<Point> multiples(Point u, int count) const {
    std::vector<Point> all{neutral()};
    for (int k = 1; k < count; ++k) all.push_back(add(all.back(), u));
    return all;
  }

  [[nodiscard]] bool has(Point u) const {
    const auto [x, y] = u;
    if (shape == Shape::edwards) return mod(y * y - x * x - 1 - mod(b * x * x) * y * y) == 0;
    return mod(y * y - x * x * x -
               (shape == Shape::montgomery ? (4 * a - 2) * x * x + x : a * x + b)) == 0;
  }
  [[nodiscard]] std::vector<Point> finite_points() const {
    std::vector<Point> all;
    for (int i = 0; i < p * p; ++i) {
      if (has({i / p, i % p})) all.push_back({i / p, i % p});
    }
    return all;
  }
  [[nodiscard]] Point generator() const {
    const std::vector<Point> points = finite_points();
    return *std::ranges::find_if(points, [&](Point u) {
      return u != neutral() && multiples(u, order + 1).back() == neutral();
    });
  }

  [[nodiscard]] const curve::Constants& constants() const {
    static std::deque<curve::Constants> kept;  // as their tables are
    const auto hex = [](int n) { return (std::ostringstream() << std::hex << n).str(); };
    const Point g = shape == Shape::montgomery ? Point{0, 0} : generator();
    return kept.emplace_back(tables::curve_constants({shape,
                                                      hex(p).c_str(),
                                                      {},
                                                      hex(mod(a)).c_str(),
                                                      hex(b).c_str(),
                                                      hex(g.x).c_str(),
                                                      hex(g.y).c_str(),
                                                      hex(order).c_str()}));
  }
};

// Their orders lie above and below the prime. The first two have, for each window, the scalar
// that recoded() must treat apart, with its negative.
const Tiny kWeierstrass[] = {{Shape::weierstrass, 103, -3, 15, 113},
                             {Shape::weierstrass, 139, -3, 10, 127},
                             {Shape::weierstrass, 163, 0, 2, 139}};
const Tiny kEdwards{Shape::edwards, 541, -1, 6, 71};  // with 8 times as many points
const Tiny kMontgomery{Shape::montgomery, 101, 3, 0, 0};

int integer(const E& x) { return static_cast<int>(to_integer(x)[0]); }

Point affine(const Tiny& tiny, int x, int y, int z) {
  return z == 0 && y != 0 ? Point{} : Point{tiny.over(x, z), tiny.over(y, z)};
}
Point affine(const Tiny& tiny, const weierstrass::Projective<E>& u) {
  return affine(tiny, integer(u.x), integer(u.y), integer(u.z));
}
Point product_at(const Tiny& tiny, const CurveRun& run, Cell x, std::size_t item) {
  const auto read = [&](Cell cell) { return static_cast<int>(run.cell(cell, item)[0]); };
  return affine(tiny, read(x), read(x + 1), read(x + 2));
}

void set(const CurveRun& run, std::size_t item,
         std::initializer_list<std::pair<Cell, int>> values) {
  for (const auto& [cell, value] : values) run.cell(cell, item)[0] = value;
}

class TinyWeierstrass : public testing::TestWithParam<Tiny> {
 protected:
  const Tiny& tiny_ = GetParam();
  const curve::Constants& constants_ = tiny_.constants();
  const int n_ = tiny_.order;
  const std::vector<Point> points_ = tiny_.multiples(tiny_.generator(), n_);

  // By the standards' own steps, for the key `secret`.
  [[nodiscard]] bool is_valid(Scheme scheme, int secret, int digest, int r, int s) const {
    const int w = inverse(s, n_);
    const bool is_sm2 = scheme == Scheme::sm2;
    const Point sum = points_[(is_sm2 ? s + (r + s) * secret : (digest + r * secret) * w) % n_];
    return sum != Point{} && !(is_sm2 && r + s == n_) && (sum.x + (is_sm2 ? digest : 0)) % n_ == r;
  }
};

TEST_P(TinyWeierstrass, LawsOnEveryPair) {
  const Field field(constants_.field);
  const E a = field.small(tiny_.mod(tiny_.a));
  int scale = 0;
  const auto jacobian = [&](Point u) {
    const E z = field.small(1 + scale++ % (tiny_.p - 1));
    const auto [x, y] =
        weierstrass::rescaled<E>({field.small(std::abs(u.x)), field.small(std::abs(u.y))}, z);
    return weierstrass::Jacobian<E>{x, y, u == Point{} ? field.zero() : z};
  };
  for (const Point u : points_) {
    auto twice = jacobian(u);
    weierstrass::double_point(twice, a * squared(squared(twice.z)));
    ASSERT_EQ(affine(tiny_, to_projective(twice)), tiny_.add(u, u));
    for (const Point v : points_) {
      const auto sum = weierstrass::add<E>({a, field.small(3 * tiny_.b)},
                                           to_projective(jacobian(u)), to_projective(jacobian(v)));
      ASSERT_EQ(affine(tiny_, sum), tiny_.add(u, v));
      if (u == v || u == Point{} || v == Point{}) continue;
      auto other = jacobian(u);
      weierstrass::add_other_point(other, {field.small(v.x), field.small(v.y)});
      ASSERT_EQ(affine(tiny_, to_projective(other)), tiny_.add(u, v));
    }
  }
}

TEST_P(TinyWeierstrass, EveryScalarTimesEveryPoint) {
  CurveRun run(ec::agreement_program(constants_, false), static_cast<std::size_t>(n_) * n_);
  for (int i = 0; i < n_ * n_; ++i) {
    const Point u = points_[std::max(i / n_, 1)];
    set(run, i, {{Cell::given_x, u.x}, {Cell::given_y, u.y}, {Cell::secret, i % n_}});
  }
  run.run();
  int treated_apart = 0;
  for (int k = 0; k < n_; ++k)
    treated_apart += static_cast<int>(run.cell(Cell::point_scalar, k)[0]) > n_ ? 1 : 0;
  EXPECT_EQ(treated_apart, tiny_.a != 0 ? 2 : 0);
  for (int i = 0; i < n_ * n_; ++i) {
    const Point expected = points_[std::max(i / n_, 1) * (i % n_) % n_];
    ASSERT_EQ(product_at(tiny_, run, Cell::product_x, i), expected) << i;
    // The neutral products share their inversion with all the others.
    ASSERT_EQ(run.outcome(i), expected == Point{} ? Outcome::fault : Outcome::good);
    ASSERT_TRUE(expected == Point{} ||
                static_cast<int>(run.cell(Cell::result_x, i)[0]) == expected.x);
  }
}

TEST_P(TinyWeierstrass, DecodesEveryPairOfCoordinates) {
  const int p = tiny_.p;
  CurveRun run(ec::decoding_program(constants_), static_cast<std::size_t>(p) * (p + 2));
  for (int i = 0; i < p * (p + 2); ++i) {
    set(run, i,
        {{Cell::given_x, i % p},
         {Cell::given_y, i / p % p},
         {Cell::given_form, std::max(i / p - p + 1, 0)}});
  }
  run.run();
  for (int i = 0; i < p * (p + 2); ++i) {
    const auto found = std::ranges::find_if(points_, [&](Point u) {
      return u.x == i % p && (i / p < p ? u.y == i / p : u.y % 2 == i / p - p);
    });
    ASSERT_EQ(run.outcome(i), found != points_.end() ? Outcome::good : Outcome::bad_point) << i;
    ASSERT_TRUE(found == points_.end() ||
                static_cast<int>(run.cell(Cell::point_y, i)[0]) == found->y);
  }
}

// As r and s vary, the two products are every pair of points but those with a neutral second.
TEST_P(TinyWeierstrass, JudgesEverySignature) {
  const int count = (n_ - 1) * (n_ - 1);
  for (const auto& [scheme, secret, digest, is_indexed] : {std::tuple(Scheme::ecdsa, 1, 1, false),
                                                           {Scheme::ecdsa, 29, 0, true},
                                                           {Scheme::sm2, 5, n_ + 3, false}}) {
    CurveRun run(ec::verifying_program(constants_, {scheme, Hash::sha256, {}, 0}), count);
    for (curve::Task& task : run.program.tasks) {
      if (is_indexed && task.kind == curve::TaskKind::multiply_base)
        task.kind = curve::TaskKind::multiply_base_vartime;
    }
    for (int i = 0; i < count; ++i) {
      set(run, i,
          {{Cell::given_x, points_[secret].x},
           {Cell::given_y, points_[secret].y},
           {Cell::digest, digest},
           {Cell::r, 1 + i / (n_ - 1)},
           {Cell::s, 1 + i % (n_ - 1)}});
    }
    run.run();
    int valid = 0;
    for (int i = 0; i < count; ++i) {
      const bool expected = is_valid(scheme, secret, digest, 1 + i / (n_ - 1), 1 + i % (n_ - 1));
      ASSERT_EQ(run.outcome(i), expected ? Outcome::good : Outcome::mismatch) << i;
      valid += expected ? 1 : 0;
    }
    EXPECT_GT(valid, n_ / 2);
  }
}

TEST_P(TinyWeierstrass, SignsWithEveryNonce) {
  constexpr int kSecret = 7;
  constexpr int kDigests = 20;
  for (const Scheme scheme : {Scheme::ecdsa, Scheme::ecdsa_low_s, Scheme::sm2}) {
    CurveRun run(ec::signing_program(constants_, {scheme, Hash::sha256, {}, 0}, true, false),
                 static_cast<std::size_t>(n_) * kDigests);
    run.program.tasks.erase(run.program.tasks.begin());  // which would hash the nonce
    for (int i = 0; i < n_ * kDigests; ++i) {
      set(run, i, {{Cell::secret, kSecret}, {Cell::digest, i / n_}, {Cell::wide_nonce, i % n_}});
    }
    run.run();
    for (int i = 0; i < n_ * kDigests; ++i) {
      const int k = i % n_;
      const int digest = i / n_;
      ASSERT_EQ(product_at(tiny_, run, Cell::product_x, i), points_[k]);
      const bool is_sm2 = scheme == Scheme::sm2;
      const int r = (points_[k].x + (is_sm2 ? digest : 0)) % n_;
      const int numerator = (is_sm2 ? k + r * (n_ - kSecret) : digest + r * kSecret) % n_;
      const bool is_void = k == 0 || r == 0 || numerator == 0 || (is_sm2 && r + k == n_);
      ASSERT_EQ(run.outcome(i), is_void ? Outcome::needs_another_nonce : Outcome::good) << i;
      const auto s = static_cast<int>(run.cell(Cell::s, i)[0]);
      ASSERT_TRUE(is_void || (static_cast<int>(run.cell(Cell::r, i)[0]) == r &&
                              is_valid(scheme, kSecret, digest, r, s)));
      ASSERT_TRUE(scheme != Scheme::ecdsa_low_s || 2 * s < n_);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, TinyWeierstrass, testing::ValuesIn(kWeierstrass),
                         [](const auto& each) { return std::to_string(each.param.p); });

TEST(TinyEdwards, LawsOnEveryPair) {
  using Group = curve::EdwardsGroup<Field>;
  const Field field(kEdwards.constants().field);
  const std::vector<Point> points = kEdwards.finite_points();
  ASSERT_EQ(points.size(), 8 * kEdwards.order);
  std::vector<Group::Point> extended;
  for (const Point u : points) {
    const E z = field.small(1 + extended.size() % (kEdwards.p - 1));
    extended.push_back(Group::from_projective(field.small(u.x) * z, field.small(u.y) * z, z));
  }
  for (std::size_t j = 0; j < points.size(); ++j) {
    Group::Point twice = extended[j];
    Group::twice(twice);
    ASSERT_EQ(affine(kEdwards, {twice.x, twice.y, twice.z}), kEdwards.add(points[j], points[j]));
    const auto entry = Group::entry_of(extended[j], field.small(2 * kEdwards.b));
    for (std::size_t i = 0; i < points.size(); ++i) {
      Group::Point sum = extended[i];
      Group::add(sum, entry);
      ASSERT_EQ(affine(kEdwards, {sum.x, sum.y, sum.z}), kEdwards.add(points[i], points[j]));
      ASSERT_NE(is_zero(sum.t * sum.u * sum.z - sum.x * sum.y), 0);
    }
  }
}

// s G - k A for every k and every encoding of an A, of whatever order.
TEST(TinyEdwards, EveryScalarTimesEveryPoint) {
  const Tiny& tiny = kEdwards;
  const int n = tiny.order;
  const std::vector<Point> points = tiny.finite_points();
  const std::vector<Point> base = tiny.multiples(tiny.generator(), n);
  CurveRun run(ec::verifying_program(tiny.constants(),
                                     {Scheme::ed25519, Hash::sha512, {ec::Feed::Kind::copies}, 0}),
               static_cast<std::size_t>(2) * tiny.p * n);
  std::erase_if(run.program.tasks, [](const curve::Task& task) { return hashes(task.kind); });
  for (int i = 0; i < 2 * tiny.p * n; ++i) {
    set(run, i, {{Cell::given_y, i / n / 2}, {Cell::digest, i % n}, {Cell::s, i / 3 % n}});
    run.cell(Cell::given_y, i).back() = i / n % 2 * (1U << 31U);
  }
  run.run();
  for (int encoding = 0; encoding < 2 * tiny.p; ++encoding) {
    const auto found = std::ranges::find_if(points, [&](Point u) {
      return u.y == encoding / 2 && (u.x == 0 || u.x % 2 == encoding % 2);
    });
    ASSERT_EQ(run.outcome(encoding * n) == Outcome::bad_point, found == points.end()) << encoding;
    if (found == points.end()) continue;
    const std::vector<Point> multiples = tiny.multiples({tiny.mod(-found->x), found->y}, n);
    for (int i = encoding * n; i < (encoding + 1) * n; ++i) {
      ASSERT_EQ(product_at(tiny, run, Cell::product_x, i),
                tiny.add(base[i / 3 % n], multiples[i % n]))
          << i;
    }
  }
}

// As the scalar varies, the ladder adds every pair of points whose difference is the base.
TEST(TinyMontgomery, EveryScalarTimesEveryPoint) {
  constexpr int kScalars = 128;
  const std::vector<Point> points = kMontgomery.finite_points();
  CurveRun run(ec::agreement_program(kMontgomery.constants(), false), points.size() * kScalars);
  for (std::size_t i = 0; i < points.size() * kScalars; ++i) {
    set(run, i,
        {{Cell::given_x, points[i / kScalars].x}, {Cell::secret, static_cast<int>(i % kScalars)}});
  }
  run.run();
  for (std::size_t j = 0; j < points.size(); ++j) {
    const std::vector<Point> multiples = kMontgomery.multiples(points[j], kScalars);
    for (int k = 0; k < kScalars; ++k) {
      ASSERT_EQ(run.cell(Cell::result_x, j * kScalars + k)[0], std::max(multiples[k].x, 0))
          << j << ", " << k;
    }
  }
}

}  // namespace
}  // namespace residua::test
