// FLINT's quadratic sieve. It cannot be interrupted, writes a file in the current folder and
// aborts on failure, so it runs in a child process, in a temporary folder.
#pragma once

#include <gmpxx.h>
#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "factor/file.hpp"

namespace residua::factoring {

class Sieve {
 public:
  // Loads FLINT, if it is installed.
  static bool is_available();

  // n is composite and no perfect power. Throws Error if the child cannot start.
  Sieve(const mpz_class& n, unsigned threads);
  Sieve(const Sieve&) = delete;
  Sieve& operator=(const Sieve&) = delete;
  // Ends the child and removes its files. If this process is killed, the child does both itself.
  ~Sieve();

  // Empty until the child ends. Then the divisors that it found: none if it failed.
  std::optional<std::vector<mpz_class>> poll();

 private:
  std::string folder_;
  Descriptor socket_;
  pid_t child_ = -1;
  std::string answer_;
};

}  // namespace residua::factoring
