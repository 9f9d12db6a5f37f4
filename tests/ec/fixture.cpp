#include "ec/fixture.hpp"

#include <openssl/ec.h>
#include <openssl/err.h>

#include <map>

#include "ec/library.hpp"
#include "keyfile/der.hpp"

namespace residua::test {
namespace {

// One whose y is so small that y + p fits a coordinate. Each x is a root of the curve's cubic.
ByteString point_with_small_y(Curve curve) {
  static const std::map<Curve, std::pair<const char*, int>> points{
      {Curve::p256, {"d7325d7646cd60d80a92738ceb345f844cffaf35841022cab176f692de8de1d7", 5}},
      {Curve::p384,
       {"2261b2bf605c22f2f3aef6338719b2c486388ad5240719a5257315969ef01ba2"
        "7f0a104c89704773a81fdabee6ab5c78",
        1}},
      {Curve::secp256k1, {"1fe1e5ef3fceb5c135ab7741333ce5a6e80d68167653f6b2b24bcbcfaaaff507", 1}},
      {Curve::sm2, {"9c17043effe1a805a74a9a5e70b9d659705d3242094a566dc016f49311178d1f", 1}},
  };
  const auto [x, y] = points.at(curve);
  return joined({ByteString{4}, raw_signature(curve, mpz_class(x, 16), y)});
}

// Which items the engine hands to libcrypto depends on the processor, so these ask it directly.

void expect_library_verdict(Curve curve, const Claim& claim, const ec::SignatureOptions& options) {
  ByteString raw = claim.signature;
  if (curve == Curve::p256 && options.prehashed && claim.verdict != Status::malformed_signature) {
    const auto numbers = keyfile::decode<d2i_ECDSA_SIG, ECDSA_SIG_free>(claim.signature);
    raw.resize(64);
    BN_bn2binpad(ECDSA_SIG_get0_r(numbers.get()), raw.data(), 32);
    BN_bn2binpad(ECDSA_SIG_get0_s(numbers.get()), &raw[32], 32);
  } else if (curve != Curve::ed25519) {
    return;
  }
  EXPECT_EQ(ec::library_verify(curve, claim.point, claim.message, raw), claim.verdict);
  EXPECT_EQ(ERR_peek_error(), 0U);
}

void expect_library_secret(const ec::PrivateKey& key, Bytes peer, const Outcome& expected) {
  if (key.curve() == Curve::p384 || key.curve() == Curve::secp256k1) return;
  ByteString secret(ec::curve_size(key.curve()));
  const Status status = ec::LibraryKey(key).derive(peer, secret);
  EXPECT_EQ(Statuses{status}, expected.statuses);
  EXPECT_EQ(Batch{status == Status::ok ? secret : ByteString()}, expected.items);
  EXPECT_EQ(ERR_peek_error(), 0U);
}

}  // namespace

std::vector<Backend> curve_backends() {
  std::vector<Backend> backends = all_backends();
  std::erase_if(backends, [](const Backend& backend) {
    const std::string& name = backend.name;
    return name != "cpu" && name != "portable" && name != "ifma" && name != "gpu";
  });
  return backends;
}

ec::SignatureOptions with_hash(Hash hash) {
  ec::SignatureOptions options;
  options.hash = hash;
  return options;
}

ec::SignatureOptions with_digests(std::optional<Hash> hash) {
  ec::SignatureOptions options;
  options.hash = hash;
  options.prehashed = true;
  return options;
}

ec::SignatureOptions with_raw_format(ec::SignatureOptions options) {
  options.format = ec::SignatureFormat::raw;
  return options;
}

ec::SignatureOptions with_rfc6979(ec::SignatureOptions options) {
  options.deterministic = true;
  return options;
}

ec::SignatureOptions with_identity(const std::string& identity) {
  ec::SignatureOptions options;
  options.sm2_identity = identity;
  return options;
}

Batch first_of(const Batch& batch, std::size_t count) {
  return {batch.data(), batch.data() + count};
}

ByteString joined(std::initializer_list<Bytes> parts) {
  ByteString whole;
  for (const Bytes part : parts) whole.insert(whole.end(), part.begin(), part.end());
  return whole;
}

ByteString little_endian(const mpz_class& number, std::size_t size) {
  const ByteString bytes = to_bytes(number, size);
  return {bytes.rbegin(), bytes.rend()};
}

mpz_class from_little_endian(Bytes bytes) {
  return from_bytes(ByteString(bytes.rbegin(), bytes.rend()));
}

mpz_class residue(const mpz_class& number, const mpz_class& modulus) {
  return (number % modulus + modulus) % modulus;
}

mpz_class quotient(const mpz_class& a, const mpz_class& b, const mpz_class& prime) {
  return residue(a * power(b, -1, prime), prime);
}

ec::PrivateKey key_of(Curve curve, const mpz_class& number) {
  return ec::PrivateKey::from_bytes(curve, to_bytes(number, ec::curve_size(curve)));
}

ByteString raw_signature(Curve curve, const mpz_class& r, const mpz_class& s) {
  return joined({to_bytes(r, ec::curve_size(curve)), to_bytes(s, ec::curve_size(curve))});
}

ByteString der_of_raw(Bytes signature) {
  const std::size_t half = signature.size() / 2;
  return der_sequence({from_bytes(signature.first(half)), from_bytes(signature.last(half))});
}

mpz_class x_of(Bytes uncompressed) {
  return from_bytes(uncompressed.subspan(1, uncompressed.size() / 2));
}

mpz_class y_of(Bytes uncompressed) {
  return from_bytes(uncompressed.last(uncompressed.size() / 2));
}

std::vector<PointEncoding> point_encodings(Curve curve) {
  const mpz_class p = openssl::domain(curve).p;
  const std::size_t size = ec::curve_size(curve);
  const auto full = [&](int form, const mpz_class& x, const mpz_class& y) {
    return joined({to_bytes(form, 1), to_bytes(x, size), to_bytes(y, size)});
  };
  const auto half = [&](int form, const mpz_class& x) {
    return joined({to_bytes(form, 1), to_bytes(x, size)});
  };
  const ByteString even = openssl::point_from(curve, p / 3);
  const mpz_class x = x_of(even);
  const mpz_class y = y_of(even);
  const ByteString odd = full(4, x, p - y);
  const ByteString low_x = openssl::point_from(curve, 0);
  const ByteString low_y = point_with_small_y(curve);
  mpz_class twist_x = x;
  while (x_of(openssl::point_from(curve, twist_x)) == twist_x) ++twist_x;

  return {
      {"uncompressed", even, even, true},
      {"compressed, even", half(2, x), even, true},
      {"compressed, odd", half(3, x), odd, true},
      {"hybrid, even", full(6, x, y), even, true},
      {"hybrid, odd", full(7, x, p - y), odd, true},
      {"the least x", low_x, low_x, true},
      {"the least x, compressed", half(2, x_of(low_x)), low_x, true},
      {"a small y", low_y, low_y, true},
      {"hybrid, even but called odd", full(7, x, y), even, false},
      {"hybrid, odd but called even", full(6, x, p - y), odd, false},
      {"off the curve", full(4, x, y + 2), even, false},
      {"hybrid, off the curve", full(6, x, y + 2), even, false},
      {"y = 0", full(4, x, 0), even, false},
      {"compressed, on the twist", half(2, twist_x), even, false},
      {"x + p", full(4, x_of(low_x) + p, y_of(low_x)), low_x, false},
      {"x + p, compressed", half(2, x_of(low_x) + p), low_x, false},
      {"y + p", full(4, x_of(low_y), y_of(low_y) + p), low_y, false},
      {"infinity", {0}, even, false},
      {"(0, 0)", full(4, 0, 0), even, false},
      {"all zeros", full(0, 0, 0), even, false},
      {"empty", {}, even, false},
      {"form 5", full(5, x, y), even, false},
      {"no form", raw_signature(curve, x, y), even, false},
      {"compressed, with y", full(2, x, y), even, false},
      {"uncompressed, without y", half(4, x), even, false},
      {"a byte short", {even.begin(), even.end() - 1}, even, false},
      {"a byte long", joined({even, ByteString{0}}), even, false},
      {"far too long", joined({even, ByteString(70'000)}), even, false},
  };
}

Outcome CurveTest::sign(Keys<ec::PrivateKey> keys, const Batch& messages,
                        const ec::SignatureOptions& options) {
  ec::sign(engine(), keys, messages, results_, options);
  return Outcome(results_);
}

Statuses CurveTest::verify(Keys<ec::PublicKey> keys, const Batch& messages, const Batch& signatures,
                           const ec::SignatureOptions& options) {
  ec::verify(engine(), keys, messages, signatures, verdicts_, options);
  return verdicts_;
}

Statuses CurveTest::verify(Curve curve, const Batch& points, const Batch& messages,
                           const Batch& signatures, const ec::SignatureOptions& options) {
  ec::verify(engine(), curve, points, messages, signatures, verdicts_, options);
  return verdicts_;
}

Outcome CurveTest::derive(Keys<ec::PrivateKey> keys, const Batch& peers) {
  ec::derive(engine(), keys, peers, results_);
  return Outcome(results_);
}

Batch CurveTest::sign_and_check(Keys<ec::PrivateKey> keys, const Batch& messages,
                                const ec::SignatureOptions& options) {
  Batch signatures = sign(keys, messages, options).all_ok();
  EXPECT_EQ(signatures.size(), messages.size());
  for (std::size_t i = 0; i < signatures.size(); ++i) {
    const Curve curve = keys[i].curve();
    const bool raw = options.format == ec::SignatureFormat::raw && curve != Curve::ed25519;
    EXPECT_TRUE(openssl::verify(curve, keys[i].public_key().bytes(), messages[i],
                                raw ? der_of_raw(signatures[i]) : signatures[i], options))
        << ec::curve_name(curve) << ", item " << i << " of " << messages.size();
  }
  const std::vector<ec::PublicKey> signers = public_keys(keys.all());
  EXPECT_EQ(verify(keys.shared() ? Keys(signers[0]) : Keys(signers), messages, signatures, options),
            all(messages, Status::ok));
  return signatures;
}

void CurveTest::expect_verdicts(Curve curve, const std::vector<Claim>& claims,
                                const ec::SignatureOptions& options) {
  const ec::PrivateKey neighbour = random_key(curve);
  const ByteString message = random.bytes(digest_size(ec::signature_hash(curve, options)));
  // The claims take every other place.
  Batch points(2 * claims.size() + 1, copy_of(neighbour.public_key().bytes()));
  Batch messages(points.size(), message);
  Batch signatures(points.size(), sign(neighbour, {message}, options).all_ok().at(0));
  for (std::size_t i = 0; i < claims.size(); ++i) {
    points[2 * i + 1] = claims[i].point;
    messages[2 * i + 1] = claims[i].message;
    signatures[2 * i + 1] = claims[i].signature;
  }
  const Statuses verdicts = verify(curve, points, messages, signatures, options);
  ASSERT_EQ(verdicts.size(), points.size());
  EXPECT_EQ(verdicts.back(), Status::ok);

  for (std::size_t i = 0; i < claims.size(); ++i) {
    const Claim& claim = claims[i];
    SCOPED_TRACE(std::string(ec::curve_name(curve)) + ": " + claim.name);
    EXPECT_EQ(openssl::verify(curve, claim.point, claim.message, claim.signature, options),
              claim.verdict == Status::ok);
    EXPECT_EQ(verdicts[2 * i], Status::ok);
    EXPECT_EQ(verdicts[2 * i + 1], claim.verdict);
    expect_library_verdict(curve, claim, options);
    const auto load = [&] { return ec::PublicKey::from_bytes(curve, claim.point); };
    if (claim.verdict == Status::bad_point) {
      EXPECT_THROW(load(), Error);
      EXPECT_EQ(verify(curve, {claim.point}, {claim.message}, {claim.signature}, options),
                Statuses{claim.verdict});
    } else {
      EXPECT_EQ(verify(load(), {claim.message}, {claim.signature}, options),
                Statuses{claim.verdict});
    }
  }
}

Statuses CurveTest::expect_secrets_as_openssl(const ec::PrivateKey& key, const Batch& peers) {
  const ByteString neighbour = copy_of(random_key(key.curve()).public_key().bytes());
  Batch batch(2 * peers.size() + 1, neighbour);
  Batch expected(batch.size(), openssl::derive(key, neighbour));
  for (std::size_t i = 0; i < peers.size(); ++i) {
    batch[2 * i + 1] = peers[i];
    expected[2 * i + 1] = openssl::derive(key, peers[i]);
  }
  const Outcome together = derive(key, batch);
  Statuses statuses;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    SCOPED_TRACE(std::string(ec::curve_name(key.curve())) + ", place " + std::to_string(i));
    EXPECT_EQ(together.items.at(i), expected[i]);
    EXPECT_EQ(together.statuses.at(i) == Status::ok, !expected[i].empty());
    if (i % 2 == 0) continue;
    const Outcome alone = derive(key, {batch[i]});
    EXPECT_EQ(alone.items, Batch{expected[i]});
    EXPECT_EQ(alone.statuses, Statuses{together.statuses[i]});
    expect_library_secret(key, batch[i], alone);
    statuses.push_back(together.statuses[i]);
  }
  return statuses;
}

ec::PrivateKey CurveTest::random_key(Curve curve) { return test::random_key(curve, random); }

std::vector<ec::PrivateKey> CurveTest::random_keys(Curve curve, std::size_t count) {
  std::vector<ec::PrivateKey> keys;
  while (keys.size() < count) keys.push_back(random_key(curve));
  return keys;
}

// The generator is seeded, and never draws the one string in 2^32 that is out of range.
ec::PrivateKey random_key(Curve curve, Random& random) {
  return ec::PrivateKey::from_bytes(curve, random.bytes(ec::curve_size(curve)));
}

std::vector<ec::PublicKey> public_keys(std::span<const ec::PrivateKey> keys) {
  std::vector<ec::PublicKey> halves;
  halves.reserve(keys.size());
  for (const ec::PrivateKey& key : keys) halves.push_back(key.public_key());
  return halves;
}

const std::vector<ec::PrivateKey>& edge_keys(Curve weierstrass_curve) {
  static std::map<Curve, std::vector<ec::PrivateKey>> made;
  const Curve curve = weierstrass_curve;
  std::vector<ec::PrivateKey>& keys = made[curve];
  if (!keys.empty()) return keys;
  const mpz_class n = openssl::domain(curve).n;
  for (int i = 1; i <= 70; ++i) {
    keys.push_back(key_of(curve, i));
    // SM2 divides by the key plus one.
    if (curve != Curve::sm2 || i != 1) keys.push_back(key_of(curve, n - i));
  }
  for (mpz_class two_power = 128; two_power < n; two_power *= 2) {
    keys.push_back(key_of(curve, two_power));
  }
  keys.push_back(key_of(curve, n / 2));
  keys.push_back(key_of(curve, n / 2 + 1));
  return keys;
}

}  // namespace residua::test
