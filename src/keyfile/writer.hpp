// Writing DER and PEM. Unlike libcrypto's encoders, these are constant-time but for lengths, and
// they leave no copy in freed memory.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "residua/batch.hpp"
#include "support/secret.hpp"

namespace residua::keyfile {

using SecretBytes = SecretVector<std::uint8_t>;

enum class Tag : std::uint8_t {
  integer = 0x02,
  bit_string = 0x03,
  octet_string = 0x04,
  object_identifier = 0x06,
  sequence = 0x30,
  implicit_1 = 0x81,  // [1], of a primitive type
  explicit_0 = 0xa0,
  explicit_1 = 0xa1,
};

// Its contents are the parts, joined.
SecretBytes element(Tag tag, std::initializer_list<Bytes> parts);
SecretBytes bit_string(Bytes bytes);

// `algorithm` is the DER of an AlgorithmIdentifier.
std::string private_key_info_pem(Bytes algorithm, Bytes key);    // RFC 5208
std::string subject_public_key_pem(Bytes algorithm, Bytes key);  // RFC 5280, 4.1

}  // namespace residua::keyfile
