// How failures are reported: an exception for a whole call, a status for one item.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace residua {

enum class ErrorCode : std::uint8_t {
  invalid_argument,
  io,
  malformed_key,
  unsupported_key,
  inconsistent_key,
  password_required,
  wrong_password,
  private_key_required,
  no_device,
  bad_checkpoint,  // damaged, of another format, or for another number
  checkpoint_in_use,
  internal,
  stopped,        // at the caller's request
  device_failed,  // a GPU that held the operands broke, or ran out of memory
};

// A call could not run. No result was produced.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

// The outcome of one item. Its neighbours are unaffected.
enum class Status : std::uint8_t {
  ok,
  bad_signature,
  wrong_length,         // a signature, ciphertext or raw block is not as long as the modulus
  wrong_digest_length,  // a prehashed message is not as long as the digest
  message_too_long,     // the message does not fit the key with this padding
  out_of_range,         // the number is not below the modulus
  decryption_failed,    // deliberately silent about the cause
  fault,                // every attempt failed the check of its result
  no_inverse,
  bad_modulus,  // zero or negative
  too_large,    // past a limit in modular.hpp
  bad_point,    // a public value does not encode a point of the curve, or is the one at infinity
  small_order,  // an X25519 or X448 peer's value gives the all-zero secret
  malformed_signature,  // not minimal DER, or a raw signature of the wrong length
};

// A phrase for an error message, such as "the number is not below the modulus".
[[nodiscard]] const char* describe(Status status) noexcept;

}  // namespace residua
