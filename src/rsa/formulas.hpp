// The RSA operations as pipelines of formulas, for every ring. prepared_key.hpp gives the moduli.
#pragma once

#include "backend/pipeline.hpp"
#include "rsa/prepared_key.hpp"

namespace residua::rsa {

// Both pipelines start with these columns, each as wide as the modulus.
inline constexpr unsigned kInputColumn = 0;
inline constexpr unsigned kResultColumn = 1;
// The private pipeline's. For each prime, the proof is result^e - input + 1, so a right result
// shows as 1, which memory that was never written does not hold.
inline constexpr unsigned kProofColumn = 2;
inline constexpr unsigned kBlindingColumn = 3;
inline constexpr unsigned kResidueColumn = 4;

// What the keys of one launch have in common. All of it is public.
struct KeyGroup {
  KeyShape shape;
  unsigned prime_bits = 0;  // of the longest prime
  std::vector<arith::Word> exponent_any;
  std::vector<arith::Word> exponent_all;

  KeyGroup(const PublicNumbers& numbers, std::span<const PrimeNumbers> primes);
  // The key must have this shape.
  void include(const PublicNumbers& numbers, std::span<const PrimeNumbers> primes);
  void include(const KeyGroup& other);
};

backend::Pipeline public_pipeline(const KeyGroup& keys);

// Three stages: a blinded power for each prime, recombination, and the check.
backend::Pipeline private_pipeline(const KeyGroup& keys, unsigned window);

// The check alone, for a result computed elsewhere: kResultColumn is an input.
backend::Pipeline check_pipeline(const KeyGroup& keys);

// Whether a row of kProofColumn shows a right result. Constant time but for the answer.
bool proof_holds(const KeyShape& shape, const arith::Word* proof);

}  // namespace residua::rsa
