// The list of tasks for each operation, and where the host finds their cells.
#pragma once

#include <cstddef>

#include "backend/pipeline.hpp"
#include "ec/curves.hpp"

namespace residua::ec {

using arith::curve::Cell;

// How a batch's messages reach the tasks.
struct Feed {
  enum class Kind : std::uint8_t {
    digests,    // the host hashes them, or the caller has
    copies,     // in rows of `longest` bytes
    addresses,  // for the CPU alone
  };
  Kind kind = Kind::digests;
  std::size_t longest = 0;
};

struct SignatureShape {
  Scheme scheme;
  Hash hash;
  Feed feed;
  std::size_t identity_bytes;  // of SM2's prefix; 0 if the host gives its hash in own_point
};

// The host fills these cells, in the common row if they are shared, and reads `outcome` too:
//
//   signing     secret, seed, own_point or point_x and point_y, identity,     -> r, s
//               and message or digest
//   verifying   given_x, given_y, given_form, identity, message or digest, r, s
//   agreement   secret, given_x, given_y, given_form                          -> result_x
//   public key  wide_nonce, or secret and given_x                             -> result_x, result_y
//   decoding    given_x, given_y, given_form                                  -> point_x, point_y
backend::Pipeline signing_program(const Constants& curve, const SignatureShape& shape,
                                  bool shares_key, bool deterministic);
backend::Pipeline verifying_program(const Constants& curve, const SignatureShape& shape);
backend::Pipeline agreement_program(const Constants& curve, bool shares_key);
backend::Pipeline public_key_program(const Constants& curve);
backend::Pipeline decoding_program(const Constants& curve);

// Takes the GPU's tables of the generator. A pipeline with no secrets indexes the largest.
void adapt_to_gpu(backend::Pipeline& pipeline);
// Makes every signature again, and calls it a fault if the two differ.
void sign_twice(backend::CurveProgram& program);
// Lets RFC 6979 go on past a first candidate that is out of range, as one in 2^32 is on P-256.
void allow_more_nonce_attempts(backend::CurveProgram& program);

}  // namespace residua::ec
