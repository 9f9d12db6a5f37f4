// Standard output, in the lines that GMP-ECM's callers read.
#pragma once

#include <chrono>
#include <ctime>

#include "gmp_ecm/numbers.hpp"
#include "gmp_ecm/options.hpp"
#include "io/output.hpp"
#include "pipeline/progress.hpp"

namespace residua::cli::gmp_ecm {

// A proper factor, and which of the two parts are prime.
struct Split {
  mpz_class factor;
  bool factor_is_prime;
  bool cofactor_is_prime;
};

// Curves are shown one by one, in the order that they end. With -gpu, a batch is summarised.
// Nothing is written until flush().
class Transcript {
 public:
  explicit Transcript(const Options& options);

  void begin_number(const Number& number);
  void end_number(const Number& rest);

  void begin_batch(const Curves& curves, Route route, bool on_gpu);
  // For a summarised batch, once its curves have their names and B2.
  void announce_batch(const Curves& curves);
  void end_stage(int stage);
  void end_batch();
  [[nodiscard]] bool summarising() const { return summarising_; }

  // Adds those of the curve's lines that are new.
  void update(Curve& curve, const Number& number);
  void end_curve(const Number& rest);
  // In a summarised batch: the curve's outcome holds a factor, whether new or not.
  void batch_find(const Curve& curve);
  void factor(int stage, const mpz_class& factor);
  void split(const Split& split, const Number& cofactor);
  void whole_number(int stage, const Number& number);

  void flush();
  // These go to standard error, after a flush.
  void interject(std::string_view text);
  void progress(int stage, double fraction);

 private:
  void line(const std::string& text);
  void finding(const std::string& text);
  void input_line(const Number& number);
  void head_curve(const Curve& curve, const Number& number);
  void expectations(const Curve& curve);

  const Options& options_;
  Output output_;
  Progress progress_;
  std::string text_;
  std::string held_;  // a summarised batch's findings, which follow its stage's line
  std::uint64_t curves_shown_ = 0;
  bool quiet_line_open_ = false;
  bool expectations_due_ = false;

  bool summarising_ = false;
  bool on_gpu_ = false;
  Route route_ = Route::libecm;
  std::size_t batch_size_ = 0;
  std::chrono::steady_clock::time_point stage_start_;
  std::clock_t stage_cpu_start_ = 0;
};

}  // namespace residua::cli::gmp_ecm
