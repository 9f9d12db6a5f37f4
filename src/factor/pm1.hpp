// Pollard's p - 1 on one core, with libecm's stage 2 and bounds that grow with the time spent on a
// number.
#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "factor/record.hpp"

namespace residua::factoring {

struct Pm1Result {
  Pm1State state;
  mpz_class divisor = 1;  // proper, or 1
  Discovery found = {};
};

// The B1 at which both stages take about this long.
std::uint64_t pm1_bound(const mpz_class& n, double seconds);

// Whether going on to this B1 is enough of a step to repay another stage 2.
bool pm1_is_due(const Pm1State& state, std::uint64_t b1);

// Goes on towards `b1` for about ten seconds at most, and does stage 2 on reaching it.
Pm1Result continue_pm1(const mpz_class& n, const Pm1State& state, std::uint64_t b1,
                       const std::function<bool()>& stop = nullptr);

// continue_pm1() on a thread of its own.
class BackgroundPm1 {
 public:
  BackgroundPm1(const Composite& part, std::uint64_t b1);
  BackgroundPm1(const BackgroundPm1&) = delete;
  BackgroundPm1& operator=(const BackgroundPm1&) = delete;
  ~BackgroundPm1();

  [[nodiscard]] const mpz_class& n() const { return n_; }
  // Null until it ends.
  [[nodiscard]] const Pm1Result* result() const { return ended_ ? &result_ : nullptr; }
  void cancel() { cancelled_ = true; }

 private:
  mpz_class n_;
  Pm1Result result_;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};

}  // namespace residua::factoring
