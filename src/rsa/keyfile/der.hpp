// Reading and writing DER with libcrypto.
#pragma once

#include <openssl/x509.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "residua/batch.hpp"
#include "support/libcrypto.hpp"
#include "support/secret.hpp"

namespace residua::keyfile {

using SecretBytes = SecretVector<std::uint8_t>;

// Null unless `der` begins with what `kDecode`, a d2i function, reads.
template <auto kDecode, auto kFree>
auto decode(Bytes der) {
  const std::uint8_t* cursor = der.data();
  auto* object = der.empty() ? nullptr : kDecode(nullptr, &cursor, static_cast<long>(der.size()));
  return Owned<std::remove_pointer_t<decltype(object)>, kFree>(object);
}

// The size of the SEQUENCE that begins `der`, if a whole one does. One of indefinite length, as
// some PKCS#12 files have, is taken to fill `der`.
inline std::optional<std::size_t> sequence_size(Bytes der) {
  constexpr int kMalformed = 0x80;
  constexpr int kIndefinite = 1;
  if (der.empty() || der.front() != (V_ASN1_SEQUENCE | V_ASN1_CONSTRUCTED)) return std::nullopt;
  const std::uint8_t* contents = der.data();
  long size = 0;
  int tag = 0;
  int tag_class = 0;
  const int flags =
      ASN1_get_object(&contents, &size, &tag, &tag_class, static_cast<long>(der.size()));
  if ((flags & kMalformed) != 0) return std::nullopt;
  if ((flags & kIndefinite) != 0) return der.size();
  return static_cast<std::size_t>(contents - der.data() + size);
}

inline Bytes bytes_of(const ASN1_STRING& string) {
  return {ASN1_STRING_get0_data(&string), static_cast<std::size_t>(ASN1_STRING_length(&string))};
}

// The DER of an algorithm's parameters; empty unless they are a SEQUENCE.
inline Bytes parameter_bytes(const X509_ALGOR& algorithm) {
  const ASN1_TYPE* parameter = algorithm.parameter;
  if (parameter == nullptr || parameter->type != V_ASN1_SEQUENCE) return {};
  return bytes_of(*parameter->value.sequence);
}

template <auto kDecode, auto kFree>
auto parameters_of(const X509_ALGOR& algorithm) {
  return decode<kDecode, kFree>(parameter_bytes(algorithm));
}

// `kEncode` is an i2d function.
template <auto kEncode, class T>
SecretBytes encode(const T* object) {
  const int size = object == nullptr ? 0 : kEncode(object, nullptr);
  require_libcrypto(size > 0, "encode a key");
  SecretBytes der(static_cast<std::size_t>(size));
  std::uint8_t* cursor = der.data();
  kEncode(object, &cursor);
  return der;
}

}  // namespace residua::keyfile
