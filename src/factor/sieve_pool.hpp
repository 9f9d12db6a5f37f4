// Runs sieves side by side, one for each thread at most, the shortest first.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "factor/sieve.hpp"
#include "factor/stopwatch.hpp"

namespace residua::factoring {

// A task, named by its index, has one sieve at most.
class SievePool {
 public:
  struct Event {
    std::uint64_t task;
    mpz_class n;
    double seconds = 0;  // since its last event
    bool ended = false;
    std::vector<mpz_class> divisors = {};
    std::string failure = {};  // why it ended with none
  };

  explicit SievePool(unsigned threads) : threads_(threads) {}

  void add(std::uint64_t task, const mpz_class& n, double estimated_seconds);
  void cancel(std::uint64_t task);
  // The number that is being sieved, or waits to be; else null.
  [[nodiscard]] const mpz_class* number(std::uint64_t task) const;
  [[nodiscard]] double seconds_left(std::uint64_t task) const;

  // Starts what it can, sharing the threads among `open_tasks`. An event for each sieve that ran.
  std::vector<Event> poll(std::size_t open_tasks);

 private:
  struct Job {
    mpz_class n;
    double estimate = 0;
    double seconds = 0;
    Stopwatch since_event = {};
    std::unique_ptr<Sieve> sieve = nullptr;
  };
  Event watch(std::uint64_t task);

  unsigned threads_;
  std::map<std::uint64_t, Job> jobs_;
  std::set<std::pair<double, std::uint64_t>> waiting_;  // by estimate
  std::set<std::uint64_t> running_;
};

}  // namespace residua::factoring
