#include "residua/error.hpp"

namespace residua {

const char* describe(Status status) noexcept {
  switch (status) {
    case Status::ok:
      return "ok";
    case Status::bad_signature:
      return "the signature does not match";
    case Status::wrong_length:
      return "the value is not as long as the key's modulus";
    case Status::wrong_digest_length:
      return "the digest has the wrong length for this hash";
    case Status::message_too_long:
      return "the message is too long for this key and padding";
    case Status::out_of_range:
      return "the number is not below the key's modulus";
    case Status::decryption_failed:
      return "decryption failed";
    case Status::no_inverse:
      return "the value has no inverse, as it shares a factor with the modulus";
    case Status::bad_modulus:
      return "the modulus is not above zero";
    case Status::too_large:
      return "a modulus may have at most 16384 bits, and another number 1048576";
    case Status::bad_point:
      return "the public value does not encode a finite point of the curve";
    case Status::small_order:
      return "the peer's value has small order, so the secret would be all zeros";
    case Status::malformed_signature:
      return "the signature has the wrong length, or is not minimal DER";
    case Status::fault:
      return "every result failed its check, so the hardware is faulty or an RSA key's primes are "
             "not prime";
  }
  return "unknown status";
}

}  // namespace residua
