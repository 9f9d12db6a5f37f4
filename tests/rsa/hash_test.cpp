// The hash functions against libcrypto's EVP layer.
#include <openssl/hmac.h>

#include "hash/digest.hpp"
#include "rsa/fixture.hpp"
#include "rsa/openssl_peer.hpp"

namespace residua::test {
namespace {

TEST(Hashes, EveryWayOfHashingAgreesAtEveryLength) {
  Random random;
  for (const Hash hash : kHashes) {
    Hasher hasher(hash);
    for (std::size_t length = 0; length <= 260; ++length) {
      const ByteString message = random.bytes(length);
      const Bytes head = Bytes(message).first(random.below(length + 1));
      const Bytes tail = Bytes(message).subspan(head.size());
      const ByteString expected = openssl_digest(hash, message);
      hash::DigestBuffer buffer;
      ASSERT_EQ(copy_of(hash::digest(hash, {head, tail}, buffer)), expected) << hash_name(hash);
      ASSERT_EQ(copy_of(hash::secret_digest(hash, {message}, buffer)), expected);
      hasher.update(head);
      hasher.update(tail);
      ASSERT_EQ(hasher.finish(), expected);
    }
  }
}

TEST(Hashes, NamesLeadBackToTheirHashes) {
  for (const Hash hash : kHashes) EXPECT_EQ(hash_named(hash_name(hash)), hash);
  EXPECT_EQ(hash_name(Hash::sha384), "sha384");
  EXPECT_EQ(hash_named("md5"), std::nullopt);
}

TEST(Hashes, HmacIsLibcryptos) {
  Random random;
  const ByteString key = random.bytes(32);
  const hash::HmacSha256 hmac(Bytes(key).first<32>());
  for (const ByteString& message : random.batch(50, 300)) {
    hash::HmacSha256::Block ours{};
    hash::HmacSha256::Block theirs{};
    hmac.compute({message}, ours);
    HMAC(EVP_sha256(), key.data(), 32, message.data(), message.size(), theirs.data(), nullptr);
    EXPECT_EQ(ours, theirs);
  }
}

}  // namespace
}  // namespace residua::test
