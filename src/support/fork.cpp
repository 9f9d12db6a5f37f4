#include "support/fork.hpp"

#include <pthread.h>

#include <atomic>

#include "residua/error.hpp"

namespace residua {
namespace {

// Between the first Birthplace's process and this one. Unlike getpid(), it costs no system call.
std::atomic<unsigned> forks = 0;

}  // namespace

Birthplace::Birthplace() : forks_(forks) {
  static const int registration = pthread_atfork(nullptr, nullptr, [] { ++forks; });
  if (registration != 0) throw Error(ErrorCode::internal, "could not register a fork handler");
}

bool Birthplace::is_this_process() const noexcept { return forks_ == forks; }

}  // namespace residua
