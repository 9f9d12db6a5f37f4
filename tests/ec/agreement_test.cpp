// ECDH, X25519 and X448.
#include "ec/fixture.hpp"

namespace residua::test {
namespace {

constexpr std::array kLadderCurves{Curve::x25519, Curve::x448};

mpz_class ladder_prime(Curve curve) {
  const mpz_class one = 1;
  if (curve == Curve::x25519) return (one << 255) - 19;
  return (one << 448) - (one << 224) - 1;
}

class Agreement : public CurveTest {
 protected:
  ByteString random_peer(Curve curve) { return copy_of(random_key(curve).public_key().bytes()); }

  static Batch openssl_secrets(Keys<ec::PrivateKey> keys, const Batch& peers) {
    Batch secrets;
    for (const ByteString& peer : peers)
      secrets.push_back(openssl::derive(keys[secrets.size()], peer));
    return secrets;
  }
};

TEST_P(Agreement, BatchesOfEverySize) {
  for (const Curve curve : kAgreementCurves) {
    const std::vector<ec::PrivateKey> keys = random_keys(curve, kBatchSizes.back());
    const ec::PrivateKey server = random_key(curve);
    const ByteString peer = copy_of(server.public_key().bytes());
    const Batch secrets = openssl_secrets(keys, Batch(keys.size(), peer));
    Batch points;
    for (const ec::PrivateKey& key : keys) points.push_back(copy_of(key.public_key().bytes()));
    for (const std::size_t size : kBatchSizes) {
      SCOPED_TRACE(std::string(ec::curve_name(curve)) + ", " + std::to_string(size));
      const Batch expected = first_of(secrets, size);
      EXPECT_EQ(derive(std::span(keys.data(), size), Batch(size, peer)).all_ok(), expected);
      EXPECT_EQ(derive(server, first_of(points, size)).all_ok(), expected);
    }
  }
}

TEST_P(Agreement, CurvesAndKeysMixInABatch) {
  std::vector<ec::PrivateKey> keys;
  Batch peers;
  while (keys.size() < 100) {
    keys.push_back(random_key(kAgreementCurves[random.below(kAgreementCurves.size())]));
    peers.push_back(random_peer(keys.back().curve()));
  }
  peers[17].pop_back();
  Statuses expected = all(peers, Status::ok);
  expected[17] = Status::bad_point;
  const Outcome outcome = derive(keys, peers);
  EXPECT_EQ(outcome.statuses, expected);
  EXPECT_EQ(outcome.items, openssl_secrets(keys, peers));
}

TEST_P(Agreement, PointsAreChecked) {
  for (const Curve curve : kEcdsaCurves) {
    Batch peers;
    Statuses expected;
    for (const PointEncoding& form : point_encodings(curve)) {
      peers.push_back(form.encoded);
      expected.push_back(form.valid ? Status::ok : Status::bad_point);
    }
    EXPECT_EQ(expect_secrets_as_openssl(random_key(curve), peers), expected);
  }
}

TEST_P(Agreement, KeysAtTheEdgesOfTheirRange) {
  for (const Curve curve : kEcdsaCurves) {
    const std::vector<ec::PrivateKey>& keys = edge_keys(curve);
    const Batch peers(keys.size(), random_peer(curve));
    EXPECT_EQ(derive(keys, peers).all_ok(), openssl_secrets(keys, peers)) << ec::curve_name(curve);
  }
}

// On P-256 and P-384 that x is 0, which is a secret like any other.
TEST_P(Agreement, TheSecretKeepsItsLeadingZeros) {
  for (const Curve curve : kEcdsaCurves) {
    const ec::PrivateKey key = random_key(curve);
    const ByteString shared = openssl::point_from(curve, 0);
    const mpz_class inverse = quotient(1, from_bytes(key.secret()), openssl::domain(curve).n);
    const Batch peers(9, openssl::combination(curve, 0, shared, inverse));
    EXPECT_EQ(derive(key, peers).all_ok(), Batch(9, to_bytes(x_of(shared), ec::curve_size(curve))));
    expect_secrets_as_openssl(key, {peers[0]});
  }
}

TEST_P(Agreement, LadderPeersOfSmallOrderAreRefused) {
  for (const Curve curve : kLadderCurves) {
    const mpz_class p = ladder_prime(curve);
    Batch peers;
    for (const mpz_class& u : std::vector<mpz_class>{0, 1, p - 1, p, p + 1}) {
      peers.push_back(little_endian(u, ec::curve_size(curve)));
    }
    EXPECT_EQ(expect_secrets_as_openssl(random_key(curve), peers), all(peers, Status::small_order));
  }
}

// Values from p on are reduced, X25519 ignores the top bit, and half of all values are on the
// twist.
TEST_P(Agreement, LadderPeersNeedNotBeCanonicalOrOnTheCurve) {
  for (const Curve curve : kLadderCurves) {
    const mpz_class p = ladder_prime(curve);
    const std::size_t size = ec::curve_size(curve);
    Batch peers{ByteString(size, 0xff)};
    for (int offset = 2; offset < 19; ++offset) {
      peers.push_back(little_endian(offset, size));
      peers.push_back(little_endian(p - offset, size));
      peers.push_back(little_endian(p + offset, size));
      peers.push_back(random.bytes(size));
    }
    EXPECT_EQ(expect_secrets_as_openssl(random_key(curve), peers), all(peers, Status::ok));
  }
}

TEST_P(Agreement, LadderPeersHaveOneLength) {
  for (const Curve curve : kLadderCurves) {
    const std::size_t size = ec::curve_size(curve);
    const Batch peers{{}, random.bytes(size - 1), random.bytes(size + 1), random.bytes(2 * size)};
    EXPECT_EQ(expect_secrets_as_openssl(random_key(curve), peers), all(peers, Status::bad_point));
  }
}

TEST_P(Agreement, LadderKeysAreClamped) {
  for (const Curve curve : kLadderCurves) {
    const std::size_t size = ec::curve_size(curve);
    Batch secrets{ByteString(size), ByteString(size, 0xff)};
    for (std::size_t bit = 0; bit < 8 * size; bit += bit < 8 || bit + 16 > 8 * size ? 1 : 7) {
      secrets.push_back(little_endian(mpz_class(1) << bit, size));
    }
    std::vector<ec::PrivateKey> keys;
    for (const ByteString& secret : secrets) {
      keys.push_back(ec::PrivateKey::from_bytes(curve, secret));
      EXPECT_EQ(copy_of(keys.back().secret()), secret);
      EXPECT_EQ(copy_of(keys.back().public_key().bytes()), openssl::public_key(curve, secret));
    }
    const Batch peers(keys.size(), random_peer(curve));
    EXPECT_EQ(derive(keys, peers).all_ok(), openssl_secrets(keys, peers));
  }
}

TEST_P(Agreement, UnsuitableCallsAreRefused) {
  const ErrorCode invalid = ErrorCode::invalid_argument;
  for (const Curve curve : {Curve::sm2, Curve::ed25519}) {
    EXPECT_FALSE(ec::can_derive(curve));
    EXPECT_TRUE(refused([&] { derive(random_key(curve), {}); }, invalid, ""));
    const std::vector keys{random_key(Curve::p256), random_key(curve)};
    EXPECT_TRUE(refused([&] { derive(keys, Batch(2)); }, invalid, ""));
  }
  EXPECT_TRUE(refused([&] { derive(random_keys(Curve::x25519, 2), Batch(3)); }, invalid, ""));
}

RESIDUA_ON_CURVE_BACKENDS(Agreement);

}  // namespace
}  // namespace residua::test
