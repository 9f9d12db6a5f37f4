// Many curves on one number, through both stages, a few seconds at a time.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "ecm/curves.hpp"
#include "residua/engine.hpp"

namespace residua::ecm {

// All curves advance together, on the devices that the engine chooses. Memory is five numbers a
// curve. Not safe to share between threads.
class Run {
 public:
  // n is odd and above 1. Both throw Error for bounds above kMaxBound or a parameter out of range.
  Run(const Engine& engine, const mpz_class& n, CurveRange curves, Bounds bounds);
  Run(const Engine& engine, const mpz_class& n, const CurveList& curves, Bounds bounds);
  Run(Run&& other) noexcept;
  Run& operator=(Run&& other) noexcept;
  ~Run();

  // Works for a few seconds at most, if `count` is no more than plan_run() or Device::wave() gives,
  // and never across the end of stage 1. Returns what was found meanwhile, by curve. A curve that
  // has found something goes on, but is not reported again. A curve that finds all of n is backed
  // up and retried in smaller steps, unless another has split n.
  std::vector<Find> advance();

  // The stage that advance() will work on: 1, 2, or 0 once finished.
  [[nodiscard]] int stage() const;
  // The share of the whole run's work that is done, from 0 to 1.
  [[nodiscard]] double progress() const;
  [[nodiscard]] std::size_t count() const;

  // Once stage 1 is over: each curve's affine x on its Montgomery form, as a save file holds it.
  // Empty for a curve that has no such x, having found a factor.
  [[nodiscard]] std::vector<std::optional<mpz_class>> abscissas() const;

  // All that advance() has done, as words that mean the same on every device.
  [[nodiscard]] std::vector<std::uint32_t> snapshot() const;
  // Continues from a snapshot of a run with the same number, curves and bounds. False, with the run
  // unchanged, if the words cannot be one.
  [[nodiscard]] bool restore(std::span<const std::uint32_t> snapshot);

 private:
  class State;
  std::unique_ptr<State> state_;
};

// The sigmas by which GMP-ECM's param 0 knows Edwards curves modulo n. Empty where a sigma's
// denominator shares a factor with n; modulo the rest of n, that curve has one.
std::vector<std::optional<mpz_class>> suyama_sigmas(const Engine& engine, const mpz_class& n,
                                                    CurveRange edwards_curves);

// A random start for a CurveRange of Edwards curves, so that separate runs seldom share a curve.
std::uint64_t random_first_curve();

}  // namespace residua::ecm
