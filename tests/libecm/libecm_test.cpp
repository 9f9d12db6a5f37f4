#include "libecm/libecm.hpp"

#include <gtest/gtest.h>

#include <set>
#include <stdexcept>
#include <utility>
#include <vector>

#include "residua/error.hpp"
#include "support/thread_pool.hpp"

namespace residua::libecm {
namespace {

using ecm::Family;

mpz_class mersenne(unsigned exponent) { return (mpz_class(1) << exponent) - 1; }
// No curve of these tests splits it.
mpz_class hard() {
  return mpz_class("621431937499726288679281481280147248569") *
         mpz_class("24873935869658565513120447055100185968951541");
}

std::vector<Attempt> stoppable_attempts() {
  return {{.family = Family::suyama, .parameter = 77},
          {.family = Family::coefficient, .parameter = 22, .x = 3},
          {.method = Method::p_plus_1, .x = 7}};
}

TEST(Libecm, StageTwoResumesFromStageOne) {
  const mpz_class n = mersenne(79) / 2687;
  Attempt attempt{.family = Family::suyama, .parameter = 13, .b1 = 1000, .b2 = 0};
  const Outcome first = run(n, attempt);
  EXPECT_EQ(first.stage, 1);
  EXPECT_EQ(first.factor, 1);
  attempt.x = first.x;
  attempt.b1_done = first.b1_done;
  attempt.b2 = 165042;
  const Outcome second = run(n, attempt);
  EXPECT_EQ(second.stage, 2);
  EXPECT_EQ(second.factor, 202029703);
  EXPECT_EQ(second.x, first.x);
}

TEST(Libecm, PollardAndWilliamsFindSmoothNeighbours) {
  // 1000033 - 1 = 2^5 3 11 947, and 1000003 + 1 = 2^2 53^2 89, with 5 no square modulo 1000003.
  const Attempt minus{.method = Method::p_minus_1, .x = 3, .b1 = 100, .b2 = 1000};
  EXPECT_EQ(run(hard() * 1000033, minus).factor, 1000033);
  EXPECT_EQ(run(hard() * 1000003, {.method = Method::p_plus_1, .x = 3, .b1 = 3000}).factor,
            1000003);
}

TEST(Libecm, StageOneResumesFromItsResidue) {
  for (Attempt attempt : stoppable_attempts()) {
    attempt.b1 = 900;
    attempt.b2 = 0;
    const Outcome whole = run(hard(), attempt);
    attempt.b1 = 100;
    attempt.x = run(hard(), attempt).x;
    attempt.b1_done = std::exchange(attempt.b1, 900);
    EXPECT_EQ(run(hard(), attempt).x, whole.x);
  }
}

TEST(Libecm, StopsWhenAsked) {
  for (Attempt attempt : stoppable_attempts()) {
    attempt.b1 = 200000;
    attempt.b2 = 0;
    const Outcome whole = run(hard(), attempt);
    int asked = 0;
    const Outcome part = run(hard(), attempt, {}, {.stop = [&] { return ++asked > 2; }});
    EXPECT_TRUE(part.stopped);
    EXPECT_EQ(part.stage, 0);
    EXPECT_LT(part.b1_done, attempt.b1);
    EXPECT_EQ(whole.b1_done, attempt.b1);
  }
}

// From 3 + 1/3, p + 1 works in a group of order 2 3 5 7 ... 2657, so any prime that the stop
// skipped would hide the factor.
TEST(Libecm, StoppedRunSkipsNoPrime) {
  mpz_class prime;
  mpz_primorial_ui(prime.get_mpz_t(), 2657);  // 2657# + 1 is prime
  ++prime;
  const mpz_class n = hard() * prime;
  mpz_class third = 3;
  mpz_invert(third.get_mpz_t(), third.get_mpz_t(), n.get_mpz_t());
  Attempt attempt{.method = Method::p_plus_1, .x = 3 + third, .b1 = 2657, .b2 = 0};
  int asked = 0;
  const Outcome part = run(n, attempt, {}, {.stop = [&] { return ++asked > 100; }});
  ASSERT_TRUE(part.stopped);
  attempt.x = part.x;
  attempt.b1_done = part.b1_done;
  EXPECT_EQ(run(n, attempt).factor, prime);
}

TEST(Libecm, KnowsWhatItCannotRun) {
  for (const Family family : kParams) {
    const Attempt attempt{.family = family, .parameter = 9, .x = 5, .b1_done = 50, .b1 = 100};
    EXPECT_EQ(can_run(attempt), family == Family::suyama);
    if (!can_run(attempt)) {
      EXPECT_THROW(run(hard(), attempt), Error);
    }
  }
}

TEST(Libecm, ReportsItsChoicesAndPrintsNothing) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  std::vector<int> stages;
  const Outcome random =
      run(hard(), {.b1 = 11000}, {},
          {.progress = [&](const Outcome& now) { stages.push_back(now.stage); }});
  EXPECT_THROW(run(hard(), {.family = Family::coefficient, .parameter = 6, .b1 = 100}), Error);
  EXPECT_EQ(testing::internal::GetCapturedStderr() + testing::internal::GetCapturedStdout(), "");
  EXPECT_EQ(stages, (std::vector{0, 1}));
  EXPECT_EQ(random.b2, default_b2(hard(), 11000));
  EXPECT_GT(random.b2, 1000000);
  EXPECT_EQ(run(hard(), {.family = random.family, .parameter = random.parameter, .b1 = 11000}).x,
            random.x);
}

TEST(Libecm, DegenerateStartsAreFinds) {
  EXPECT_EQ(run(hard() * 7, {.method = Method::p_minus_1, .x = 14, .b1 = 300}).factor, 7);
  EXPECT_EQ(run(15, {.family = Family::param3, .parameter = 30, .b1 = 300}).factor, 15);
}

TEST(Libecm, ObserversMayThrow) {
  const Observer observer{.stop = []() -> bool { throw std::range_error("stop"); }};
  EXPECT_THROW(run(hard(), {.b1 = 1000}, {}, observer), std::range_error);
}

TEST(Libecm, ThreadsDoNotDisturbEachOther) {
  const mpz_class fermat = (mpz_class(1) << 512) + 1;
  const std::vector<mpz_class> numbers = {fermat, mersenne(79) / 2687, fermat / 2424833};
  const auto summary = [&](std::size_t i) {
    const Attempt attempt{.family = kParams[i % 4], .parameter = 10 + i, .b1 = 30, .b2 = 50000};
    const Outcome outcome = run(numbers[i % 3], attempt);
    return std::tuple(outcome.factor, outcome.x, outcome.parameter);
  };
  std::vector<decltype(summary(0))> together(120);
  std::vector<mpz_class> sigmas(together.size());
  ThreadPool(4).for_each(together.size(), 1, [&](std::size_t i, std::size_t /*count*/) {
    together[i] = summary(i);
    sigmas[i] = run(hard(), {.b1 = 2, .b2 = 0}).parameter;
  });
  for (std::size_t i = 0; i < together.size(); ++i) EXPECT_EQ(together[i], summary(i)) << i;
  EXPECT_EQ(std::set(sigmas.begin(), sigmas.end()).size(), sigmas.size());
}

}  // namespace
}  // namespace residua::libecm
