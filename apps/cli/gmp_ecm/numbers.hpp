// Numbers as they are written in options, input lines and save files.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace residua::cli::gmp_ecm {

// A number to factor, above 1.
struct Number {
  mpz_class value;
  std::string text;  // as it was written, less blanks; divided by the factors found since

  void divide(const mpz_class& factor);
};

// The start of a text that may be too long for a message.
std::string excerpt(std::string_view text);

// The parsers throw Error, which calls the value `name`.

Number parse_number(std::string_view expression);
// Decimal or 0x hexadecimal, perhaps negative.
mpz_class parse_integer(std::string_view name, std::string_view text);
// An integer, or two with a slash between them.
mpq_class parse_fraction(std::string_view name, std::string_view text);
// As in 43000000, 43e6 or 4.3E+07. It is exact, then rounded down.
mpz_class parse_scientific(std::string_view name, std::string_view text);
// The same, within limits.
std::uint64_t parse_count(std::string_view name, std::string_view text, std::uint64_t least,
                          std::uint64_t most);

}  // namespace residua::cli::gmp_ecm
