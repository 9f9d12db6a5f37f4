// Support for the taint test, in which secrets are MemorySanitizer's poison.
#pragma once

#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define RESIDUA_TAINT_CHECK 1
#endif
#endif

// MemorySanitizer follows poison bit by bit and not along carries, so it finds the high half of a
// sum or product clean. This poisons all of one variable if any of another is poisoned.
//
// RESIDUA_HIDE(variable, constraint) hides a variable's value from the optimiser, in a register of
// the given class. MemorySanitizer would report assembly that reads poison.
#ifdef RESIDUA_TAINT_CHECK
#define RESIDUA_DERIVED_FROM(variable, source)       \
  (__msan_test_shadow(&(source), sizeof(source)) < 0 \
       ? void()                                      \
       : __msan_poison(&(variable), sizeof(variable)))
#define RESIDUA_HIDE(variable, constraint) RESIDUA_DERIVED_FROM(variable, variable)
#else
#define RESIDUA_DERIVED_FROM(variable, source) void()
#define RESIDUA_HIDE(variable, constraint) asm("" : constraint(variable))
#endif
