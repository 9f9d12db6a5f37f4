// A key's numbers, and their arrangement as moduli for the engine.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "backend/moduli.hpp"
#include "tables/natural.hpp"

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

// The lengths that a launch needs its keys to agree on.
struct KeyShape {
  unsigned modulus_width = 0;
  unsigned prime_width = 0;  // of the longest prime; 0 for a public key
  unsigned primes = 0;
  unsigned exponent_words = 0;  // room for e: one word, or the modulus's width

  KeyShape(const PublicNumbers& numbers, std::span<const PrimeNumbers> key_primes);
  bool operator==(const KeyShape&) const = default;

  // The pieces in which a prime's ring reads a number as wide as the modulus.
  [[nodiscard]] unsigned pieces() const {
    return prime_width == 0 ? 0 : (modulus_width + prime_width - 1) / prime_width;
  }
  [[nodiscard]] std::vector<tables::ModulusShape> moduli() const;
};

// A public key is one modulus, n, with the factor 1 and the integer e.
//
// A private key is n, then its primes. n's factor i is 1 modulo prime i and 0 modulo the others.
// A prime has read_wide()'s factors; its integers are its exponent less 1, then e.
std::vector<tables::Modulus> key_moduli(const PublicNumbers& numbers,
                                        std::span<const PrimeNumbers> primes);

// Prepared on first use, so that a lone operation does not pay for it.
class LazyPreparedKey {
 public:
  // A public key has no primes.
  const backend::Moduli& get(const PublicNumbers& numbers,
                             std::span<const PrimeNumbers> primes) const;

 private:
  mutable std::once_flag once_;
  mutable std::unique_ptr<const backend::Moduli> moduli_;
};

}  // namespace residua::rsa
