// What the tests of the curves share.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <ostream>
#include <string>
#include <vector>

#include "ec/openssl_peer.hpp"
#include "residua/ec.hpp"
#include "support/backends.hpp"
#include "support/batches.hpp"

namespace residua {

// For GoogleTest's messages.
inline void PrintTo(Status status, std::ostream* out) { *out << describe(status); }

}  // namespace residua

namespace residua::test {

using ec::Curve;

inline constexpr std::array kEcdsaCurves{Curve::p256, Curve::p384, Curve::secp256k1};
inline constexpr std::array kWeierstrassCurves{Curve::p256, Curve::p384, Curve::secp256k1,
                                               Curve::sm2};
inline constexpr std::array kSigningCurves{Curve::p256, Curve::p384, Curve::secp256k1, Curve::sm2,
                                           Curve::ed25519};
inline constexpr std::array kAgreementCurves{Curve::p256, Curve::p384, Curve::secp256k1,
                                             Curve::x25519, Curve::x448};

// Around the sizes of a vector, a warp and a block.
inline constexpr std::array<std::size_t, 12> kBatchSizes{0,  1,  2,  7,   8,   9,
                                                         31, 32, 33, 127, 128, 129};

// The other back ends differ only in rings that curves do not use.
std::vector<Backend> curve_backends();

#define RESIDUA_ON_CURVE_BACKENDS(Fixture) \
  INSTANTIATE_TEST_SUITE_P(Backends, Fixture, testing::ValuesIn(curve_backends()), backend_name)

// Options that name one field; GCC warns about partial initialisers.
ec::SignatureOptions with_hash(Hash hash);
ec::SignatureOptions with_digests(std::optional<Hash> hash = {});
ec::SignatureOptions with_raw_format(ec::SignatureOptions options = {});
ec::SignatureOptions with_rfc6979(ec::SignatureOptions options = {});
ec::SignatureOptions with_identity(const std::string& identity);

Batch first_of(const Batch& batch, std::size_t count);
ByteString joined(std::initializer_list<Bytes> parts);
ByteString little_endian(const mpz_class& number, std::size_t size);
mpz_class from_little_endian(Bytes bytes);
// From 0 to below the modulus, also for a negative number.
mpz_class residue(const mpz_class& number, const mpz_class& modulus);
mpz_class quotient(const mpz_class& a, const mpz_class& b, const mpz_class& prime);

// On the Weierstrass curves.
ec::PrivateKey key_of(Curve curve, const mpz_class& number);
ByteString raw_signature(Curve curve, const mpz_class& r, const mpz_class& s);
ByteString der_of_raw(Bytes signature);
mpz_class x_of(Bytes uncompressed);
mpz_class y_of(Bytes uncompressed);

// An encoding, and the point that a careless reader would take it for.
struct PointEncoding {
  std::string name;
  ByteString encoded;
  ByteString resembles;
  bool valid;
};
std::vector<PointEncoding> point_encodings(Curve curve);

// A signature as DER, and the verdict that it deserves.
struct Claim {
  std::string name;
  ByteString point;
  ByteString message;
  ByteString signature;
  Status verdict;
};

// The operations on the back end under test, with results that are easy to compare.
class CurveTest : public BackendTest {
 protected:
  Outcome sign(Keys<ec::PrivateKey> keys, const Batch& messages,
               const ec::SignatureOptions& options = {});
  Statuses verify(Keys<ec::PublicKey> keys, const Batch& messages, const Batch& signatures,
                  const ec::SignatureOptions& options = {});
  Statuses verify(Curve curve, const Batch& points, const Batch& messages, const Batch& signatures,
                  const ec::SignatureOptions& options = {});
  Outcome derive(Keys<ec::PrivateKey> keys, const Batch& peers);

  // Signs, and expects both OpenSSL and the back end to accept every signature.
  Batch sign_and_check(Keys<ec::PrivateKey> keys, const Batch& messages,
                       const ec::SignatureOptions& options = {});
  // Expects each verdict from OpenSSL, and from the back end: between valid neighbours, and alone
  // with a loaded key.
  void expect_verdicts(Curve curve, const std::vector<Claim>& claims,
                       const ec::SignatureOptions& options = {});
  // Expects OpenSSL's secret or refusal for each peer, between valid neighbours and alone.
  Statuses expect_secrets_as_openssl(const ec::PrivateKey& key, const Batch& peers);

  static Statuses all(const Batch& batch, Status status) { return Statuses(batch.size(), status); }
  ec::PrivateKey random_key(Curve curve);
  std::vector<ec::PrivateKey> random_keys(Curve curve, std::size_t count);

  Random random;

 private:
  // Reused from call to call, as callers do.
  Results results_;
  Statuses verdicts_;
};

ec::PrivateKey random_key(Curve curve, Random& random);
std::vector<ec::PublicKey> public_keys(std::span<const ec::PrivateKey> keys);
// From 1 and from the largest key inwards, and powers of two: where windows and carries go wrong.
const std::vector<ec::PrivateKey>& edge_keys(Curve weierstrass_curve);

}  // namespace residua::test
