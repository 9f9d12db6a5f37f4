// Reading and writing DER with libcrypto.
#pragma once

#include <openssl/objects.h>
#include <openssl/x509.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

#include "keyfile/writer.hpp"
#include "residua/batch.hpp"
#include "support/libcrypto.hpp"

namespace residua::keyfile {

// Null unless `der` begins with what `kDecode`, a d2i function, reads.
template <auto kDecode, auto kFree>
auto decode(Bytes der) {
  const std::uint8_t* cursor = der.data();
  auto* object = der.empty() ? nullptr : kDecode(nullptr, &cursor, static_cast<long>(der.size()));
  return Owned<std::remove_pointer_t<decltype(object)>, kFree>(object);
}

// Walks a run of elements without copying them.
class DerReader {
 public:
  explicit DerReader(Bytes der) : rest_(der) {}
  // Over the contents of the element that begins `der`; empty unless that is whole and has the tag.
  static DerReader inside(Tag tag, Bytes der) {
    return DerReader(DerReader(der).take(tag).value_or(Bytes{}));
  }

  [[nodiscard]] Bytes rest() const { return rest_; }
  [[nodiscard]] bool empty() const { return rest_.empty(); }
  [[nodiscard]] bool next_is(Tag tag) const { return !empty() && Tag{rest_.front()} == tag; }

  // Each moves past the next element and returns its contents, if it is whole and has the tag.

  // An element of indefinite length, as some PKCS#12 files have, is taken to fill the rest.
  std::optional<Bytes> take(Tag tag) {
    constexpr int kMalformed = 0x80;
    constexpr int kIndefinite = 1;
    constexpr std::size_t kEndMark = 2;
    if (!next_is(tag)) return std::nullopt;
    const std::uint8_t* start = rest_.data();
    long size = 0;
    int number = 0;
    int tag_class = 0;
    const int flags =
        ASN1_get_object(&start, &size, &number, &tag_class, static_cast<long>(rest_.size()));
    if ((flags & kMalformed) != 0) return std::nullopt;
    const Bytes body = rest_.subspan(static_cast<std::size_t>(start - rest_.data()));
    if ((flags & kIndefinite) == 0) {
      rest_ = body.subspan(static_cast<std::size_t>(size));
      return body.first(static_cast<std::size_t>(size));
    }
    if (body.size() < kEndMark) return std::nullopt;
    rest_ = {};
    return body.first(body.size() - kEndMark);
  }

  // A BIT STRING, less the byte that counts its unused bits.
  std::optional<Bytes> take_bits(Tag tag) {
    const std::optional<Bytes> contents = DerReader(*this).take(tag);
    if (!contents || contents->empty()) return std::nullopt;
    take(tag);
    return contents->subspan(1);
  }

  // The same, inside an explicit tag.
  std::optional<Bytes> take_wrapped_bits(Tag tag) {
    DerReader wrapped = inside(tag, rest_);
    const std::optional<Bytes> bits = wrapped.take_bits(Tag::bit_string);
    if (!bits || !wrapped.empty()) return std::nullopt;
    take(tag);
    return bits;
  }

 private:
  Bytes rest_;
};

// The size of the SEQUENCE that begins `der`, if a whole one does.
inline std::optional<std::size_t> sequence_size(Bytes der) {
  DerReader reader(der);
  if (!reader.take(Tag::sequence)) return std::nullopt;
  return der.size() - reader.rest().size();
}

// libcrypto's long name for it, or else its dotted number.
inline std::string name_of(const ASN1_OBJECT& object) {
  std::array<char, 80> name{};
  OBJ_obj2txt(name.data(), name.size(), &object, 0);
  return name.data();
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

inline SecretBytes object_der(int nid) { return encode<i2d_ASN1_OBJECT>(OBJ_nid2obj(nid)); }

}  // namespace residua::keyfile
