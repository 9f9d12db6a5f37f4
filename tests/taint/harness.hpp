// Secrets are marked as uninitialised memory, so that the checker reports any branch or address
// that depends on one. The checker is MemorySanitizer if the code was built for it, else Valgrind.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "tables/natural.hpp"

namespace residua::taint {

// Whether the checker honours the library's declassify() calls.
#ifdef RESIDUA_TAINT_CHECK
inline constexpr bool kSeesDeclassify = true;
#else
inline constexpr bool kSeesDeclassify = false;
#endif

void conceal_bytes(std::span<const std::byte> bytes);
void reveal_bytes(std::span<const std::byte> bytes);
// Whether every byte has a secret bit.
bool bytes_are_secret(std::span<const std::byte> bytes);

template <class Range>
void conceal(const Range& range) {
  conceal_bytes(std::as_bytes(std::span(range)));
}

template <class Range>
void reveal(const Range& range) {
  reveal_bytes(std::as_bytes(std::span(range)));
}

// Fails the current case unless `holds`.
void require(bool holds, const char* what);

// A checker that has lost track of a secret reports nothing, so each case ends with this.
template <class Range>
void require_secret(const Range& range) {
  require(!range.empty() && bytes_are_secret(std::as_bytes(std::span(range))),
          "the taint did not reach the output");
}

// Seeded words, marked as secret.
tables::Natural secret_natural(std::size_t words);

// Each runs the body in a child process and prints the verdict.
void expect_clean(const std::string& name, const std::function<void()>& body);
void expect_leak(const std::string& name, const std::function<void()>& body);
// Says that some cases cannot run here.
void skip(const std::string& reason);
bool all_passed();

}  // namespace residua::taint
