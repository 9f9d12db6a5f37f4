// ECDSA and SM2 verifications that are built to be awkward, and values that must be refused.
#include "ec/fixture.hpp"

namespace residua::test {
namespace {

// Verification computes uG + vQ and compares its x. With digests for messages, a signature exists
// for any u, v, Q and x, without the private key.
struct Forgery {
  Curve curve;
  ByteString point;
  mpz_class digest, r, s;

  [[nodiscard]] Claim claim(const std::string& name, Status verdict) const {
    return {name, point, to_bytes(digest, ec::curve_size(curve)), der_sequence({r, s}), verdict};
  }
};

Forgery forge(Curve curve, const ByteString& q, const mpz_class& u, const mpz_class& v,
              const mpz_class& x) {
  const mpz_class n = openssl::domain(curve).n;
  if (curve == Curve::sm2)
    return {curve, q, residue(v - u - x, n), residue(v - u, n), residue(u, n)};
  const mpz_class s = quotient(x, v, n);
  return {curve, q, residue(u * s, n), x % n, s};
}

Forgery forge_for_key(Curve curve, const ByteString& q, const mpz_class& u, const mpz_class& v) {
  return forge(curve, q, u, v, x_of(openssl::combination(curve, u, q, v)));
}

// The Q for which uG + vQ is `sum`.
ByteString key_reaching(Curve curve, const ByteString& sum, const mpz_class& u,
                        const mpz_class& v) {
  const mpz_class n = openssl::domain(curve).n;
  return openssl::combination(curve, quotient(-u, v, n), sum, quotient(1, v, n));
}

class Verification : public CurveTest {
 protected:
  mpz_class scalar(Curve curve) { return from_bytes(random.bytes(ec::curve_size(curve))); }
  ByteString point(Curve curve) { return openssl::combination(curve, scalar(curve)); }
  Forgery valid(Curve curve) {
    const ByteString q = point(curve);
    const mpz_class u = scalar(curve);
    return forge_for_key(curve, q, u, scalar(curve));
  }
};

TEST_P(Verification, PointsAreChecked) {
  for (const Curve curve : kWeierstrassCurves) {
    const mpz_class u = scalar(curve);
    const mpz_class v = scalar(curve);
    std::vector<Claim> claims;
    for (const PointEncoding& form : point_encodings(curve)) {
      Forgery forgery = forge_for_key(curve, form.resembles, u, v);
      forgery.point = form.encoded;
      claims.push_back(forgery.claim(form.name, form.valid ? Status::ok : Status::bad_point));
    }
    const Forgery for_infinity = forge(curve, {0}, u, v, x_of(openssl::combination(curve, u)));
    claims.push_back(for_infinity.claim("infinity, whose equation holds", Status::bad_point));
    expect_verdicts(curve, claims, with_digests());
  }
}

// SM2 hashes the key's coordinates, which a compressed point does not show.
TEST_P(Verification, EveryEncodingOfAKeyVerifiesMessages) {
  for (const Curve curve : kWeierstrassCurves) {
    std::vector<Claim> claims;
    for (const ec::PrivateKey& key : random_keys(curve, 6)) {
      const ByteString message = random.bytes(50);
      const ByteString signature = openssl::sign(key, message);
      ByteString hybrid = copy_of(key.public_key().bytes());
      hybrid[0] = 6 + hybrid.back() % 2;
      claims.push_back({"hybrid", hybrid, message, signature, Status::ok});
      ByteString compressed = key.public_key().compressed();
      claims.push_back({"compressed", compressed, message, signature, Status::ok});
      compressed[0] ^= 1U;
      claims.push_back({"the opposite key", compressed, message, signature, Status::bad_signature});
    }
    expect_verdicts(curve, claims);
  }
}

TEST_P(Verification, NumbersMustBeInRange) {
  for (const Curve curve : kWeierstrassCurves) {
    const mpz_class n = openssl::domain(curve).n;
    // Both numbers are small, so that they still fit with n added.
    const ByteString sum = openssl::point_from(curve, 1);
    const mpz_class v = curve == Curve::sm2 ? mpz_class(12) : quotient(x_of(sum), 5, n);
    const Forgery small = forge(curve, key_reaching(curve, sum, 5, v), 5, v, x_of(sum));
    const mpz_class& r = small.r;
    const mpz_class& s = small.s;
    const mpz_class all_ones = (mpz_class(1) << (8 * ec::curve_size(curve))) - 1;

    std::vector<Claim> claims;
    Batch raw;
    const auto add = [&](const char* name, const mpz_class& new_r, const mpz_class& new_s) {
      const Status verdict = new_r == r && new_s == s ? Status::ok : Status::bad_signature;
      claims.push_back(
          Forgery{curve, small.point, small.digest, new_r, new_s}.claim(name, verdict));
      raw.push_back(raw_signature(curve, new_r, new_s));
    };
    add("small numbers", r, s);
    add("r + n", r + n, s);
    add("s + n", r, s + n);
    add("r = 0", 0, s);
    add("s = 0", r, 0);
    add("both 0", 0, 0);
    add("r = n", n, s);
    add("s = n", r, n);
    add("both n", n, n);
    add("all ones", all_ones, all_ones);
    expect_verdicts(curve, claims, with_digests());

    Statuses expected = all(raw, Status::bad_signature);
    expected[0] = Status::ok;
    EXPECT_EQ(verify(ec::PublicKey::from_bytes(curve, small.point),
                     Batch(raw.size(), claims[0].message), raw, with_raw_format(with_digests())),
              expected);
  }
}

// In each, the equation holds.
TEST_P(Verification, ZerosAreRefusedEvenIfTheyFit) {
  const Status bad = Status::bad_signature;
  const ByteString q = point(Curve::sm2);
  const mpz_class u = scalar(Curve::sm2);
  expect_verdicts(Curve::sm2,
                  {forge_for_key(Curve::sm2, q, u, u).claim("r = 0", bad),
                   forge_for_key(Curve::sm2, q, 0, u).claim("s = 0", bad),
                   forge_for_key(Curve::sm2, q, u, 0).claim("r + s = n", bad)},
                  with_digests());
  // Where 1/0 comes out as 0, the sum is at infinity, whose x may come out as 0.
  for (const Curve curve : kEcdsaCurves) {
    expect_verdicts(curve, {Forgery{curve, point(curve), 0, 0, 0}.claim("all zero", bad)},
                    with_digests());
  }
}

TEST_P(Verification, DerMustBeMinimal) {
  for (const Curve curve : kWeierstrassCurves) {
    // r needs a sign byte, and s does not.
    const std::size_t size = ec::curve_size(curve);
    Forgery good = valid(curve);
    while (to_bytes(good.r, size)[0] < 0x80 || to_bytes(good.s, size)[0] / 0x40 != 1) {
      good = valid(curve);
    }
    const ByteString zero{0};
    const ByteString r = der_element(2, to_bytes(good.r, size + 1));
    const ByteString s = der_element(2, to_bytes(good.s));
    const ByteString body = joined({r, s});
    const ByteString der = der_element(0x30, body);
    const auto sequence = [](std::initializer_list<Bytes> parts) {
      return der_element(0x30, joined(parts));
    };

    std::vector claims{good.claim("minimal", Status::ok)};
    const auto add = [&](const std::string& name, const ByteString& signature) {
      claims.push_back(good.claim(name, Status::malformed_signature));
      claims.back().signature = signature;
    };
    add("a trailing byte", joined({der, zero}));
    add("a trailing byte inside", sequence({r, s, zero}));
    add("three numbers", sequence({r, s, s}));
    add("one number", sequence({r}));
    add("no number", sequence({}));
    add("an empty r", sequence({der_element(2, {}), s}));
    add("an empty s", sequence({r, der_element(2, {})}));
    add("a negative r", sequence({der_element(2, to_bytes(good.r)), s}));
    add("s - n", sequence({r, der_element(2, to_bytes((mpz_class(1) << (8 * size + 8)) + good.s -
                                                      openssl::domain(curve).n))}));
    add("a padded r", sequence({der_element(2, to_bytes(good.r, size + 2)), s}));
    add("a padded s", sequence({r, der_element(2, to_bytes(good.s, size + 1))}));
    add("a long-form length", joined({ByteString{0x30, 0x81}, Bytes(der).subspan(1)}));
    add("a long-form length in s", sequence({r, ByteString{2, 0x81}, Bytes(s).subspan(1)}));
    add("an indefinite length", joined({ByteString{0x30, 0x80}, body, zero, zero}));
    add("a set", der_element(0x31, body));
    add("an octet string", sequence({r, der_element(4, to_bytes(good.s))}));
    add("r's length past the end", sequence({ByteString{2, 0x7f}, Bytes(r).subspan(2), s}));
    add("raw", raw_signature(curve, good.r, good.s));
    add("far too long", joined({der, ByteString(65'536)}));
    for (std::size_t length = 0; length < der.size(); length += length < 6 ? 1 : 9) {
      add("cut to " + std::to_string(length), copy_of(Bytes(der).first(length)));
    }
    expect_verdicts(curve, claims, with_digests());
  }
}

TEST_P(Verification, NumbersTooLongForTheCurveAreNotTruncated) {
  for (const Curve curve : kWeierstrassCurves) {
    const Forgery good = valid(curve);
    const Claim claim = good.claim("", Status::ok);
    const mpz_class beyond = mpz_class(1) << (8 * ec::curve_size(curve));
    const Batch signatures{der_sequence({good.r + beyond, good.s}), claim.signature,
                           der_sequence({good.r, good.s + beyond})};
    const Statuses verdicts =
        verify(curve, Batch(3, good.point), Batch(3, claim.message), signatures, with_digests());
    EXPECT_NE(verdicts.at(0), Status::ok);
    EXPECT_EQ(verdicts.at(1), Status::ok);
    EXPECT_NE(verdicts.at(2), Status::ok);
  }
}

TEST_P(Verification, RawSignaturesHaveOneLength) {
  for (const Curve curve : kSigningCurves) {
    const ec::PrivateKey key = random_key(curve);
    const Batch messages = random.batch(9, 40);
    Batch signatures = sign(key, messages, with_raw_format()).all_ok();
    signatures[1].pop_back();
    signatures[4].push_back(0);
    signatures[6].clear();
    Statuses expected = all(messages, Status::ok);
    expected[1] = expected[4] = expected[6] = Status::malformed_signature;
    EXPECT_EQ(verify(key.public_key(), messages, signatures, with_raw_format()), expected);
  }
}

TEST_P(Verification, TheTwoPointsMayBeEqualOrOpposite) {
  for (const Curve curve : kWeierstrassCurves) {
    const mpz_class n = openssl::domain(curve).n;
    std::vector<Claim> claims;
    for (int round = 0; round < 4; ++round) {
      const mpz_class u = scalar(curve);
      const mpz_class v = scalar(curve);
      const ByteString same = openssl::combination(curve, quotient(u, v, n));
      claims.push_back(forge_for_key(curve, same, u, v).claim("equal", Status::ok));
      // The sum is at infinity. These are the x that a faulty addition would give.
      const ByteString opposite = openssl::combination(curve, quotient(-u, v, n));
      for (const int multiple : {1, 2}) {
        const mpz_class x = x_of(openssl::combination(curve, multiple * u));
        claims.push_back(forge(curve, opposite, u, v, x).claim("opposite", Status::bad_signature));
      }
      if (curve == Curve::sm2) {
        claims.push_back(forge(curve, opposite, u, v, 0).claim("x = 0", Status::bad_signature));
      }
    }
    expect_verdicts(curve, claims, with_digests());
  }
}

// With Q a small multiple of G and alike digits in u and v, partial sums meet in any method.
TEST_P(Verification, PartialSumsMayBeEqualOrOpposite) {
  for (const Curve curve : kWeierstrassCurves) {
    const mpz_class n = openssl::domain(curve).n;
    const mpz_class wide = scalar(curve);
    const mpz_class high = wide >> 130 << 130;
    const std::vector<std::pair<mpz_class, mpz_class>> pairs{{1, 2},
                                                             {2, 1},
                                                             {3, -1},
                                                             {-2, 1},
                                                             {16, 1},
                                                             {33, 32},
                                                             {1, high},
                                                             {high, 1},
                                                             {high + 1, high},
                                                             {high, high + 3},
                                                             {-high, high + 1},
                                                             {wide, wide + 2},
                                                             {2 * high + 1, high},
                                                             {n / 2, n / 2 + 2}};
    std::vector<Claim> claims;
    for (const int multiple : {1, -1, 2, -2}) {
      const ByteString q = openssl::combination(curve, multiple);
      for (const auto& [u, v] : pairs) {
        if (residue(u + multiple * v, n) == 0) continue;
        const std::string name =
            u.get_str(16) + ", " + v.get_str(16) + ", " + std::to_string(multiple);
        claims.push_back(forge_for_key(curve, q, u, v).claim(name, Status::ok));
      }
    }
    expect_verdicts(curve, claims, with_digests());
  }
}

TEST_P(Verification, TheSumsXIsReducedModuloTheOrder) {
  for (const Curve curve : kWeierstrassCurves) {
    const auto [p, a, b, n] = openssl::domain(curve);
    const mpz_class u = scalar(curve);
    const mpz_class v = scalar(curve);
    std::vector<Claim> claims;
    for (const mpz_class& least : std::vector<mpz_class>{n - 50, n + 1, (n + p) / 2, p - 50}) {
      const ByteString sum = openssl::point_from(curve, least);
      const Forgery forgery = forge(curve, key_reaching(curve, sum, u, v), u, v, x_of(sum));
      claims.push_back(forgery.claim("x from " + least.get_str(16), Status::ok));
    }
    // Comparing r + n in the field, or in the width of a coordinate, would accept these.
    const ByteString sum = openssl::point_from(curve, 1);
    for (const mpz_class& wrap : {p, mpz_class(mpz_class(1) << (8 * ec::curve_size(curve)))}) {
      const Forgery forgery =
          forge(curve, key_reaching(curve, sum, u, v), u, v, x_of(sum) + wrap - n);
      claims.push_back(forgery.claim("r + n wraps around", Status::bad_signature));
    }
    expect_verdicts(curve, claims, with_digests());
  }
}

TEST_P(Verification, ADigestMayBeZeroOrPastTheOrder) {
  for (const Curve curve : kEcdsaCurves) {
    Forgery forgery = forge_for_key(curve, point(curve), 0, scalar(curve));
    std::vector claims{forgery.claim("0", Status::ok)};
    forgery.digest = openssl::domain(curve).n;
    claims.push_back(forgery.claim("n", Status::ok));
    ++forgery.digest;
    claims.push_back(forgery.claim("n + 1", Status::bad_signature));
    expect_verdicts(curve, claims, with_digests());
  }
}

TEST_P(Verification, EcdsaTakesSFromEitherHalf) {
  for (const Curve curve : kEcdsaCurves) {
    Forgery forgery = valid(curve);
    const Claim first = forgery.claim("s", Status::ok);
    forgery.s = openssl::domain(curve).n - forgery.s;
    expect_verdicts(curve, {first, forgery.claim("n - s", Status::ok)}, with_digests());
  }
}

TEST_P(Verification, AnyChangedByteIsNoticed) {
  for (const Curve curve : kSigningCurves) {
    const ec::PrivateKey key = random_key(curve);
    const std::size_t size = 2 * ec::curve_size(curve);
    Batch messages(size + 2, random.bytes(20));
    Batch signatures = sign(key, messages, with_raw_format()).all_ok();
    for (std::size_t i = 0; i < size; ++i) signatures[i][i] ^= 1U << random.below(8);
    messages[size][0] ^= 1U;
    Statuses expected = all(messages, Status::bad_signature);
    expected.back() = Status::ok;
    EXPECT_EQ(verify(key.public_key(), messages, signatures, with_raw_format()), expected);
  }
}

RESIDUA_ON_CURVE_BACKENDS(Verification);

}  // namespace
}  // namespace residua::test
