// How factorizations are written.
#pragma once

#include <string>

#include "residua/factor.hpp"

namespace residua::cli {

// These append a result, without the line's ending.
void append_plain(const Factorization& result, std::string& out);
void append_json(const Factorization& result, std::string& out);

// "2^3 5 1238926361552897 [c120]", with the primes whole, or named like "p16" if they are long.
[[nodiscard]] std::string factors_text(const Factorization& so_far, bool whole_primes);
// Why a result is not complete.
[[nodiscard]] std::string shortfall_text(const Factorization& result);
// "t32.4, t35 in 1 min 20 s: 5 p16 [c120]".
[[nodiscard]] std::string progress_text(const FactorProgress& progress);

}  // namespace residua::cli
