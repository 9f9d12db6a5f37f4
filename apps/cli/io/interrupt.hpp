// Lets a long run save its work before a signal ends it.
#pragma once

namespace residua::cli {

// From now on SIGINT, SIGTERM and SIGHUP only set interrupted(). They take their former effect if
// one comes again a second or more later, or after twenty seconds.
void defer_interrupts();

[[nodiscard]] bool interrupted();

// Lets the deferred signal take its former effect.
void deliver_interrupt();

}  // namespace residua::cli
