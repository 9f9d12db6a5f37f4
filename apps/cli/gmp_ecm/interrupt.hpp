// Puts off the end that Ctrl-C, SIGTERM or SIGHUP asks for, so that residues can be saved first.
#pragma once

namespace residua::cli::gmp_ecm {

// While one lives, the first signal is only noted. Another, a second or more later, is fatal.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();
};

bool interrupted();

}  // namespace residua::cli::gmp_ecm
