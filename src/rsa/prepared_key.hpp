// A key's numbers, and their arrangement as moduli for the engine.
#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "tables/natural.hpp"

namespace residua::engine {
class Moduli;
}

namespace residua::rsa {

struct PublicNumbers {
  tables::Natural n;  // odd; no leading zero words
  tables::Natural e;  // odd, 3 <= e < n; no leading zero words
  unsigned bits = 0;  // of n
};

// A blinding value that is a multiple of a prime spoils the result, so that must never happen.
inline constexpr unsigned kMinPrimeBits = 64;

// Primes come in the order of Garner's recombination: PKCS#1's q, then p, then any others.
// All three numbers have words_for_bits(bits) words.
struct PrimeNumbers {
  tables::Natural prime;
  tables::Natural exponent;  // d mod (prime - 1)
  tables::Natural
      coefficient;    // 1 / (the product of the earlier primes) mod prime; 1 for the first
  unsigned bits = 0;  // of the prime; public
};

// Prepared on first use, so that a lone operation does not pay for it.
class LazyPreparedKey {
 public:
  // A public key has no primes.
  const engine::Moduli& get(const PublicNumbers& numbers,
                            std::span<const PrimeNumbers> primes) const;

 private:
  mutable std::once_flag once_;
  mutable std::shared_ptr<const engine::Moduli> moduli_;
};

}  // namespace residua::rsa
