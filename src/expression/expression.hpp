// Integers written as expressions, such as (2^1033+1)/3.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <string_view>

namespace residua::expression {

enum class Dialect : std::uint8_t {
  standard,  // ^ groups to the right; 1,000,003 and 1.234.567 and 1.2E+20 are refused
  gmp_ecm,   // as GMP-ECM reads it
};

// A line less its // comment, and the blanks and quotes around what is left. Perhaps empty.
std::string_view trim(std::string_view line);

// Evaluates trim(text), in about a second at most. The result may be 0 or negative.
// Throws Error(invalid_argument), naming the cause or the limit.
mpz_class evaluate(std::string_view text, Dialect dialect);

}  // namespace residua::expression
