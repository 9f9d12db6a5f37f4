#include "io/interrupt.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <ctime>
#include <tuple>

namespace residua::cli {
namespace {

constexpr int kSignals[] = {SIGHUP, SIGINT, SIGTERM, SIGALRM};
// `timeout` and mpirun each signal twice in quick succession.
constexpr std::int64_t kEchoMilliseconds = 1000;

using Handler = void (*)(int);
Handler former_handlers[NSIG];
std::atomic<unsigned> grace = 0;
std::atomic<const char*> first_notice = "";
std::atomic<int> deferred_signal = 0;
std::atomic<std::int64_t> deferred_at = 0;

std::int64_t milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

void on_signal(int number) {
  if (deferred_signal == 0) {
    deferred_at = milliseconds();
    deferred_signal = number;
    alarm(grace);
    const char* notice = first_notice;
    if (*notice != '\0') std::ignore = write(STDERR_FILENO, notice, std::strlen(notice));
  } else if (milliseconds() - deferred_at >= kEchoMilliseconds) {
    deliver_interrupt();
  }
}

}  // namespace

void defer_interrupts(unsigned grace_seconds, const char* notice) {
  grace = grace_seconds;
  first_notice = notice;
  for (const int number : kSignals) {
    former_handlers[number] = std::signal(number, on_signal);
    if (former_handlers[number] == SIG_IGN) static_cast<void>(std::signal(number, SIG_IGN));
  }
}

void stop_deferring_interrupts() {
  if (interrupted()) return;
  for (const int number : kSignals) static_cast<void>(std::signal(number, former_handlers[number]));
}

bool interrupted() { return deferred_signal != 0; }

void deliver_interrupt() {
  const int number = deferred_signal;
  static_cast<void>(std::signal(number, former_handlers[number]));
  static_cast<void>(std::raise(number));
}

}  // namespace residua::cli
