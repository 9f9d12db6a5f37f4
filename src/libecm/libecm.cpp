#include "libecm/libecm.hpp"

#include <ecm.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <string_view>
#include <utility>

#include "residua/error.hpp"
#include "support/mpz_words.hpp"

namespace residua::libecm {
namespace {

using Clock = std::chrono::steady_clock;

// GMP-ECM's manual: above this, a curve's stage 2 is quicker without the NTT.
constexpr std::size_t kMaxNttWords = 30;

// The text between `label` and the next comma; empty if there is none.
std::string field(std::string_view line, std::string_view label) {
  const std::size_t start = line.find(label);
  if (start == std::string_view::npos) return {};
  line.remove_prefix(start + label.size());
  return std::string(line.substr(0, line.find(',')));
}

// A thread's call to libecm, which tells of its choices and its errors only by printing them.
class Call {
 public:
  static thread_local Call* current;

  explicit Call(const Observer& observer) : observer_(observer) { current = this; }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { current = nullptr; }

  void hear(std::string_view text) noexcept {
    guarded([&] {
      for (const char c : text) {
        if (c == '\n') {
          interpret(std::exchange(line_, {}));
        } else {
          line_ += c;
        }
      }
    });
  }

  bool should_stop() noexcept {
    guarded([&] { outcome.stopped = outcome.stopped || (observer_.stop && observer_.stop()); });
    return outcome.stopped;
  }

  void rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }

  Outcome outcome;
  std::string complaint;

 private:
  // An exception must not unwind through C.
  template <class Body>
  void guarded(const Body& body) noexcept {
    try {
      body();
    } catch (...) {
      exception_ = std::current_exception();
      outcome.stopped = true;
    }
  }

  void interpret(const std::string& line) {
    if (line.starts_with("Using B1=")) {
      const std::string b2 = field(line, "B2=");
      outcome.b2 = mpz_class(b2.substr(b2.find('-') + 1), 10);
      if (auto name = field(line, "polynomial "); !name.empty()) outcome.polynomial = name;
      if (const auto sigma = field(line, "sigma="); !sigma.empty()) {
        outcome.family = kParams[sigma[0] - '0'];
        outcome.parameter = mpz_class(sigma.substr(2), 10);
      }
      if (observer_.progress) observer_.progress(outcome);
    } else if (line.starts_with("Step 1 took") && !outcome.stopped) {
      outcome.stage = 1;
      outcome.stage1_seconds = lap();
      if (observer_.progress) observer_.progress(outcome);
    } else if (line.starts_with("Step 2 took") && !outcome.stopped) {
      outcome.stage = 2;
      outcome.stage2_seconds = lap();
    } else if (complaint.empty() && !line.starts_with("Step")) {
      complaint = line;
    }
  }

  // libecm's own times add up all the threads of the process.
  double lap() {
    const Clock::time_point start = std::exchange(lap_start_, Clock::now());
    return std::chrono::duration<double>(lap_start_ - start).count();
  }

  const Observer& observer_;
  std::string line_;
  Clock::time_point lap_start_ = Clock::now();
  std::exception_ptr exception_;
};

thread_local Call* Call::current = nullptr;

// libecm keeps its streams and verbosity in globals, so every call sets the same ones. This stream
// has no buffer, and hands each write to the call of the thread that makes it.
std::FILE* shared_stream() {
  static std::FILE* const stream = [] {
    cookie_io_functions_t functions{};
    functions.write = [](void* /*cookie*/, const char* text, std::size_t size) {
      Call::current->hear({text, size});
      return static_cast<ssize_t>(size);
    };
    std::FILE* opened = fopencookie(nullptr, "w", functions);
    if (opened == nullptr || std::setvbuf(opened, nullptr, _IONBF, 0) != 0) throw std::bad_alloc();
    return opened;
  }();
  return stream;
}

// libecm 7.0.5 loses a few integers in each curve, in its ell_curve_init(). Nothing outside it can
// free them, so a leak check leaves out what this call allocates.
int call_libecm(mpz_class& factor, mpz_class& n, std::uint64_t b1, __ecm_param_struct& p) {
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler known_leak;
#endif
  return ecm_factor(factor.get_mpz_t(), n.get_mpz_t(), static_cast<double>(b1), &p);
}

// Each thread keeps one, with its seeded generator and the stage 1 multiplier of params 1 to 3.
struct Parameters {
  Parameters() { ecm_init(&p); }
  Parameters(const Parameters&) = delete;
  Parameters& operator=(const Parameters&) = delete;
  ~Parameters() { ecm_clear(&p); }

  __ecm_param_struct p{};
};

// Whether n divides a 2^(2^k) + 1 that is short enough for libecm to work modulo it.
bool divides_fermat_number(const mpz_class& n) {
  mpz_class power = 2;
  for (std::size_t bits = 1; bits <= 2 * bit_length(n); bits *= 2) {
    if (power + 1 == n) return true;
    power = power * power % n;
  }
  return false;
}

// A + 2 = (v - u)^3 (3 u + v) / (4 u^3 v), with u = sigma^2 - 5 and v = 4 sigma.
std::optional<mpz_class> suyama_coefficient(const mpz_class& sigma, const mpz_class& n) {
  const mpz_class u = (sigma * sigma - 5) % n;
  const mpz_class v = 4 * sigma % n;
  mpz_class a = 4 * u * u * u * v;
  if (mpz_invert(a.get_mpz_t(), a.get_mpz_t(), n.get_mpz_t()) == 0) return std::nullopt;
  a = a * (v - u) * (v - u) * (v - u) * (3 * u + v) - 2;
  mpz_mod(a.get_mpz_t(), a.get_mpz_t(), n.get_mpz_t());
  return a;
}

void set_attempt(__ecm_param_struct& p, const mpz_class& n, const Attempt& attempt) {
  constexpr int kMethods[] = {ECM_ECM, ECM_PM1, ECM_PP1};
  p.method = kMethods[static_cast<int>(attempt.method)];
  p.param = attempt.family ? param_of(*attempt.family) : ECM_PARAM_DEFAULT;
  p.sigma_is_A = attempt.family == ecm::Family::coefficient ? 1 : 0;
  mpz_set(p.sigma, (attempt.family ? attempt.parameter : mpz_class(0)).get_mpz_t());
  // Given a sigma, libecm 7.0.5 continues stage 1 from the curve's first point and not from x,
  // which silently loses the earlier primes. Given the coefficient, it does not. If that does not
  // exist, libecm's set-up finds the factor that is in the way.
  if (attempt.family == ecm::Family::suyama && attempt.x) {
    if (const std::optional<mpz_class> a = suyama_coefficient(attempt.parameter, n)) {
      p.sigma_is_A = 1;
      mpz_set(p.sigma, a->get_mpz_t());
    }
  }
  // libecm takes an x of 0 for none.
  const mpz_class x = attempt.x ? (*attempt.x == 0 ? n : *attempt.x) : mpz_class(0);
  mpz_set(p.x, x.get_mpz_t());
  mpz_set_ui(p.y, 0);
  p.B1done = static_cast<double>(attempt.b1_done);
  mpz_set(p.B2, attempt.b2.value_or(ECM_DEFAULT_B2).get_mpz_t());
  mpz_set(p.B2min, attempt.b2_min.value_or(ECM_DEFAULT_B2).get_mpz_t());
}

char* path_or_null(const std::string& path) {
  return path.empty() ? nullptr : const_cast<char*>(path.c_str());
}

void set_tuning(__ecm_param_struct& p, const mpz_class& n, const Tuning& tuning) {
  p.maxmem = tuning.max_bytes;
  p.k = tuning.blocks;
  p.S = tuning.polynomial;
  p.repr = tuning.arithmetic;
  p.nobase2step2 = tuning.plain_stage2 || (!tuning.alone && divides_fermat_number(n)) ? 1 : 0;
  const bool ntt_pays = p.method != ECM_ECM || mpz_size(n.get_mpz_t()) <= kMaxNttWords;
  p.use_ntt = tuning.ntt.value_or(ntt_pays) ? 1 : 0;
  mpz_set(p.go, tuning.multiplier.get_mpz_t());
  p.TreeFilename = path_or_null(tuning.tree_file);
  p.chkfilename = path_or_null(tuning.checkpoint_file);
}

}  // namespace

bool can_run(const Attempt& attempt) {
  return !attempt.family || param_of(*attempt.family) == 0 ||
         (attempt.x ? attempt.b1_done >= attempt.b1 : attempt.b1_done <= 1);
}

Outcome run(const mpz_class& n, const Attempt& attempt, const Tuning& tuning,
            const Observer& observer) {
  // libecm's stage 2 would divide by zero.
  if (attempt.method == Method::p_minus_1 && gcd(attempt.x.value_or(1), n) != 1) {
    return {.stage = 1, .factor = gcd(attempt.x.value_or(1), n)};
  }
  thread_local Parameters parameters;
  __ecm_param_struct& p = parameters.p;
  set_attempt(p, n, attempt);
  set_tuning(p, n, tuning);
  p.verbose = 1;
  p.os = p.es = shared_stream();
  p.stop_asap = [] { return Call::current->should_stop() ? 1 : 0; };

  Call call(observer);
  Outcome& outcome = call.outcome;
  outcome.family = attempt.family.value_or(ecm::Family::suyama);
  outcome.parameter = attempt.parameter;
  mpz_class factor;
  mpz_class modulus = n;
  const int result = call_libecm(factor, modulus, attempt.b1, p);
  call.rethrow();
  // The curve is singular modulo all of n, as random curves often are modulo a tiny n.
  if (result < 0 && call.complaint.find("invalid value of sigma") != std::string::npos) {
    return {.stage = 1, .factor = n, .family = outcome.family, .parameter = outcome.parameter};
  }
  if (result < 0) throw Error(ErrorCode::invalid_argument, "libecm: " + call.complaint);
  if (result > 0) {
    outcome.stage = result;
    outcome.factor = factor;
    outcome.stopped = false;
  }
  if (result != ECM_FACTOR_FOUND_STEP1) {
    outcome.x = mpz_class(p.x) % n;
    outcome.b1_done = std::max(attempt.b1_done, static_cast<std::uint64_t>(p.B1done));
  }
  return std::move(outcome);
}

mpz_class default_b2(const mpz_class& n, std::uint64_t b1, const Tuning& tuning) {
  // A curve whose set-up divides by nothing but 4, stopped at once.
  const Attempt attempt{
      .family = ecm::Family::coefficient, .parameter = 6, .x = 2, .b1_done = b1, .b1 = b1};
  return run(n, attempt, tuning, {.stop = [] { return true; }}).b2;
}

int param_of(ecm::Family family) {
  const auto* found = std::ranges::find(kParams, family);
  return found == std::end(kParams) ? 0 : static_cast<int>(found - kParams);
}

const char* version() { return ecm_version(); }

}  // namespace residua::libecm
