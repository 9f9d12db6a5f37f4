#include "gmp_ecm/libecm_runner.hpp"

#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "gmp_ecm/save_line.hpp"
#include "io/interrupt.hpp"
#include "residua/error.hpp"

namespace residua::cli::gmp_ecm {
namespace {

double half_of_memory() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(getpagesize()) / 2;
}

class LibecmRunner {
 public:
  LibecmRunner(Hunt& hunt, const Curves& curves, unsigned threads)
      : hunt_(hunt), session_(hunt.session()), tuning_(hunt.tuning()) {
    // After a batch's stage 1, the checkpoint is the batch's.
    if (!curves.front().started) tuning_.checkpoint_file = session_.options.checkpoint;
    const bool has_files = !tuning_.checkpoint_file.empty() || !tuning_.tree_file.empty();
    const std::size_t workers = has_files ? 1 : std::min<std::size_t>(threads, curves.size());
    tuning_.alone = workers == 1;
    if (tuning_.alone) return;
    if (tuning_.max_bytes == 0) tuning_.max_bytes = half_of_memory();
    tuning_.max_bytes /= static_cast<double>(workers);
  }

  [[nodiscard]] bool alone() const { return tuning_.alone; }

  void run(Curve& curve) {
    if (curve.outcome.factor != 1 || curve.spoiled || (curve.started && !has_save_line(curve))) {
      return;
    }
    std::unique_lock lock(mutex_);
    if (stopping()) return;
    const mpz_class n = hunt_.rest().value;
    lock.unlock();
    const std::string error = attempt(curve, n);
    lock.lock();
    if (!error.empty()) {
      session_.complain(error);
      if (!session_.options.resume) hunt_.give_up();  // the next curve would fare no better
      return;
    }
    if (!curve.outcome.stopped || curve.outcome.stage > 0) hunt_.conclude(curve, n);
    if (curve.outcome.stage > 0 || interrupted()) hunt_.save({&curve, 1});
    session_.transcript.flush();
  }

  // A failed write ends the other threads' curves too.
  void fail() { failed_ = true; }

 private:
  [[nodiscard]] bool stopping() const { return failed_ || hunt_.over() || interrupted(); }

  // Returns libecm's complaint, if any.
  std::string attempt(Curve& curve, const mpz_class& n) {
    libecm::Attempt attempt = curve.remaining_attempt();
    if (attempt.x) *attempt.x %= n;
    const double batch_seconds = curve.outcome.stage1_seconds;
    const auto note = [&](const libecm::Outcome& outcome) {
      curve.outcome = outcome;
      curve.outcome.stage1_seconds += batch_seconds;
    };
    const libecm::Observer observer{.stop = [this] { return stopping(); },
                                    .progress =
                                        [&](const libecm::Outcome& outcome) {
                                          curve.started = true;
                                          if (!alone())
                                            return;  // lines of several curves must not mingle
                                          note(outcome);
                                          session_.transcript.update(curve, hunt_.rest());
                                          session_.transcript.flush();
                                        }};
    try {
      note(libecm::run(n, attempt, tuning_, observer));
    } catch (const Error& error) {
      if (error.code() != ErrorCode::invalid_argument) throw;
      return error.what();
    }
    return {};
  }

  Hunt& hunt_;
  Session& session_;
  libecm::Tuning tuning_;
  std::mutex mutex_;  // for the hunt and the session
  std::atomic<bool> failed_ = false;
};

}  // namespace

void run_in_libecm(Hunt& hunt, Curves& curves, ThreadPool& pool) {
  LibecmRunner runner(hunt, curves, pool.threads());
  pool.for_each(curves.size(), runner.alone() ? curves.size() : 1,
                [&](std::size_t first, std::size_t count) {
                  try {
                    for (Curve& curve : std::span(curves).subspan(first, count)) runner.run(curve);
                  } catch (...) {
                    runner.fail();
                    throw;
                  }
                });
}

}  // namespace residua::cli::gmp_ecm
