#include "ecm/setup.hpp"

#include "residua/arith/algo/weierstrass.hpp"

namespace residua::ecm {
namespace {

using arith::Formula;
using arith::Variable;
namespace weierstrass = arith::weierstrass;

struct Fraction {
  Variable numerator, denominator;
};

// A curve with small coefficients, and a point of infinite order on it.
struct Generator {
  int a, b, x, y;
};
constexpr Generator kEdwardsGenerator{-9747, 285714, 15, 378};
constexpr Generator kParam2Generator{0, 36, -3, 3};

Variable cube(const Variable& x) { return x * x * x; }

class Setup {
 public:
  Setup(Formula& f, arith::ExponentBits scalars) : f_(f), scalars_(scalars) {}

  void edwards() {
    const weierstrass::Point p = multiple_of(kEdwardsGenerator, Family::edwards);
    const Fraction sigma = sigma_of(p);
    const auto& [s, t] = sigma;
    const auto [u, v] = suyama_curve(sigma);
    const Variable x_numerator = 72 * (v * p.y * p.z);
    const Variable x_denominator = (s - t) * (s + 5 * t) * (s * s + 5 * (t * t));
    const Variable u_cubed = cube(u);
    const Variable v_cubed = cube(v);
    write_point({x_denominator * u_cubed, x_denominator * v_cubed},
                x_numerator * (u_cubed + v_cubed));
  }

  void sigma() { write_curve(sigma_of(multiple_of(kEdwardsGenerator, Family::edwards))); }

  void p_minus_1() {
    write_curve({0 * one_, one_});
    f_.read(kParameter.in(f_), kUnscaled);
    write_group_element(f_);
  }

  void montgomery(Family family, bool reads_starting_x) {
    Fraction x{2 * one_, one_};
    if (family == Family::param2) {
      const weierstrass::Point p = multiple_of(kParam2Generator, family);
      write_curve_with_order_3({3 * p.x + p.y + 6 * p.z, 2 * (p.y - 3 * p.z)});
    } else if (const Variable s = read(kParameter); family == Family::suyama) {
      const auto [u, v] = suyama_curve({s, one_});
      x = {cube(u), cube(v)};
    } else if (family == Family::coefficient) {
      write_curve({s + 2 * one_, 4 * one_});
    } else {
      const Variable word = (std::int64_t{1} << 32) * one_;
      write_curve(family == Family::param1 ? Fraction{s * s, word * word} : Fraction{s, word});
    }
    write_point(reads_starting_x ? Fraction{read(kStartingX), one_} : x, one_);
  }

 private:
  Variable read(Field field) { return Variable::read(pool_, field.in(f_), kUnscaled); }

  weierstrass::Point multiple_of(Generator g, Family family) {
    return weierstrass::multiply_vartime({g.a * one_, 3 * (g.b * one_)},
                                         {g.x * one_, g.y * one_, one_},
                                         {kParameterColumn, 0, scalar_words(family)}, scalars_);
  }

  static Fraction sigma_of(const weierstrass::Point& p) { return {213 * p.z - p.x, p.x + 3 * p.z}; }

  // Returns Suyama's u and v.
  Fraction suyama_curve(const Fraction& sigma) {
    const auto& [s, t] = sigma;
    Fraction u_v{s * s - 5 * (t * t), 4 * (s * t)};
    write_curve_with_order_3(u_v);
    return u_v;
  }

  // The curve that has a point of order 3 at the abscissa u/v.
  void write_curve_with_order_3(const Fraction& abscissa) {
    const auto& [u, v] = abscissa;
    write_curve({cube(v - u) * (3 * u + v), 16 * (cube(u) * v)});
  }

  void write_curve(const Fraction& coefficient) {
    coefficient.numerator.write(kNumerator.in(f_));
    coefficient.denominator.write(kDenominator.in(f_));
  }

  void write_point(const Fraction& x, const Variable& w) {
    x.numerator.write(kPointX.in(f_));
    x.denominator.write(kPointZ.in(f_));
    w.write(kPointW.in(f_));
  }

  Formula& f_;
  arith::ExponentBits scalars_;
  arith::SlotPool pool_{f_};
  Variable one_ = Variable::one(pool_);
};

}  // namespace

Formula setup_formula(unsigned width, Family family, arith::ExponentBits scalars,
                      bool reads_starting_x) {
  Formula f(width);
  Setup setup(f, scalars);
  if (family == Family::edwards) {
    setup.edwards();
  } else if (family == Family::p_minus_1) {
    setup.p_minus_1();
  } else {
    setup.montgomery(family, reads_starting_x);
  }
  return f;
}

Formula sigma_formula(unsigned width, arith::ExponentBits scalars) {
  Formula f(width);
  Setup(f, scalars).sigma();
  return f;
}

// The singular curve with A = -2 has the multiplicative group: g is at x = ((g + 1) / (g - 1))^2.
void write_group_element(Formula& f) {
  arith::SlotPool pool(f);
  const Variable g(pool);
  const Variable one = Variable::one(pool);
  const Variable above = g + one;
  const Variable below = g - one;
  (above * above).write(kPointX.in(f));
  (below * below).write(kPointZ.in(f));
  g.write(kPointW.in(f));
}

}  // namespace residua::ecm
