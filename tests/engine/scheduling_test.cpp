// The thread pool, and the sorting of a mixed batch into runs.
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <future>
#include <numeric>
#include <random>

#include "engine/runs.hpp"

namespace residua::test {
namespace {

TEST(ThreadPool, ConcurrentLoopsCoverEachIndexOnce) {
  ThreadPool pool(4);
  std::vector<std::future<void>> callers;
  for (unsigned seed = 0; seed < 4; ++seed) {
    callers.push_back(std::async(std::launch::async, [&pool, seed] {
      std::mt19937 random(seed);
      for (int loop = 0; loop < 200; ++loop) {
        std::vector<int> visits(random() % 500);
        if (loop % 3 == 0) pool.rouse();
        pool.for_each(visits.size(), 1 + random() % 40, [&](std::size_t first, std::size_t count) {
          for (std::size_t i = first; i < first + count; ++i) ++visits[i];
        });
        ASSERT_EQ(visits, std::vector<int>(visits.size(), 1)) << "seed " << seed;
      }
    }));
  }
  for (std::future<void>& caller : callers) caller.get();
}

TEST(ThreadPool, RethrowsAnException) {
  ThreadPool pool(3);
  const auto body = [](std::size_t first, std::size_t /*count*/) {
    if (first == 57) throw std::out_of_range("57");
  };
  EXPECT_THROW(pool.for_each(100, 1, body), std::out_of_range);
  EXPECT_NO_THROW(pool.for_each(57, 1, body));
}

// Has moduli and nothing else.
class KeyedJob final : public backend::Job {
 public:
  KeyedJob(std::size_t keys, std::size_t items, std::mt19937& random) {
    for (std::size_t i = 0; i < keys; ++i) moduli_.emplace_back(std::vector<tables::Modulus>());
    for (std::size_t i = 0; i < items; ++i) key_of.push_back(random() % keys);
  }
  [[nodiscard]] backend::Pipeline pipeline(const backend::Backend&, std::size_t) const override {
    return {};
  }
  [[nodiscard]] bool shares_moduli() const override { return false; }
  [[nodiscard]] const backend::Moduli& moduli(std::size_t item) const override {
    return moduli_[key_of[item]];
  }
  backend::Fill fill(std::size_t, backend::Row) override { return backend::Fill::declined; }
  bool drain(std::size_t, backend::Row) override { return false; }
  void give_up(std::size_t) override {}

  std::vector<std::size_t> key_of;

 private:
  std::deque<backend::Moduli> moduli_;
};

TEST(Runs, AreAsManyAsPossibleAndLoseNoItem) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    ThreadPool pool(1 + seed % 5);
    const std::size_t keys = 1 + random() % 60;
    const std::size_t length = 1 + random() % 200;
    const KeyedJob job(keys, 1 + random() % 20'000, random);
    std::vector<std::size_t> order = engine::gather_runs(job, {0, job.key_of.size()}, length, pool);

    std::size_t in_runs = 0;
    for (std::size_t key = 0; key < keys; ++key) {
      in_runs += static_cast<std::size_t>(std::ranges::count(job.key_of, key)) / length * length;
    }
    for (std::size_t i = 0; i < in_runs; ++i) {
      ASSERT_EQ(job.key_of[order[i]], job.key_of[order[i / length * length]]);
    }
    std::vector<std::size_t> all(job.key_of.size());
    std::iota(all.begin(), all.end(), 0);
    std::ranges::sort(order);
    ASSERT_EQ(order, all);
  }
}

}  // namespace
}  // namespace residua::test
