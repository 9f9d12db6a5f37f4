// Signing, with OpenSSL as the verifier.
#include <openssl/hmac.h>

#include <set>
#include <thread>

#include "ec/fixture.hpp"
#include "ec/library.hpp"

namespace residua::test {
namespace {

ByteString hmac(Hash hash, Bytes key, std::initializer_list<Bytes> parts) {
  const ByteString message = joined(parts);
  ByteString tag(digest_size(hash));
  HMAC(evp_hash(hash), key.data(), static_cast<int>(key.size()), message.data(), message.size(),
       tag.data(), nullptr);
  return tag;
}

struct Rfc6979 {
  ByteString signature;
  int rejected_candidates = 0;
};

// Section 3.2. The orders fill whole bytes, so bits2int() only drops bytes.
Rfc6979 rfc6979(const ec::PrivateKey& key, Hash hash, Bytes digest) {
  const Curve curve = key.curve();
  const mpz_class n = openssl::domain(curve).n;
  const std::size_t size = ec::curve_size(curve);
  const auto leading = [&](Bytes bits) {
    return from_bytes(bits.first(std::min(size, bits.size())));
  };
  const mpz_class e = leading(digest) % n;
  ByteString k(digest.size(), 0);
  ByteString v(digest.size(), 1);
  const auto reseed = [&](std::uint8_t separator, Bytes material) {
    k = hmac(hash, k, {v, ByteString{separator}, material});
    v = hmac(hash, k, {v});
  };
  reseed(0, joined({key.secret(), to_bytes(e, size)}));
  reseed(1, joined({key.secret(), to_bytes(e, size)}));
  for (int rejected = 0;; ++rejected, reseed(0, {})) {
    ByteString bits;
    while (bits.size() < size) bits = joined({bits, v = hmac(hash, k, {v})});
    const mpz_class nonce = leading(bits);
    if (nonce >= n) continue;
    const mpz_class r = x_of(openssl::combination(curve, nonce)) % n;
    mpz_class s = quotient(e + r * from_bytes(key.secret()), nonce, n);
    if (curve == Curve::secp256k1 && s > n / 2) s = n - s;
    return {der_sequence({r, s}), rejected};
  }
}

class Signing : public CurveTest {
 protected:
  Batch messages(std::size_t count) { return random.batch(count, 100); }

  testing::AssertionResult refuses(Curve curve, const ec::SignatureOptions& options) {
    const ec::PrivateKey key = random_key(curve);
    const ErrorCode invalid = ErrorCode::invalid_argument;
    EXPECT_TRUE(refused([&] { verify(key.public_key(), {}, {}, options); }, invalid, ""));
    EXPECT_TRUE(refused([&] { verify(curve, {}, {}, {}, options); }, invalid, ""));
    return refused([&] { sign(key, {}, options); }, invalid, "");
  }
};

// Deterministic signatures, which OpenSSL has checked in the largest batch, are the same in any.
TEST_P(Signing, BatchesOfEverySize) {
  const ec::SignatureOptions options = with_rfc6979();
  for (const Curve curve : kSigningCurves) {
    const std::vector<ec::PrivateKey> keys = random_keys(curve, kBatchSizes.back());
    const Batch largest = messages(keys.size());
    const Batch expected = sign_and_check(keys, largest, options);
    for (const std::size_t size : kBatchSizes) {
      SCOPED_TRACE(std::string(ec::curve_name(curve)) + ", " + std::to_string(size));
      const Batch batch = first_of(largest, size);
      EXPECT_EQ(sign(std::span(keys.data(), size), batch, options).all_ok(),
                first_of(expected, size));
      EXPECT_EQ(verify(keys[0].public_key(), batch, sign(keys[0], batch).all_ok()),
                all(batch, Status::ok));
    }
  }
}

TEST_P(Signing, CurvesAndKeysMixInABatch) {
  std::vector<ec::PrivateKey> pool;
  for (const Curve curve : kSigningCurves) {
    for (const ec::PrivateKey& key : random_keys(curve, 3)) pool.push_back(key);
  }
  std::vector<ec::PrivateKey> keys;
  while (keys.size() < 150) keys.push_back(pool[random.below(pool.size())]);
  Batch batch = messages(keys.size());
  sign_and_check(keys, batch, with_raw_format(with_rfc6979()));
  const Batch signatures = sign_and_check(keys, batch);

  Statuses expected = all(batch, Status::ok);
  for (std::size_t i = 0; i < batch.size(); i += 7) {
    batch[i].push_back(0);
    expected[i] = Status::bad_signature;
  }
  EXPECT_EQ(verify(public_keys(keys), batch, signatures), expected);
}

TEST_P(Signing, MessagesOfManyLengthsMixInABatch) {
  Batch batch{random.bytes(1000), random.bytes(4096), random.bytes(16'384)};
  for (std::size_t length = 0; length <= 300; ++length) {
    batch.push_back(random.bytes(length));
    std::swap(batch.back(), batch[random.below(batch.size())]);
  }
  for (const Curve curve : kSigningCurves) sign_and_check(random_key(curve), batch);
  sign_and_check(random_keys(Curve::ed25519, batch.size()), batch);
}

TEST_P(Signing, LongMessagesMixWithShortOnes) {
  if (GetParam().options.device == "gpu") allow_recomputation();  // It leaves them to the CPU.
  Batch batch = messages(20);
  for (const std::size_t length : {16'385, 65'535, 65'536, 100'001, 1 << 20}) {
    batch.push_back(random.bytes(length));
    std::swap(batch.back(), batch[random.below(batch.size())]);
  }
  for (const Curve curve : kSigningCurves) {
    const ec::PrivateKey key = random_key(curve);
    const Batch signatures = sign_and_check(key, batch);
    Batch longer = batch;
    for (ByteString& message : longer) message.push_back(0);
    EXPECT_EQ(verify(key.public_key(), longer, signatures), all(batch, Status::bad_signature));
  }
  EXPECT_EQ(engine().counters().faults, 0U);
  EXPECT_EQ(engine().counters().gpu_errors, 0U);
}

TEST_P(Signing, KeysAtTheEdgesOfTheirRange) {
  for (const Curve curve : kWeierstrassCurves) {
    sign_and_check(edge_keys(curve), messages(edge_keys(curve).size()));
  }
}

TEST_P(Signing, EcdsaTakesEveryHashAndItsDigests) {
  for (const Curve curve : kEcdsaCurves) {
    const ec::PrivateKey key = random_key(curve);
    for (const Hash hash : kHashes) {
      SCOPED_TRACE(hash_name(hash));
      const Batch batch = messages(9);
      Batch digests;
      for (const ByteString& message : batch) digests.push_back(openssl_digest(hash, message));
      const Batch signatures = sign_and_check(key, batch, with_hash(hash));
      EXPECT_EQ(verify(key.public_key(), digests, signatures, with_digests(hash)),
                all(batch, Status::ok));
      sign_and_check(key, {digests[0]}, with_digests(hash));
    }
  }
}

TEST_P(Signing, ADigestMayBeZeroOrPastTheOrder) {
  for (const Curve curve : kWeierstrassCurves) {
    const mpz_class n = openssl::domain(curve).n;
    const std::size_t size = ec::curve_size(curve);
    const Batch digests{to_bytes(0, size), to_bytes(1, size), to_bytes(n - 1),
                        to_bytes(n),       to_bytes(n + 1),   ByteString(size, 0xff)};
    const ec::PrivateKey key = random_key(curve);
    sign_and_check(key, digests, with_digests());
    const Batch signatures = sign_and_check(key, digests, with_rfc6979(with_digests()));
    if (curve == Curve::sm2) continue;
    for (std::size_t i = 0; i < digests.size(); ++i) {
      EXPECT_EQ(signatures[i], rfc6979(key, ec::signature_hash(curve, {}), digests[i]).signature);
    }
  }
}

TEST_P(Signing, ADigestOfTheWrongLengthFailsAlone) {
  for (const Curve curve : kWeierstrassCurves) {
    const ec::PrivateKey key = random_key(curve);
    Batch digests(12, random.bytes(ec::curve_size(curve)));
    const Batch signatures = sign(key, digests, with_digests()).all_ok();
    digests[0].clear();
    digests[5].pop_back();
    digests[11].push_back(0);
    Statuses expected = all(digests, Status::ok);
    expected[0] = expected[5] = expected[11] = Status::wrong_digest_length;
    EXPECT_EQ(verify(key.public_key(), digests, signatures, with_digests()), expected);
    const Outcome outcome = sign(key, digests, with_digests());
    EXPECT_EQ(outcome.statuses, expected);
    EXPECT_EQ(outcome.items[5], ByteString());
    EXPECT_TRUE(openssl::verify(curve, key.public_key().bytes(), digests[6], outcome.items[6],
                                with_digests()));
  }
}

TEST_P(Signing, HedgedNoncesNeverRepeat) {
  for (const Curve curve : kWeierstrassCurves) {
    const ec::PrivateKey key = random_key(curve);
    std::set<ByteString> seen;
    std::size_t count = 0;
    for (const std::size_t size : {1, 1, 200, 200}) {
      for (const ByteString& signature : sign(key, Batch(size), with_raw_format()).all_ok()) {
        seen.insert(copy_of(Bytes(signature).first(ec::curve_size(curve))));
      }
      count += size;
    }
    EXPECT_EQ(seen.size(), count) << ec::curve_name(curve);
  }
}

TEST_P(Signing, DeterministicSignaturesDependOnTheKeyAndMessageAlone) {
  for (const Curve curve : kSigningCurves) {
    const ec::SignatureOptions options =
        with_raw_format(curve == Curve::ed25519 ? ec::SignatureOptions() : with_rfc6979());
    const std::vector<ec::PrivateKey> keys = random_keys(curve, 20);
    const Batch batch(keys.size(), random.bytes(30));
    const Batch signatures = sign_and_check(keys, batch, options);
    EXPECT_EQ(std::set(signatures.begin(), signatures.end()).size(), keys.size());
    EXPECT_EQ(sign(keys[3], batch, options).all_ok(), Batch(batch.size(), signatures[3]));
    EXPECT_EQ(sign(keys[5], {batch[5]}, options).all_ok(), Batch{signatures[5]});
  }
}

TEST_P(Signing, Rfc6979WithEveryHash) {
  for (const Curve curve : kEcdsaCurves) {
    const std::vector<ec::PrivateKey> keys = random_keys(curve, 9);
    for (const Hash hash : kHashes) {
      const Batch batch = messages(keys.size());
      Batch expected;
      for (std::size_t i = 0; i < keys.size(); ++i) {
        expected.push_back(rfc6979(keys[i], hash, openssl_digest(hash, batch[i])).signature);
      }
      EXPECT_EQ(sign(keys, batch, with_rfc6979(with_hash(hash))).all_ok(), expected)
          << ec::curve_name(curve) << ", " << hash_name(hash);
    }
  }
}

// One message in 2^32 does this. The key is that of the RFC's examples.
TEST_P(Signing, Rfc6979GoesOnAfterACandidatePastTheOrder) {
  allow_recomputation();  // a GPU leaves the second candidate to the CPU
  const ec::PrivateKey key =
      key_of(Curve::p256,
             mpz_class("c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721", 16));
  Batch batch = messages(40);
  batch[13] = copy_of(as_bytes("wv[vnX"));
  Batch expected;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const Rfc6979 reference = rfc6979(key, Hash::sha256, openssl_digest(Hash::sha256, batch[i]));
    EXPECT_EQ(reference.rejected_candidates, i == 13 ? 1 : 0);
    expected.push_back(reference.signature);
  }
  EXPECT_EQ(sign(key, batch, with_rfc6979()).all_ok(), expected);
  EXPECT_EQ(sign(key, {batch[13]}, with_rfc6979()).all_ok(), Batch{expected[13]});
}

TEST_P(Signing, Secp256k1SignsWithLowS) {
  const ec::PrivateKey key = random_key(Curve::secp256k1);
  const mpz_class half = openssl::domain(Curve::secp256k1).n / 2;
  for (const ByteString& signature : sign(key, messages(300), with_raw_format()).all_ok()) {
    EXPECT_LE(from_bytes(Bytes(signature).last(32)), half);
  }
}

// One signature in 256 has a number that DER writes a byte shorter.
TEST_P(Signing, DerAndRawHoldTheSameNumbers) {
  for (const Curve curve : kWeierstrassCurves) {
    const ec::PrivateKey key = random_key(curve);
    const std::size_t size = ec::curve_size(curve);
    const Batch batch = messages(1000);
    const Batch der = sign(key, batch, with_rfc6979()).all_ok();
    const Batch raw = sign(key, batch, with_raw_format(with_rfc6979())).all_ok();
    int short_numbers = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      ASSERT_EQ(raw[i].size(), 2 * size);
      EXPECT_EQ(der[i], der_of_raw(raw[i]));
      short_numbers += static_cast<int>(raw[i][0] == 0 || raw[i][size] == 0);
    }
    EXPECT_GT(short_numbers, 0);
  }
}

TEST_P(Signing, Sm2SignsUnderAnIdentity) {
  const std::vector<ec::PrivateKey> keys = random_keys(Curve::sm2, 9);
  const Batch batch = messages(keys.size());
  // With 53 and 54 bytes, SM3's padding just fits a block and just does not. 8190 is OpenSSL's
  // limit.
  for (const std::size_t length : {0, 1, 15, 16, 17, 53, 54, 62, 255, 256, 1001, 8190}) {
    SCOPED_TRACE(length);
    const ByteString bytes = random.bytes(length);
    const ec::SignatureOptions options = with_identity({bytes.begin(), bytes.end()});
    const Batch signatures = sign_and_check(keys, batch, options);
    EXPECT_EQ(verify(public_keys(keys), batch, signatures), all(batch, Status::bad_signature));
    expect_verdicts(Curve::sm2,
                    {{"OpenSSL's", keys[0].public_key().compressed(), batch[0],
                      openssl::sign(keys[0], batch[0], options), Status::ok}},
                    options);
  }
}

TEST_P(Signing, Sm2DigestsBeginWithTheIdentityHash) {
  const ec::PrivateKey key = random_key(Curve::sm2);
  const openssl::Domain domain = openssl::domain(Curve::sm2);
  const ByteString generator = openssl::combination(Curve::sm2, 1);
  const std::string identity(ec::kMaxSm2IdentityBytes, 'i');
  const ByteString z = openssl_digest(
      Hash::sm3, joined({to_bytes(8 * identity.size(), 2), as_bytes(identity),
                         raw_signature(Curve::sm2, domain.a, domain.b), Bytes(generator).subspan(1),
                         key.public_key().bytes().subspan(1)}));
  EXPECT_EQ(copy_of(ec::sm2_identity_hash(key.public_key(), with_identity(identity))), z);

  const Batch batch = messages(1);
  const Batch signatures =
      sign_and_check(key, {openssl_digest(Hash::sm3, joined({z, batch[0]}))}, with_digests());
  EXPECT_EQ(verify(key.public_key(), batch, signatures, with_identity(identity)),
            Statuses{Status::ok});
}

TEST_P(Signing, UnsuitableOptionsAreRefused) {
  EXPECT_TRUE(refuses(Curve::x25519, {}));
  EXPECT_TRUE(refuses(Curve::x448, {}));
  EXPECT_TRUE(refuses(Curve::ed25519, with_hash(Hash::sha256)));
  EXPECT_TRUE(refuses(Curve::ed25519, with_digests()));
  EXPECT_TRUE(refuses(Curve::sm2, with_hash(Hash::sha256)));
  EXPECT_TRUE(refuses(Curve::sm2, with_identity(std::string(ec::kMaxSm2IdentityBytes + 1, 'i'))));
  EXPECT_TRUE(refuses(Curve::p256, with_identity("alice")));
  sign_and_check(random_key(Curve::ed25519), messages(1), with_hash(Hash::sha512));
  sign_and_check(random_key(Curve::sm2), messages(1), with_hash(Hash::sm3));

  const ErrorCode invalid = ErrorCode::invalid_argument;
  const std::vector mixed{random_key(Curve::p256), random_key(Curve::ed25519)};
  EXPECT_TRUE(refused([&] { sign(mixed, Batch(2), with_hash(Hash::sha256)); }, invalid, ""));
  EXPECT_TRUE(refused([&] { static_cast<void>(ec::sm2_identity_hash(mixed[0].public_key())); },
                      invalid, ""));
}

TEST_P(Signing, CountsMustAgree) {
  const ErrorCode invalid = ErrorCode::invalid_argument;
  const std::vector<ec::PrivateKey> keys = random_keys(Curve::p256, 2);
  const Batch two(2);
  const Batch three(3);
  EXPECT_TRUE(refused([&] { sign(keys, three); }, invalid, ""));
  EXPECT_TRUE(refused([&] { verify(public_keys(keys), three, three); }, invalid, ""));
  EXPECT_TRUE(refused([&] { verify(keys[0].public_key(), two, three); }, invalid, ""));
  EXPECT_TRUE(refused([&] { verify(Curve::p256, two, three, three); }, invalid, ""));
  EXPECT_TRUE(refused([&] { verify(Curve::p256, three, three, two); }, invalid, ""));
}

TEST_P(Signing, ThreadsShareAKey) {
  for (const Curve curve : kSigningCurves) {
    const ec::PrivateKey key = random_key(curve);
    const std::array batches{messages(1), messages(1), messages(1), messages(20)};
    const auto work = [&](const Batch& batch) {
      Results signatures;
      Statuses verdicts;
      for (int round = 0; round < 5; ++round) {
        ec::sign(engine(), key, batch, signatures);
        ec::verify(engine(), key.public_key(), batch, signatures, verdicts);
        EXPECT_EQ(verdicts, all(batch, Status::ok));
      }
    };
    std::vector<std::jthread> threads;
    threads.reserve(batches.size());
    for (const Batch& batch : batches) threads.emplace_back(work, std::cref(batch));
  }
}

RESIDUA_ON_CURVE_BACKENDS(Signing);

TEST(LibraryKey, ThreadsSignWithOne) {
  Random random;
  for (const Curve curve : {Curve::p256, Curve::ed25519}) {
    const ec::PrivateKey key = random_key(curve, random);
    const ec::LibraryKey library(key);
    const bool ecdsa = curve == Curve::p256;
    const auto work = [&](const ByteString& input) {
      ByteString signature(64);
      for (int round = 0; round < 200; ++round) {
        ASSERT_EQ(library.sign(input, signature), Status::ok);
        ASSERT_TRUE(openssl::verify(curve, key.public_key().bytes(), input,
                                    ecdsa ? der_of_raw(signature) : signature,
                                    ecdsa ? with_digests() : ec::SignatureOptions()));
      }
    };
    const std::jthread first(work, random.bytes(32));
    const std::jthread second(work, random.bytes(ecdsa ? 48 : 0));
  }
}

}  // namespace
}  // namespace residua::test
