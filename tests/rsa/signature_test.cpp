// sign() and verify() with every option, on every back end.
#include <set>

#include "rsa/fixture.hpp"
#include "rsa/openssl_peer.hpp"
#include "support/key_files.hpp"

namespace residua::test {
namespace {

using rsa::SignaturePadding;

rsa::SignatureOptions pss(Hash hash, std::optional<Hash> mgf1_hash,
                          std::optional<std::size_t> salt_length) {
  return {SignaturePadding::pss, hash, mgf1_hash, salt_length, false};
}

class Signatures : public RsaTest {
 protected:
  testing::AssertionResult is_refused(const rsa::PrivateKey& signer,
                                      const rsa::SignatureOptions& options, const char* phrase) {
    const ErrorCode code = ErrorCode::invalid_argument;
    const auto signing_result = refused([&] { sign(signer, {}, options); }, code, phrase);
    if (!signing_result) return signing_result;
    return refused([&] { verify(signer.public_key(), {}, {}, options); }, code, phrase);
  }

  const RsaKey& key = rsa_key(1024);
  const OpensslPeer peer{key.der};
};

TEST_P(Signatures, Pkcs1IsOpensslsWithEveryHash) {
  for (const Hash hash : kHashes) {
    if (hash == Hash::sm3) continue;  // OpenSSL 3.0 cannot; see the padding tests.
    auto options = signing(SignaturePadding::pkcs1, hash);
    const Batch messages = random.batch(batch_size(10), 300);
    Batch digests;
    Batch expected;
    for (const ByteString& message : messages) {
      digests.push_back(openssl_digest(hash, message));
      expected.push_back(peer.sign(message, options));
    }
    for (const bool prehashed : {false, true}) {
      options.prehashed = prehashed;
      const Batch& input = prehashed ? digests : messages;
      EXPECT_EQ(sign(key.private_key, input, options).all_ok(), expected) << hash_name(hash);
      EXPECT_EQ(verify(key.public_key, input, expected, options), all(input, Status::ok));
    }
  }
}

TEST_P(Signatures, PssWorksBothWaysWithOpenssl) {
  for (const auto& options :
       {pss(Hash::sha1, {}, {}), pss(Hash::sha224, Hash::sha512, 0), pss(Hash::sha256, {}, 94),
        pss(Hash::sha384, Hash::sha1, {}), pss(Hash::sha512, {}, 62)}) {
    const Batch messages = random.batch(batch_size(10), 300);
    const Batch ours = sign(key.private_key, messages, options).all_ok();
    Batch theirs;
    for (std::size_t i = 0; i < messages.size(); ++i) {
      EXPECT_TRUE(peer.verify(messages[i], ours[i], options));
      theirs.push_back(peer.sign(messages[i], options));
    }
    auto changed = options;
    for (const auto salt_length : {options.salt_length, std::optional<std::size_t>()}) {
      changed.salt_length = salt_length;
      EXPECT_EQ(verify(key.public_key, messages, theirs, changed), all(theirs, Status::ok));
    }
    changed.salt_length = 7;
    EXPECT_EQ(verify(key.public_key, messages, theirs, changed),
              all(theirs, Status::bad_signature));
  }
}

TEST_P(Signatures, EverySaltIsFresh) {
  const Batch same(batch_size(600), ByteString{1});
  const Batch signatures = sign(key.private_key, same, signing(SignaturePadding::pss)).all_ok();
  EXPECT_EQ(std::set(signatures.begin(), signatures.end()).size(), same.size());
}

TEST_P(Signatures, ALeadingZeroIsKeptAndRequired) {
  static const ByteString message = [&] {
    ByteString candidate;
    while (peer.sign(candidate).front() != 0) candidate.push_back('a');
    return candidate;
  }();
  const ByteString signature = peer.sign(message);
  EXPECT_EQ(sign(key.private_key, {message}).all_ok(), Batch{signature});
  EXPECT_EQ(verify(key.public_key, {message, message},
                   {signature, ByteString(signature.begin() + 1, signature.end())}),
            (Statuses{Status::ok, Status::wrong_length}));
}

TEST_P(Signatures, BadItemsFailAloneWhenSigning) {
  const ByteString good = to_bytes(12345, 128);
  const ByteString root = to_bytes(power(12345, key.numbers.d, key.numbers.n), 128);
  const Outcome raw =
      sign(key.private_key,
           {{}, good, to_bytes(key.numbers.n), ByteString(128, 0xff), good, ByteString(129)},
           signing(SignaturePadding::none));
  EXPECT_EQ(raw.statuses, (Statuses{Status::wrong_length, Status::ok, Status::out_of_range,
                                    Status::out_of_range, Status::ok, Status::wrong_length}));
  EXPECT_EQ(raw.items, (Batch{{}, root, {}, {}, root, {}}));

  rsa::SignatureOptions prehashed;
  prehashed.prehashed = true;
  const Batch digests{ByteString(31), openssl_digest(Hash::sha256, good), ByteString(33)};
  const Statuses expected{Status::wrong_digest_length, Status::ok, Status::wrong_digest_length};
  const Outcome padded = sign(key.private_key, digests, prehashed);
  EXPECT_EQ(padded.statuses, expected);
  EXPECT_EQ(padded.items, (Batch{{}, peer.sign(good), {}}));
  EXPECT_EQ(verify(key.public_key, digests, Batch(3, peer.sign(good)), prehashed), expected);
}

// The modulus has 1025 bits, so a signature plus the modulus still fits the block.
TEST_P(Signatures, BadItemsFailAloneWhenVerifying) {
  const RsaKey& odd = rsa_key(1025);
  const ByteString message{'h', 'i'};
  for (const SignaturePadding padding : {SignaturePadding::pkcs1, SignaturePadding::pss}) {
    const ByteString good = OpensslPeer(odd.der).sign(message, signing(padding));
    const mpz_class value = from_bytes(good);
    const Batch signatures{good, to_bytes(value ^ 1, 129), to_bytes(value + odd.numbers.n, 129),
                           {},   to_bytes(value, 130),     ByteString(129),
                           good};
    EXPECT_EQ(
        verify(odd.public_key, Batch(7, message), signatures, signing(padding)),
        (Statuses{Status::ok, Status::bad_signature, Status::out_of_range, Status::wrong_length,
                  Status::wrong_length, Status::bad_signature, Status::ok}));
  }
}

TEST_P(Signatures, PssKeysImplyTheirOptionsEvenAmongOtherKeys) {
  const ByteString restricted_der = pss_key_der(key, PssLimits{"sha384", "sha1", 40});
  const std::vector keys{rsa::PrivateKey::parse(restricted_der),
                         rsa::PrivateKey::parse(pss_key_der(key, std::nullopt)), key.private_key};
  const ByteString message{'h', 'i'};
  const Batch messages(3, message);
  const Batch signatures = sign(keys, messages).all_ok();
  EXPECT_TRUE(OpensslPeer(restricted_der)
                  .verify(message, signatures[0], pss(Hash::sha384, Hash::sha1, 40)));
  EXPECT_TRUE(peer.verify(message, signatures[1], signing(SignaturePadding::pss)));
  EXPECT_EQ(signatures[2], peer.sign(message));
  EXPECT_EQ(rsa::signature_hash(keys[0].public_key(), {}), Hash::sha384);

  Batch salted;
  for (const std::size_t length : {39U, 40U, 41U}) {
    salted.push_back(peer.sign(message, pss(Hash::sha384, Hash::sha1, length)));
  }
  EXPECT_EQ(verify(keys[0].public_key(), messages, salted),
            (Statuses{Status::bad_signature, Status::ok, Status::ok}));

  // RFC 9474 signs raw blocks with such keys.
  const Batch block{to_bytes(7, 128)};
  EXPECT_EQ(sign(keys[0], block, signing(SignaturePadding::none)).all_ok(),
            Batch{to_bytes(power(7, key.numbers.d, key.numbers.n), 128)});
}

TEST_P(Signatures, UnsuitableOptionsAreRefusedEvenForAnEmptyBatch) {
  EXPECT_TRUE(sign(key.private_key, {}).items.empty());
  EXPECT_TRUE(is_refused(key.private_key, pss(Hash::sha256, {}, 95), "longest salt length is 94"));
  EXPECT_TRUE(is_refused(key.private_key, pss(Hash::sha256, {}, SIZE_MAX), "does not fit"));
  EXPECT_TRUE(is_refused(key.private_key, {{}, {}, {}, 20, false}, "needs pss"));
  EXPECT_TRUE(is_refused(key.private_key, {{}, {}, Hash::sha1, {}, false}, "needs pss"));

  const auto restricted = rsa::PrivateKey::parse(pss_key_der(key, PssLimits{"sha384", "sha1", 40}));
  EXPECT_TRUE(is_refused(restricted, signing(SignaturePadding::pkcs1), "RSA-PSS key cannot"));
  EXPECT_TRUE(is_refused(restricted, pss(Hash::sha256, {}, {}), "only sha384 as its hash"));
  EXPECT_TRUE(is_refused(restricted, pss(Hash::sha384, Hash::sha384, {}), "only sha1 as its MGF1"));
  EXPECT_TRUE(is_refused(restricted, pss(Hash::sha384, {}, 39), "at least 40"));
}

TEST_P(Signatures, EveryKeyAndCountIsChecked) {
  const ErrorCode code = ErrorCode::invalid_argument;
  const std::vector keys{rsa_key(2048).private_key, key.private_key, rsa_key(2048).private_key};
  EXPECT_TRUE(refused([&] { sign(keys, Batch(3), pss(Hash::sha512, {}, {})); }, code, "1024-bit"));
  EXPECT_TRUE(refused([&] { sign(keys, Batch(2)); }, code, "2 items but 3 keys"));
  EXPECT_TRUE(refused([&] { verify(key.public_key, Batch(2), Batch(1)); }, code, "1 signatures"));
}

RESIDUA_ON_EVERY_BACKEND(Signatures);

}  // namespace
}  // namespace residua::test
