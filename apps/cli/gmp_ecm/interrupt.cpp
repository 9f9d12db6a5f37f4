#include "gmp_ecm/interrupt.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <string_view>
#include <tuple>

namespace residua::cli::gmp_ecm {
namespace {

constexpr std::array kSignals = {SIGHUP, SIGINT, SIGTERM};
// `timeout` and some schedulers send one request as two signals.
constexpr std::int64_t kEchoMilliseconds = 1000;

std::array<struct sigaction, kSignals.size()> earlier_actions;
std::atomic<std::int64_t> first_signal_time = 0;

void restore_actions() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], &earlier_actions[i], nullptr);
  }
}

void note_signal(int number) {
  const int interrupted_errno = errno;
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const std::int64_t now = clock.tv_sec * 1000 + clock.tv_nsec / 1'000'000 + 1;
  std::int64_t first = 0;
  if (first_signal_time.compare_exchange_strong(first, now)) {
    constexpr std::string_view kNotice =
        "residua: stopping as soon as stage 1 can be saved; interrupt again to give it up\n";
    std::ignore = write(STDERR_FILENO, kNotice.data(), kNotice.size());
  } else if (now - first >= kEchoMilliseconds) {
    restore_actions();
    static_cast<void>(std::raise(number));
  }
  errno = interrupted_errno;
}

}  // namespace

InterruptGuard::InterruptGuard() {
  struct sigaction action {};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &earlier_actions[i]);
    if (earlier_actions[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &action, nullptr);
  }
}

// After a signal the run is about to end, and an echo must not cut that short.
InterruptGuard::~InterruptGuard() {
  if (!interrupted()) restore_actions();
}

bool interrupted() { return first_signal_time != 0; }

}  // namespace residua::cli::gmp_ecm
