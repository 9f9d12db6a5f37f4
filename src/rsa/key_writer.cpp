#include "rsa/key_writer.hpp"

#include "keyfile/writer.hpp"

namespace residua::rsa {
namespace {

using keyfile::element;
using keyfile::Tag;
using tables::Mask;
using tables::Natural;
using tables::Word;
using Der = keyfile::SecretBytes;

void append(Der& der, Bytes more) { der.insert(der.end(), more.begin(), more.end()); }

// In the fewest bytes that leave the sign bit clear.
Der integer(tables::NaturalView number) {
  Der bytes(1 + number.size_bytes());
  tables::to_big_endian(number, std::span(bytes).subspan(1));
  Mask leading = ~Mask{0};
  Word spare = 0;
  for (std::size_t i = 0; i + 1 < bytes.size(); ++i) {
    leading = leading & Mask::equal(bytes[i] | (bytes[i + 1] & 0x80U), 0);
    spare += leading.bits & 1U;
  }
  // The encoding's length shows this, whoever writes it.
  return element(Tag::integer, {Bytes(bytes).subspan(declassified(spare))});
}

}  // namespace

Der pkcs1_der(const PrivateKeyData& key) {
  const PublicNumbers& numbers = key.public_key.data().numbers;
  const PrimeNumbers& q = key.primes[0];
  const PrimeNumbers& p = key.primes[1];
  Der others;
  for (const PrimeNumbers& other : std::span(key.primes).subspan(2)) {
    append(others, element(Tag::sequence, {integer(other.prime), integer(other.exponent),
                                           integer(other.coefficient)}));
  }
  const Natural version{others.empty() ? 0U : 1U};
  if (!others.empty()) others = element(Tag::sequence, {others});
  return element(Tag::sequence,
                 {integer(version), integer(numbers.n), integer(numbers.e),
                  integer(key.private_exponent), integer(p.prime), integer(q.prime),
                  integer(p.exponent), integer(q.exponent), integer(p.coefficient), others});
}

}  // namespace residua::rsa
