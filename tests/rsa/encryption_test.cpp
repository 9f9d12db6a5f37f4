// encrypt() and decrypt() with every option, on every back end.
#include <set>

#include "rsa/fixture.hpp"
#include "rsa/openssl_peer.hpp"
#include "support/key_files.hpp"

namespace residua::test {
namespace {

using rsa::EncryptionPadding;

const rsa::EncryptionOptions kPkcs1 = encrypting(EncryptionPadding::pkcs1);

class Encryption : public RsaTest {
 protected:
  void check_both_ways(const rsa::EncryptionOptions& options, std::size_t longest) {
    Batch messages = random.batch(batch_size(10), longest);
    messages.back().clear();
    const Batch ours = encrypt(key.public_key, messages, options).all_ok();
    Batch theirs;
    for (std::size_t i = 0; i < messages.size(); ++i) {
      EXPECT_EQ(peer.decrypt(ours[i], options), messages[i]);
      theirs.push_back(peer.encrypt(messages[i], options));
    }
    EXPECT_EQ(decrypt(key.private_key, theirs, options).all_ok(), messages);

    const Outcome outcome = encrypt(key.public_key, {ByteString(longest + 1), {}}, options);
    EXPECT_EQ(outcome.statuses, (Statuses{Status::message_too_long, Status::ok}));
    EXPECT_TRUE(outcome.items[0].empty());
  }

  // 130 bytes, the least that OAEP with SHA-512 needs.
  const RsaKey& key = rsa_key(1033);
  const std::size_t size = key.public_key.size();
  const OpensslPeer peer{key.der};
};

TEST_P(Encryption, OaepWorksBothWaysWithOpenssl) {
  for (const Hash hash : kHashes) {
    check_both_ways(encrypting(EncryptionPadding::oaep, hash), size - 2 * digest_size(hash) - 2);
  }
  check_both_ways({EncryptionPadding::oaep, Hash::sha256, Hash::sha1, random.bytes(200)},
                  size - 66);
}

TEST_P(Encryption, Pkcs1WorksBothWaysWithOpenssl) { check_both_ways(kPkcs1, size - 11); }

TEST_P(Encryption, EveryCiphertextIsFresh) {
  const Batch same(batch_size(600), ByteString{1});
  for (const auto& options : {rsa::EncryptionOptions{}, kPkcs1}) {
    const Batch ciphertexts = encrypt(key.public_key, same, options).all_ok();
    EXPECT_EQ(std::set(ciphertexts.begin(), ciphertexts.end()).size(), same.size());
  }
}

TEST_P(Encryption, BadOaepItemsFailAlone) {
  const ByteString message{0, 0, 1, 0};
  const ByteString good = peer.encrypt(message);
  rsa::EncryptionOptions labelled;
  labelled.label = {1};
  const Outcome outcome = decrypt(
      key.private_key, {good, to_bytes(from_bytes(good) ^ 1, size), peer.encrypt(message, labelled),
                        ByteString(size - 1), to_bytes(key.numbers.n), ByteString(size), good});
  const Status failed = Status::decryption_failed;
  EXPECT_EQ(outcome.statuses, (Statuses{Status::ok, failed, failed, Status::wrong_length,
                                        Status::out_of_range, failed, Status::ok}));
  EXPECT_EQ(outcome.items, (Batch{message, {}, {}, {}, {}, {}, message}));
}

TEST_P(Encryption, BadPkcs1PaddingYieldsAStableSubstitute) {
  const Batch ciphertexts{to_bytes(2, size), to_bytes(3, size), to_bytes(2, size)};
  const Batch messages = decrypt(key.private_key, ciphertexts, kPkcs1).all_ok();
  EXPECT_EQ(messages[0], messages[2]);
  EXPECT_NE(messages[0], messages[1]);
  EXPECT_NE(decrypt(rsa_key(1033, 1).private_key, {ciphertexts[0]}, kPkcs1).all_ok()[0],
            messages[0]);
}

TEST_P(Encryption, APkcs1CiphertextMayLackAFewLeadingZeros) {
  const Outcome outcome = decrypt(
      key.private_key,
      {to_bytes(2, size), to_bytes(2, size - 8), to_bytes(2, size - 9), {}, to_bytes(2, size + 1)},
      kPkcs1);
  EXPECT_EQ(outcome.statuses, (Statuses{Status::ok, Status::ok, Status::wrong_length,
                                        Status::wrong_length, Status::wrong_length}));
  EXPECT_EQ(outcome.items[0], outcome.items[1]);
}

TEST_P(Encryption, UnsuitableOptionsAreRefusedEvenForAnEmptyBatch) {
  const auto expect_refused = [&](const rsa::PrivateKey& owner,
                                  const rsa::EncryptionOptions& options, const char* phrase) {
    const ErrorCode code = ErrorCode::invalid_argument;
    EXPECT_TRUE(refused([&] { encrypt(owner.public_key(), {}, options); }, code, phrase));
    EXPECT_TRUE(refused([&] { decrypt(owner, {}, options); }, code, phrase));
  };
  expect_refused(rsa_key(1025).private_key, encrypting(EncryptionPadding::oaep, Hash::sha512),
                 "too short");
  expect_refused(key.private_key, {EncryptionPadding::pkcs1, Hash::sha256, {}, {1}}, "needs oaep");
  expect_refused(rsa::PrivateKey::parse(pss_key_der(key, std::nullopt)), {}, "signatures only");
}

RESIDUA_ON_EVERY_BACKEND(Encryption);

}  // namespace
}  // namespace residua::test
