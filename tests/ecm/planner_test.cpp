// The model of a curve's chances, against published counts and against curves that are run.
#include "ecm/planner.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <cmath>

#include "ecm/reference.hpp"
#include "ecm/sweep.hpp"

namespace residua::test {
namespace {

using ecm::Family;

// GMP-ECM's counts. Its stage 2 also finds some primes beyond B2, so it needs slightly fewer.
TEST(Chances, MatchTheUsualCurveCounts) {
  struct Row {
    double digits;
    ecm::Bounds bounds;
    double curves;
  };
  for (const Row row :
       {Row{20, {11'000, 1'873'422}, 74}, Row{25, {50'000, 12'746'592}, 214},
        Row{35, {1'000'000, 1'045'563'762}, 910}, Row{50, {43'000'000, 240'490'660'426}, 7557}}) {
    const double curves = 1 / ecm::success_probability(Family::suyama, row.bounds, row.digits);
    EXPECT_GT(curves, 0.95 * row.curves) << row.digits;
    EXPECT_LT(curves, 1.25 * row.curves) << row.digits;
  }
}

// A fast curve that finds less would be no gain.
TEST(Chances, MatchTheShareOfPlantedFactorsFound) {
  constexpr ecm::Bounds kBounds{960, 57'000};
  constexpr std::size_t kNumbers = 4000;
  gmp_randclass random(gmp_randinit_mt);
  const mpz_class cofactor = random_prime(random, 64);
  std::vector<mpz_class> numbers(kNumbers);
  std::vector<const mpz_class*> pointers;
  pointers.reserve(kNumbers);
  for (mpz_class& n : numbers) pointers.push_back(&(n = random_prime(random, 36) * cofactor));
  const double digits = std::log10(std::ldexp(1.47, 35)) + 0.5;

  const Engine engine;
  for (const ecm::CurveRange curves :
       {ecm::CurveRange{Family::edwards, 1000, 2}, ecm::CurveRange{Family::p_minus_1, 3, 1}}) {
    std::atomic<int> found = 0;
    ecm::sweep(engine, pointers, 100, curves, kBounds,
               [&](std::size_t, const mpz_class&) { ++found; });
    const double share = found / static_cast<double>(kNumbers * curves.count);
    EXPECT_NEAR(share, ecm::success_probability(curves.family, kBounds, digits), 0.02);
    if (curves.family == Family::edwards) {
      EXPECT_GT(share, 0.195);  // plain Suyama curves have 0.192
    }
  }
}

TEST(Depth, CreditGivesItsLevel) {
  EXPECT_EQ(ecm::Depth().level(), 0);
  for (const double digits : {12.0, 20.0, 37.5, 60.0, 100.0}) {
    ecm::Depth depth;
    depth.credit(digits);
    EXPECT_GE(depth.level(), digits);
    EXPECT_NEAR(depth.level(), digits, 1e-3);
  }
}

ecm::Device device_with(std::size_t lanes) {
  return {{{{lanes, 1e-7 + 5e-11 * static_cast<double>(lanes)}}}, lanes > 1000};
}

TEST(Planner, AWiderDeviceGetsMoreCurvesWithLowerBounds) {
  ecm::Depth done;
  done.credit(32);
  const ecm::Plan narrow = ecm::plan_run(device_with(16), done);
  const ecm::Plan wide = ecm::plan_run(device_with(30'000), done);
  EXPECT_EQ(narrow.curves % 16, 0U);
  EXPECT_EQ(wide.curves % 30'000, 0U);
  EXPECT_GT(narrow.bounds.b1, 200'000U);
  EXPECT_LT(narrow.bounds.b1, 3'000'000U);
  EXPECT_LT(wide.bounds.b1, narrow.bounds.b1);
  EXPECT_LE(ecm::plan_run(device_with(30'000), done, {.max_seconds = 0.1}).seconds, 0.1);
}

TEST(Planner, RunsReachALevelInThePredictedTime) {
  for (const ecm::Device& device : {device_with(16), device_with(30'000)}) {
    ecm::Depth done;
    double seconds = 0;
    while (done.level() < 40) {
      const ecm::Plan plan = ecm::plan_run(device, done, {.max_digits = 40});
      done.add(Family::edwards, plan.bounds, static_cast<double>(plan.curves));
      seconds += plan.seconds;
    }
    EXPECT_LT(done.level(), 40.3);
    EXPECT_NEAR(ecm::seconds_to_level(device, {}, 40) / seconds, 1, 0.2);
    EXPECT_EQ(ecm::seconds_to_level(device, done, 40), 0);
    EXPECT_TRUE(std::isfinite(ecm::seconds_to_level(device, done, 100)));
  }
}

}  // namespace
}  // namespace residua::test
