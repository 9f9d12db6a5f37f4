// Seeded properties of the padding code, with no RSA operation around it.
#include <openssl/x509.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "keyfile/der.hpp"
#include "rsa/fixture.hpp"
#include "rsa/openssl_peer.hpp"
#include "rsa/padding/encryption.hpp"
#include "rsa/padding/mgf1.hpp"
#include "rsa/padding/random.hpp"
#include "rsa/padding/signature.hpp"

namespace residua::test {
namespace {

constexpr int kRounds = 1000;

class Padding : public testing::Test {
 protected:
  Hash any_hash() { return kHashes[random.below(kHashes.size())]; }

  // The ends of the range are as likely as all the rest.
  std::size_t up_to(std::size_t max) {
    const std::size_t choice = random.below(4);
    return choice < 2 ? choice * max : random.below(max + 1);
  }

  unsigned any_bits() {
    return rsa::kMinKeyBits + static_cast<unsigned>(up_to(rsa::kMaxKeyBits - rsa::kMinKeyBits));
  }

  // Mostly the bytes that have a meaning in some padding.
  ByteString tricky_bytes(std::size_t size) {
    ByteString bytes = random.bytes(size);
    for (std::uint8_t& byte : bytes) byte = byte < 192 ? byte % 3 : byte;
    return bytes;
  }

  ByteString with_a_bit_flipped(ByteString bytes) {
    bytes[up_to(bytes.size() - 1)] ^= static_cast<std::uint8_t>(1U << random.below(8));
    return bytes;
  }

  Random random;
};

TEST_F(Padding, DigestInfoIsWhatLibcryptoEncodes) {
  for (const Hash hash : kHashes) {
    const ByteString digest = random.bytes(digest_size(hash));
    const Owned<X509_SIG, X509_SIG_free> info(X509_SIG_new());
    X509_ALGOR* algorithm = nullptr;
    ASN1_OCTET_STRING* value = nullptr;
    X509_SIG_getm(info.get(), &algorithm, &value);
    X509_ALGOR_set0(algorithm, OBJ_nid2obj(EVP_MD_get_type(evp_hash(hash))), V_ASN1_NULL, nullptr);
    ASN1_OCTET_STRING_set(value, digest.data(), static_cast<int>(digest.size()));
    const keyfile::SecretBytes expected = keyfile::encode<i2d_X509_SIG>(info.get());

    ByteString block(128);
    rsa::pad_pkcs1_signature(hash, digest, block);
    EXPECT_EQ(copy_of(Bytes(block).last(expected.size())), copy_of(expected)) << hash_name(hash);
  }
}

TEST_F(Padding, EveryBitOfAPkcs1SignatureMatters) {
  const ByteString digest = random.bytes(32);
  ByteString block(129);
  rsa::pad_pkcs1_signature(Hash::sha256, digest, block);
  EXPECT_TRUE(rsa::is_pkcs1_signature(Hash::sha256, digest, block));
  EXPECT_FALSE(rsa::is_pkcs1_signature(Hash::sm3, digest, block));
  for (unsigned bit = 0; bit < 8 * block.size(); ++bit) {
    const ByteString changed = to_bytes(from_bytes(block) ^ (mpz_class(1) << bit), block.size());
    EXPECT_FALSE(rsa::is_pkcs1_signature(Hash::sha256, digest, changed)) << bit;
  }
}

TEST_F(Padding, PssAcceptsItsOwnBlocksAndNothingNear) {
  for (int round = 0; round < kRounds; ++round) {
    const rsa::PssShape shape{any_hash(), any_hash(), any_bits()};
    const ByteString digest = random.bytes(digest_size(shape.hash));
    const ByteString salt = tricky_bytes(up_to(shape.max_salt_length()));
    ByteString block = random.bytes((shape.modulus_bits + 7) / 8);
    rsa::pad_pss(shape, digest, salt, block);
    const auto accepts = [&](const ByteString& claimed, rsa::SaltRange range,
                             ByteString candidate) {
      return rsa::is_pss_signature(shape, claimed, range, candidate);
    };
    const rsa::SaltRange any{0, shape.max_salt_length()};
    const mpz_class top_bit = mpz_class(1) << (shape.modulus_bits - 1);
    ASSERT_LT(from_bytes(block), top_bit) << round;
    ASSERT_TRUE(accepts(digest, {salt.size(), salt.size()}, block)) << round;
    ASSERT_FALSE(accepts(digest, {salt.size() + 1, SIZE_MAX}, block)) << round;
    ASSERT_FALSE(accepts(with_a_bit_flipped(digest), any, block)) << round;
    ASSERT_FALSE(accepts(digest, any, with_a_bit_flipped(block))) << round;
    ASSERT_FALSE(accepts(digest, any, to_bytes(from_bytes(block) + top_bit))) << round;
  }
}

TEST_F(Padding, OaepAcceptsItsOwnBlocksAndNothingNear) {
  for (int round = 0; round < kRounds; ++round) {
    const rsa::Oaep oaep(any_hash(), any_hash(), random.bytes(up_to(70)));
    ByteString block = random.bytes(std::max<std::size_t>(any_bits() / 8, oaep.overhead()));
    const ByteString message = tricky_bytes(up_to(block.size() - oaep.overhead()));
    oaep.pad(message, random.bytes(oaep.seed_size()), block);
    ByteString changed = with_a_bit_flipped(block);
    ASSERT_FALSE(oaep.unpad(changed).has_value()) << round;
    const std::optional<Bytes> result = oaep.unpad(block);
    ASSERT_TRUE(result && copy_of(*result) == message) << round;
  }
}

// Blocks that are masked correctly, so that only their structure can be wrong.
TEST_F(Padding, OaepFollowsThePlainRulesOnAnyStructure) {
  const rsa::Oaep oaep(Hash::sha1, Hash::sha1, {});
  const ByteString label_digest = openssl_digest(Hash::sha1, {});
  int valid_blocks = 0;
  for (int round = 0; round < kRounds; ++round) {
    ByteString block = tricky_bytes(128);
    const auto seed = std::span(block).subspan(1, 20);
    const auto data = std::span(block).subspan(21);
    const auto tail = data.subspan(20);
    const bool right_label = round % 4 != 0;
    std::ranges::copy(right_label ? label_digest : with_a_bit_flipped(label_digest), data.begin());
    std::ranges::fill(tail.first(up_to(tail.size())), 0);

    const auto separator = std::ranges::find_if(tail, [](auto byte) { return byte != 0; });
    std::optional<ByteString> expected;
    if (block[0] == 0 && right_label && separator != tail.end() && *separator == 1) {
      expected.emplace(separator + 1, tail.end());
      ++valid_blocks;
    }
    rsa::xor_mgf1<hash::digest>(Hash::sha1, seed, data);
    rsa::xor_mgf1<hash::digest>(Hash::sha1, data, seed);
    const std::optional<Bytes> result = oaep.unpad(block);
    ASSERT_EQ(result ? std::optional(copy_of(*result)) : std::nullopt, expected) << round;
  }
  EXPECT_GT(valid_blocks, 20);
}

// The substitute depends on the key and the ciphertext, and not on what was wrong with the block.
TEST_F(Padding, Pkcs1YieldsTheMessageOrElseOneSubstitute) {
  const rsa::RejectionKey key{1, 2, 3};
  for (int round = 0; round < kRounds; ++round) {
    const std::size_t size = any_bits() / 8;
    const ByteString ciphertext = random.bytes(size);
    const auto unpad = [&](ByteString block) {
      return copy_of(rsa::unpad_pkcs1_encryption(key, ciphertext, block));
    };
    const ByteString message = tricky_bytes(up_to(size - rsa::kPkcs1Overhead));
    ByteString block(size);
    rsa::pad_pkcs1_encryption(message, ByteString(size - message.size() - 3, 0xa5), block);
    ASSERT_EQ(unpad(block), message) << round;

    const ByteString substitute = unpad(ByteString(size));
    ASSERT_LE(substitute.size(), size - rsa::kPkcs1Overhead);
    const auto with_byte = [&](std::size_t index, std::uint8_t value) {
      ByteString changed = block;
      changed[index] = value;
      return changed;
    };
    ASSERT_EQ(unpad(with_byte(0, 1)), substitute) << round;
    ASSERT_EQ(unpad(with_byte(1, 1)), substitute) << round;
    ASSERT_EQ(unpad(with_byte(2 + up_to(7), 0)), substitute) << round;
    std::replace(block.begin() + 2, block.end(), 0, 1);
    ASSERT_EQ(unpad(block), substitute) << round;
  }
}

TEST(PaddingRandomness, FillersHaveEveryByteButZero) {
  ByteString filler(100'000);
  rsa::draw_nonzero_random(filler);
  const std::set values(filler.begin(), filler.end());
  EXPECT_EQ(values.size(), 255U);
  EXPECT_FALSE(values.contains(0));
}

TEST(PaddingRandomness, AForkedChildDrawsOtherBytes) {
  std::array<std::uint8_t, 16> ours{};
  std::array<std::uint8_t, 16> theirs{};
  rsa::draw_random(ours);
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  rsa::draw_random(ours);
  if (child == 0) _exit(write(ends[1], ours.data(), ours.size()) < 0 ? 1 : 0);
  close(ends[1]);
  EXPECT_EQ(read(ends[0], theirs.data(), theirs.size()), 16);
  close(ends[0]);
  waitpid(child, nullptr, 0);
  EXPECT_NE(ours, theirs);
}

}  // namespace
}  // namespace residua::test
