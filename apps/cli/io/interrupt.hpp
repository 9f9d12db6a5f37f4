// Lets a long run save its work before a signal ends it.
#pragma once

namespace residua::cli {

// From now on SIGINT, SIGTERM and SIGHUP only set interrupted(). They take their former effect if
// one comes again a second or more later, or after `grace_seconds`, unless that is 0. The first
// writes `notice`, a literal, to standard error.
void defer_interrupts(unsigned grace_seconds = 20, const char* notice = "");
// Undoes it, unless a signal has come: its echo must not cut the end of the run short.
void stop_deferring_interrupts();

[[nodiscard]] bool interrupted();

// Lets the deferred signal take its former effect.
void deliver_interrupt();

}  // namespace residua::cli
