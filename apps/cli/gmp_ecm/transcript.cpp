#include "gmp_ecm/transcript.hpp"

#include <fmt/core.h>

#include <utility>

#include "ecm/depth.hpp"
#include "gmp_ecm/save_line.hpp"
#include "io/input.hpp"

namespace residua::cli::gmp_ecm {
namespace {

// A curve's lines, in order. Stage 2's is the last.
enum CurveLine : std::uint8_t { kHead = 1, kUsing, kStage1 };

std::size_t digits(const mpz_class& n) { return n.get_str().size(); }

std::string milliseconds(double seconds) { return fmt::format("{:.0f}ms", seconds * 1000); }

std::string bounds_text(const Curve& curve) {
  const libecm::Attempt& attempt = curve.attempt;
  return fmt::format("B1={}{}, B2={}{}",
                     attempt.b1_done > 1 ? fmt::format("{}-", attempt.b1_done) : "", attempt.b1,
                     attempt.b2_min ? attempt.b2_min->get_str() + '-' : "",
                     curve.outcome.b2.get_str());
}

// As in "3:227".
std::string parameter_text(const libecm::Outcome& outcome) {
  if (outcome.family == Family::coefficient || outcome.family == Family::edwards) {
    return outcome.parameter.get_str();
  }
  return fmt::format("{}:{}", libecm::param_of(outcome.family), outcome.parameter.get_str());
}

const char* parameter_name(Family family) {
  if (family == Family::edwards) return "edwards";
  return family == Family::coefficient ? "A" : "sigma";
}

std::string using_line(const Curve& curve) {
  const libecm::Outcome& outcome = curve.outcome;
  std::string text = fmt::format("Using {}, polynomial {}", bounds_text(curve), outcome.polynomial);
  if (curve.attempt.method == Method::ecm) {
    text += fmt::format(", {}={}", parameter_name(outcome.family), parameter_text(outcome));
  } else if (curve.attempt.b1_done == 1) {
    text += fmt::format(", x0={}", curve.attempt.x.value_or(0).get_str());
  }
  return text;
}

std::string found_line(int stage, const mpz_class& factor) {
  return fmt::format("********** Factor found in step {}: {}", stage, factor.get_str());
}

}  // namespace

Transcript::Transcript(const Options& options)
    : options_(options), output_(kStandardStream), progress_(options.progress, false, "curve") {
  line(fmt::format("GMP-ECM {} [compatible interface of Residua {}] [{}]", libecm::version(),
                   version(), method_name(options.attempt.method)));
}

void Transcript::line(const std::string& text) {
  if (options_.verbosity > 0) text_.append(text).push_back('\n');
}

void Transcript::finding(const std::string& text) {
  if (options_.verbosity > 0) (summarising_ ? held_ : text_).append(text).push_back('\n');
}

void Transcript::flush() {
  if (text_.empty()) return;
  progress_.erase();
  output_.write(std::exchange(text_, {}));
}

void Transcript::interject(std::string_view text) {
  flush();
  progress_.interject(text);
}

void Transcript::progress(int stage, double fraction) {
  if (!progress_.is_due()) return;
  flush();
  progress_.show(fmt::format("{} curves in step {}, {:.0f}%", batch_size_, stage, 100 * fraction));
}

void Transcript::input_line(const Number& number) {
  line(fmt::format("Input number is {} ({} digits)", number.text, digits(number.value)));
  if (options_.timestamp) line(fmt::format("[{}]", time_now()));
}

void Transcript::begin_number(const Number& number) {
  curves_shown_ = 0;
  expectations_due_ = options_.verbosity > 1;
  const bool each_residue_has_its_own = options_.resume && !options_.gpu;
  quiet_line_open_ = !each_residue_has_its_own;
  if (quiet_line_open_) input_line(number);
}

void Transcript::end_number(const Number& rest) {
  if (options_.verbosity == 0 && quiet_line_open_) text_.append(rest.text).push_back('\n');
  quiet_line_open_ = false;
}

void Transcript::end_curve(const Number& rest) {
  if (!options_.resume || options_.gpu) return;
  quiet_line_open_ = true;
  end_number(rest);
}

void Transcript::begin_batch(const Curves& curves, Route route, bool on_gpu) {
  summarising_ = options_.gpu && route != Route::libecm;
  on_gpu_ = on_gpu;
  route_ = route;
  batch_size_ = curves.size();
  stage_start_ = std::chrono::steady_clock::now();
  stage_cpu_start_ = std::clock();
  if (options_.verbosity > 1 && route != Route::libecm) {
    line(fmt::format("A batch of {} on the {}{}", curves.size(), on_gpu ? "GPU" : "CPU",
                     route == Route::split ? ", with libecm's stage 2" : ""));
  }
}

void Transcript::announce_batch(const Curves& curves) {
  if (!summarising_) return;
  line(fmt::format("Using {}, {}={}-{} ({} curves)", bounds_text(curves.front()),
                   parameter_name(curves.front().outcome.family),
                   parameter_text(curves.front().outcome), parameter_text(curves.back().outcome),
                   curves.size()));
  expectations(curves.front());
}

void Transcript::end_stage(int stage) {
  if (!summarising_) return;
  const auto start = std::exchange(stage_start_, std::chrono::steady_clock::now());
  const std::clock_t cpu_start = std::exchange(stage_cpu_start_, std::clock());
  const std::string elapsed =
      milliseconds(std::chrono::duration<double>(stage_start_ - start).count());
  if (stage == 1) {
    line(fmt::format(
        "Computing {} Step 1 took {} of CPU time / {} of GPU time", batch_size_,
        milliseconds(static_cast<double>(stage_cpu_start_ - cpu_start) / CLOCKS_PER_SEC), elapsed));
  } else {
    line(fmt::format("Computing {} Step 2 on {} took {}", batch_size_,
                     route_ == Route::batch && on_gpu_ ? "GPU" : "CPU", elapsed));
  }
  text_ += std::exchange(held_, {});
}

void Transcript::end_batch() {
  progress_.erase();
  text_ += std::exchange(held_, {});
  summarising_ = false;
}

void Transcript::head_curve(const Curve& curve, const Number& number) {
  if (options_.resume) {
    line(fmt::format("Resuming {} residue{}{}{}", method_name(curve.attempt.method),
                     curve.origin.empty() ? "" : " saved", curve.origin,
                     curve.comment.empty() ? "" : fmt::format(" ({})", curve.comment)));
    input_line(number);
  } else if (++curves_shown_ > 1) {
    line(fmt::format("Run {} out of {}:", curves_shown_, options_.curves));
  }
}

void Transcript::update(Curve& curve, const Number& number) {
  if (summarising_ || options_.verbosity == 0) return;
  const libecm::Outcome& outcome = curve.outcome;
  const int last = curve.started ? kUsing + outcome.stage : kHead;
  while (curve.lines_shown < last) {
    const int next = ++curve.lines_shown;
    if (next == kHead) {
      head_curve(curve, number);
    } else if (next == kUsing) {
      line(using_line(curve));
      expectations(curve);
    } else {
      line(fmt::format(
          "Step {} took {}", next - kUsing,
          milliseconds(next == kStage1 ? outcome.stage1_seconds : outcome.stage2_seconds)));
    }
  }
}

void Transcript::expectations(const Curve& curve) {
  if (!expectations_due_ || curve.attempt.method != Method::ecm) return;
  expectations_due_ = false;
  libecm::Attempt attempt = curve.attempt;
  attempt.b2 = std::min<mpz_class>(curve.outcome.b2, ecm::kMaxBound);
  const bool edwards = !curve.attempt.family && route_ != Route::libecm;
  std::string sizes;
  std::string counts;
  for (int size = 35; size <= 80; size += 5) {
    const double count =
        1 / ecm::success_probability(edwards ? Family::edwards : curve.outcome.family,
                                     bounds_of(attempt), size);
    const char* tab = sizes.empty() ? "" : "\t";
    sizes += fmt::format("{}{}", tab, size);
    counts +=
        count < 1e7 ? fmt::format("{}{:.0f}", tab, count) : fmt::format("{}{:.2g}", tab, count);
  }
  line("Expected number of curves to find a factor of n digits (assuming one exists):");
  line(sizes);
  line(counts);
}

void Transcript::batch_find(const Curve& curve) {
  if (!summarising_) return;
  const libecm::Outcome& outcome = curve.outcome;
  line(fmt::format("GPU: factor {} found in Step {} with curve {} (-{} {})",
                   outcome.factor.get_str(), outcome.stage, curve.index,
                   parameter_name(outcome.family), parameter_text(outcome)));
}

void Transcript::factor(int stage, const mpz_class& factor) {
  finding(found_line(stage, factor));
  if (options_.verbosity > 0) return;
  text_.append(factor.get_str()).push_back(' ');
  quiet_line_open_ = true;
}

void Transcript::split(const Split& split, const Number& cofactor) {
  finding(fmt::format("Found {} factor of {} digits: {}",
                      split.factor_is_prime ? "prime" : "composite", digits(split.factor),
                      split.factor.get_str()));
  finding(fmt::format("{} cofactor {} has {} digits",
                      split.cofactor_is_prime ? "Prime" : "Composite", cofactor.text,
                      digits(cofactor.value)));
}

void Transcript::whole_number(int stage, const Number& number) {
  finding(found_line(stage, number.value));
  finding("Found input number N");
}

}  // namespace residua::cli::gmp_ecm
