// The Ed25519 signatures on which verifiers differ. The verdicts are OpenSSL's.
#include <algorithm>
#include <optional>

#include "ec/fixture.hpp"

namespace residua::test {
namespace {

const mpz_class kSignBit = mpz_class(1) << 255;
const mpz_class kPrime = kSignBit - 19;
const mpz_class kOrder =
    (mpz_class(1) << 252) + mpz_class("27742317777372353535851937790883648493");
const mpz_class kD = quotient(-121665, 121666, kPrime);

struct Point {
  mpz_class x = 0;
  mpz_class y = 1;

  Point operator+(const Point& other) const {
    const mpz_class t = kD * x * other.x * y * other.y % kPrime;
    return {quotient(x * other.y + y * other.x, 1 + t, kPrime),
            quotient(y * other.y + x * other.x, 1 - t, kPrime)};
  }

  [[nodiscard]] Point times(const mpz_class& k) const {
    if (k == 0) return {};
    const Point half = times(k / 2);
    return k % 2 == 0 ? half + half : half + half + *this;
  }

  [[nodiscard]] ByteString encoded() const { return little_endian(y + x % 2 * kSignBit, 32); }
};

// The one whose x is even.
std::optional<Point> point_with(const mpz_class& y) {
  const mpz_class square = quotient(y * y - 1, kD * y * y + 1, kPrime);
  mpz_class x = power(square, (kPrime + 3) / 8, kPrime);
  if (x * x % kPrime != square) x = x * power(2, (kPrime - 1) / 4, kPrime) % kPrime;
  if (x * x % kPrime != square) return std::nullopt;
  return Point{x % 2 == 0 ? x : mpz_class(kPrime - x), y % kPrime};
}

// The eight points whose order divides 8.
std::vector<Point> small_points() {
  for (int y = 2;; ++y) {
    const Point generator = point_with(y).value_or(Point()).times(kOrder);
    if (generator.times(4).y == 1) continue;
    std::vector<Point> points(1);
    while (points.size() < 8) points.push_back(points.back() + generator);
    return points;
  }
}

// Those with y from p on, and those that give x = 0 a sign.
Batch non_canonical_encodings() {
  Batch encodings{little_endian(1 + kSignBit, 32), little_endian(kPrime - 1 + kSignBit, 32)};
  for (mpz_class y = kPrime; y < kSignBit; ++y) {
    encodings.push_back(little_endian(y, 32));
    encodings.push_back(little_endian(y + kSignBit, 32));
  }
  return encodings;
}

bool is_on_curve(Bytes encoded) {
  return point_with(from_little_endian(encoded) % kSignBit).has_value();
}

struct Multiple {
  mpz_class scalar;
  Point point = point_with(quotient(4, 5, kPrime))->times(scalar);
};

class Ed25519 : public CurveTest {
 protected:
  Multiple random_multiple() { return {from_bytes(random.bytes(40)) % kOrder}; }

  // Signs as if the encodings were those of the multiples `a` and `r` of the base point.
  Claim claim(const std::string& name, const ByteString& key, const mpz_class& a,
              const ByteString& commitment, const mpz_class& r) {
    const ByteString message = random.bytes(12);
    const mpz_class h =
        from_little_endian(openssl_digest(Hash::sha512, joined({commitment, key, message})));
    const ByteString signature = joined({commitment, little_endian((r + h * a) % kOrder, 32)});
    Status verdict = is_on_curve(key) ? Status::bad_signature : Status::bad_point;
    if (openssl::verify(Curve::ed25519, key, message, signature)) verdict = Status::ok;
    return {name, key, message, signature, verdict};
  }

  static long count(const std::vector<Claim>& claims, Status verdict) {
    return std::ranges::count(claims, verdict, &Claim::verdict);
  }
};

TEST_P(Ed25519, SMustBeReduced) {
  const Multiple a = random_multiple();
  const Multiple r = random_multiple();
  std::vector claims{claim("S", a.point.encoded(), a.scalar, r.point.encoded(), r.scalar)};
  const Claim good = claims[0];
  ASSERT_EQ(good.verdict, Status::ok);
  const auto with_s = [](Claim base, const mpz_class& s, Status verdict) {
    base.name = s.get_str(16);
    base.signature = joined({Bytes(base.signature).first(32), little_endian(s, 32)});
    base.verdict = verdict;
    return base;
  };
  const mpz_class s = from_little_endian(Bytes(good.signature).last(32));
  for (const int multiple : {1, 2, 4, 8, 14}) {
    claims.push_back(with_s(good, s + multiple * kOrder, Status::bad_signature));
  }
  claims.push_back(with_s(good, s + kSignBit, Status::bad_signature));
  // Under the neutral key, R alone fixes S, which can so be put on either side of the order.
  for (const mpz_class& edge : std::vector<mpz_class>{0, 1, kOrder - 1}) {
    claims.push_back(claim("edge", Point().encoded(), 0, Multiple{edge}.point.encoded(), edge));
    claims.push_back(with_s(claims.back(), edge + kOrder, Status::bad_signature));
  }
  EXPECT_EQ(count(claims, Status::ok), 4);
  expect_verdicts(Curve::ed25519, claims);
}

// With the cofactor, all would verify. Without it, about one in eight does.
TEST_P(Ed25519, PointsOfSmallAndMixedOrder) {
  const std::vector<Point> small = small_points();
  std::vector<Claim> claims;
  for (const Multiple& a : {Multiple{0}, random_multiple()}) {
    for (const Multiple& r : {Multiple{0}, random_multiple()}) {
      for (std::size_t pair = 0; pair < 64; ++pair) {
        claims.push_back(claim("claim " + std::to_string(claims.size()),
                               (a.point + small[pair / 8]).encoded(), a.scalar,
                               (r.point + small[pair % 8]).encoded(), r.scalar));
      }
    }
  }
  EXPECT_GT(count(claims, Status::ok), 16);
  EXPECT_GT(count(claims, Status::bad_signature), 128);
  expect_verdicts(Curve::ed25519, claims);
}

TEST_P(Ed25519, NonCanonicalKeys) {
  const Multiple r = random_multiple();
  std::vector<Claim> claims;
  for (const ByteString& key : non_canonical_encodings()) {
    // Those of small order verify for one message in four, or more.
    const bool small = from_little_endian(key) % kSignBit <= kPrime + 1;
    for (int round = 0; round < (small ? 12 : 1); ++round) {
      claims.push_back(
          claim(from_little_endian(key).get_str(16), key, 0, r.point.encoded(), r.scalar));
    }
  }
  EXPECT_GT(count(claims, Status::ok), 36);
  EXPECT_GT(count(claims, Status::bad_point), 0);
  expect_verdicts(Curve::ed25519, claims);
}

TEST_P(Ed25519, NonCanonicalCommitmentsAreRefused) {
  const Multiple a = random_multiple();
  std::vector<Claim> claims;
  for (const ByteString& commitment : non_canonical_encodings()) {
    claims.push_back(claim(from_little_endian(commitment).get_str(16), a.point.encoded(), a.scalar,
                           commitment, 0));
  }
  EXPECT_EQ(count(claims, Status::ok), 0);
  expect_verdicts(Curve::ed25519, claims);
}

TEST_P(Ed25519, KeysMustBePoints) {
  const Multiple a = random_multiple();
  const Multiple r = random_multiple();
  std::vector<Claim> claims;
  claims.reserve(32);
  for (int round = 0; round < 24; ++round) {
    claims.push_back(claim("random", random.bytes(32), 0, r.point.encoded(), r.scalar));
  }
  EXPECT_GT(count(claims, Status::bad_point), 4);
  for (const std::size_t size : {0, 31, 33, 64}) {
    claims.push_back(claim("resized", a.point.encoded(), a.scalar, r.point.encoded(), r.scalar));
    claims.back().point.resize(size);
    claims.back().verdict = Status::bad_point;
  }
  expect_verdicts(Curve::ed25519, claims);
}

// X25519's curve is this one in other coordinates, with u = (1 + y) / (1 - y).
TEST_P(Ed25519, ItsSmallPointsAreRefusedAsX25519Peers) {
  const ec::PrivateKey key = random_key(Curve::x25519);
  Batch peers;
  for (const Point& point : small_points()) {
    if (point.y == 1) continue;
    const mpz_class u = quotient(1 + point.y, 1 - point.y, kPrime);
    peers.push_back(little_endian(u, 32));
    peers.push_back(little_endian(u + kSignBit, 32));
  }
  EXPECT_EQ(expect_secrets_as_openssl(key, peers), all(peers, Status::small_order));
}

RESIDUA_ON_CURVE_BACKENDS(Ed25519);

}  // namespace
}  // namespace residua::test
