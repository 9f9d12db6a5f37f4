// Keys on the curves: as bytes, in files of every form, and the reasons for refusing them.
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/pkcs12.h>

#include <set>

#include "ec/fixture.hpp"
#include "keyfile/der.hpp"
#include "residua/keys.hpp"
#include "support/key_files.hpp"

namespace residua::test {
namespace {

using ec::PrivateKey;
using ec::PublicKey;

constexpr std::uint8_t kSequence = 0x30;

std::string text_of(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

EvpKey evp(const PrivateKey& key) {
  return openssl::key(key.curve(), key.public_key().bytes(), key.secret());
}

EvpKey with_setting(EvpKey key, const char* name, const char* value) {
  EXPECT_EQ(EVP_PKEY_set_utf8_string_param(key.get(), name, value), 1);
  return key;
}

EvpKey spelled_out(EvpKey key) {
  return with_setting(std::move(key), OSSL_PKEY_PARAM_EC_ENCODING, "explicit");
}

ByteString object(int nid) {
  const ASN1_OBJECT* name = OBJ_nid2obj(nid);
  return der_element(6, copy_of({OBJ_get0_data(name), OBJ_length(name)}));
}

ByteString bits(std::uint8_t tag, Bytes bytes) {
  return der_element(tag, joined({ByteString{0}, bytes}));
}

// An empty curve or point is left out.
ByteString sec1(const ByteString& number, const ByteString& curve, Bytes point = {}) {
  return der_sequence(
      {1}, joined({der_element(4, number), curve.empty() ? ByteString() : der_element(0xa0, curve),
                   point.empty() ? ByteString() : der_element(0xa1, bits(3, point))}));
}

// Of version 2 if anything follows the key.
ByteString pkcs8(const ByteString& algorithm, const ByteString& key, const ByteString& more = {}) {
  return der_sequence({more.empty() ? 0 : 1},
                      joined({der_element(kSequence, algorithm), der_element(4, key), more}));
}

ByteString encrypted(const ByteString& der, const char* password) {
  const Owned<X509_SIG, X509_SIG_free> file(X509_SIG_new());
  X509_ALGOR* encryption = nullptr;
  ASN1_OCTET_STRING* contents = nullptr;
  X509_SIG_getm(file.get(), &encryption, &contents);
  const Owned<X509_ALGOR, X509_ALGOR_free> scheme(PKCS5_pbe2_set(EVP_aes_128_cbc(), 1, nullptr, 0));
  X509_ALGOR_copy(encryption, scheme.get());
  std::uint8_t* ciphertext = nullptr;
  int size = 0;
  PKCS12_pbe_crypt(encryption, password, -1, der.data(), static_cast<int>(der.size()), &ciphertext,
                   &size, 1);
  ASN1_STRING_set0(contents, ciphertext, size);
  return copy_of(keyfile::encode<i2d_X509_SIG>(file.get()));
}

class CurveKeyFile : public testing::Test {
 protected:
  LoadOptions with_password(const std::string& password) {
    questions = 0;
    return {[this, password] { return ++questions, password; }, std::nullopt};
  }

  void expect_public(const std::string& file, const PrivateKey& key, const char* password = "") {
    EXPECT_EQ(PublicKey::parse(as_bytes(file), with_password(password)).pem(),
              key.public_key().pem());
    const AnyPublicKey any = parse_public_key(as_bytes(file), with_password(password));
    EXPECT_EQ(std::get<PublicKey>(any).pem(), key.public_key().pem());
    EXPECT_EQ(questions, *password == 0 ? 0 : 1);
    EXPECT_EQ(ERR_peek_error(), 0U);
  }

  void expect_private(const std::string& file, const PrivateKey& key, const char* password = "") {
    ERR_clear_error();
    EXPECT_EQ(PrivateKey::parse(as_bytes(file), with_password(password)).pem(), key.pem());
    const AnyPrivateKey any = parse_private_key(as_bytes(file), with_password(password));
    EXPECT_EQ(std::get<PrivateKey>(any).pem(), key.pem());
    EXPECT_EQ(questions, *password == 0 ? 0 : 1);
    expect_public(file, key, password);
  }

  static testing::AssertionResult is_refused(Bytes file, ErrorCode code, const std::string& phrase,
                                             const LoadOptions& options = {}) {
    return refused([&] { parse_public_key(file, options); }, code, phrase);
  }

  Random random;
  const PrivateKey p256 = random_key(Curve::p256, random);
  const PrivateKey ed25519 = random_key(Curve::ed25519, random);
  const ByteString p256_name = object(NID_X9_62_prime256v1);
  const ByteString p256_algorithm = joined({object(NID_X9_62_id_ecPublicKey), p256_name});
  const ByteString p256_number = copy_of(p256.secret());
  const ByteString ed25519_seed = der_element(4, copy_of(ed25519.secret()));
  int questions = 0;
};

TEST_F(CurveKeyFile, PemIsOpenssls) {
  for (const Curve curve : ec::kCurves) {
    std::vector keys{random_key(curve, random), key_of(curve, 1)};
    while (keys.size() < 10) keys.push_back(random_key(curve, random));
    for (const PrivateKey& key : keys) {
      EXPECT_EQ(key.pem(), private_key_file(evp(key), "PEM", "PrivateKeyInfo"));
      EXPECT_EQ(key.public_key().pem(), public_key_file(evp(key), "PEM", "SubjectPublicKeyInfo"));
    }
  }
}

TEST_F(CurveKeyFile, EveryCurveLoadsFromEveryEnvelope) {
  for (const Curve curve : ec::kCurves) {
    SCOPED_TRACE(ec::curve_name(curve));
    const PrivateKey key = random_key(curve, random);
    const EvpKey pair = evp(key);
    const Certificate leaf = certificate(pair, "leaf", "root", evp(p256).get());
    for (const char* format : {"PEM", "DER"}) {
      expect_private(private_key_file(pair, format, "PrivateKeyInfo"), key);
      expect_private(private_key_file(pair, format, "PrivateKeyInfo", "AES-256-CBC", "pw"), key,
                     "pw");
      for (const std::string& file : {public_key_file(pair, format, "SubjectPublicKeyInfo"),
                                      certificate_file(leaf, format)}) {
        expect_public(file, key);
        EXPECT_TRUE(refused([&] { parse_private_key(as_bytes(file)); },
                            ErrorCode::private_key_required, "a private key is needed"));
      }
    }
    expect_private(pkcs12_file(leaf, {{&pair}, "pw"}), key, "pw");
  }
}

TEST_F(CurveKeyFile, Sec1LoadsPlainOrEncrypted) {
  for (const Curve curve : kWeierstrassCurves) {
    const PrivateKey key = random_key(curve, random);
    expect_private(private_key_file(evp(key), "DER", "type-specific"), key);
    expect_private(private_key_file(evp(key), "PEM", "type-specific"), key);
    const std::string locked =
        private_key_file(evp(key), "PEM", "type-specific", "AES-128-CBC", "pw");
    expect_private(locked, key, "pw");
    EXPECT_TRUE(is_refused(as_bytes(locked), ErrorCode::wrong_password, "", with_password("no")));
    EXPECT_TRUE(is_refused(as_bytes(locked), ErrorCode::password_required, ""));
  }
}

// As `openssl ecparam -genkey` writes them.
TEST_F(CurveKeyFile, ParametersMayComeBeforeTheKey) {
  const std::string block =
      "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n";
  expect_private(block + private_key_file(evp(p256), "PEM", "type-specific"), p256);
  expect_private(text_of(p256_name) + private_key_file(evp(p256), "DER", "type-specific"), p256);
  EXPECT_TRUE(is_refused(as_bytes(block), ErrorCode::malformed_key, "parameters, but no key"));
}

TEST_F(CurveKeyFile, PointsMayBeCompressedOrHybridAndCurvesSpelledOut) {
  for (const Curve curve : kWeierstrassCurves) {
    const PrivateKey key = random_key(curve, random);
    const char* form = OSSL_PKEY_PARAM_EC_POINT_CONVERSION_FORMAT;
    for (const EvpKey& pair : {with_setting(evp(key), form, "compressed"),
                               with_setting(evp(key), form, "hybrid"), spelled_out(evp(key))}) {
      const std::string file = public_key_file(pair, "PEM", "SubjectPublicKeyInfo");
      EXPECT_NE(file, key.public_key().pem());
      expect_public(file, key);
      expect_private(private_key_file(pair, "PEM", "PrivateKeyInfo"), key);
      expect_private(private_key_file(pair, "DER", "type-specific"), key);
    }
  }
}

TEST_F(CurveKeyFile, ACurveWithAnotherGeneratorIsRefused) {
  std::string file = private_key_file(spelled_out(evp(p256)), "DER", "PrivateKeyInfo");
  const std::string generator = text_of(openssl::combination(Curve::p256, 1));
  file.replace(file.find(generator), generator.size(), text_of(p256.public_key().bytes()));
  EXPECT_TRUE(is_refused(as_bytes(file), ErrorCode::unsupported_key, "a curve that has no name"));
}

TEST_F(CurveKeyFile, TheNumberMayBeWrittenShortOrWithASignByte) {
  const PrivateKey small = key_of(Curve::p256, 0x1234);
  for (const std::size_t size : {2, 31, 32, 33}) {
    expect_private(text_of(sec1(to_bytes(0x1234, size), p256_name)), small);
  }
  const mpz_class n = openssl::domain(Curve::p256).n;
  for (const ByteString& number :
       {ByteString(), to_bytes(0, 32), to_bytes(n), to_bytes(n * 256 + 1)}) {
    EXPECT_TRUE(is_refused(sec1(number, p256_name), ErrorCode::malformed_key, ""));
  }
}

TEST_F(CurveKeyFile, TheCurveIsNamedInsideOrOutsideButNotDifferently) {
  const ByteString any_curve = object(NID_X9_62_id_ecPublicKey);
  expect_private(text_of(pkcs8(p256_algorithm, sec1(p256_number, {}))), p256);
  expect_private(text_of(pkcs8(p256_algorithm, sec1(p256_number, p256_name))), p256);
  expect_private(text_of(pkcs8(any_curve, sec1(p256_number, p256_name))), p256);
  expect_private(text_of(pkcs8(joined({object(NID_sm2), object(NID_sm2)}), sec1(p256_number, {}))),
                 PrivateKey::from_bytes(Curve::sm2, p256_number));
  EXPECT_TRUE(is_refused(pkcs8(p256_algorithm, sec1(p256_number, object(NID_secp256k1))),
                         ErrorCode::inconsistent_key, "two different curves"));
  EXPECT_TRUE(is_refused(sec1(p256_number, {}), ErrorCode::malformed_key, "which curve"));
}

TEST_F(CurveKeyFile, Pkcs8Version2LoadsPlainOrEncrypted) {
  const Bytes point = ed25519.public_key().bytes();
  for (const ByteString& more : {bits(0x81, point), der_element(0xa1, bits(3, point)),
                                 joined({der_element(0xa0, {}), bits(0x81, point)})}) {
    const ByteString der = pkcs8(object(NID_ED25519), ed25519_seed, more);
    expect_private(text_of(der), ed25519);
    expect_private(text_of(encrypted(der, "pw")), ed25519, "pw");
  }
  const RsaKey& rsa = rsa_key(1024);
  const auto with_modulus = [&](const mpz_class& n) {
    return pkcs8(object(NID_rsaEncryption), rsa.der,
                 bits(0x81, pkcs1_public_der(n, rsa.numbers.e)));
  };
  EXPECT_EQ(std::get<rsa::PrivateKey>(parse_private_key(with_modulus(rsa.numbers.n))).pem(),
            rsa.private_key.pem());
  EXPECT_TRUE(is_refused(with_modulus(rsa.numbers.n + 2), ErrorCode::inconsistent_key, "belong"));
}

// About one in 256 decrypts to valid padding.
TEST_F(CurveKeyFile, EveryWrongPasswordIsCalledWrong) {
  const ByteString file = encrypted(pkcs8(object(NID_ED25519), ed25519_seed), "right");
  for (int i = 0; i < 2000; ++i) {
    ASSERT_TRUE(is_refused(file, ErrorCode::wrong_password, "", with_password(std::to_string(i))));
  }
}

TEST_F(CurveKeyFile, APublicKeyBesideThePrivateOneMustBeItsOwn) {
  const ByteString opposite = openssl::combination(Curve::p256, -from_bytes(p256_number));
  const ByteString other_point = copy_of(random_key(Curve::ed25519, random).public_key().bytes());
  for (const ByteString& file :
       {sec1(p256_number, p256_name, opposite), sec1(p256_number, p256_name, ByteString(65, 4)),
        pkcs8(p256_algorithm, sec1(p256_number, {}, opposite)),
        pkcs8(p256_algorithm, sec1(p256_number, {}), bits(0x81, opposite)),
        pkcs8(object(NID_ED25519), ed25519_seed, bits(0x81, other_point))}) {
    EXPECT_TRUE(is_refused(file, ErrorCode::inconsistent_key, "does not belong"));
  }
}

TEST_F(CurveKeyFile, PublicPointsAreChecked) {
  for (const PointEncoding& form : point_encodings(Curve::p256)) {
    const ByteString file = der_element(
        kSequence, joined({der_element(kSequence, p256_algorithm), bits(3, form.encoded)}));
    if (form.valid) {
      EXPECT_EQ(copy_of(PublicKey::parse(file).bytes()), form.resembles) << form.name;
    } else {
      EXPECT_TRUE(is_refused(file, ErrorCode::malformed_key, "")) << form.name;
    }
  }
}

TEST_F(CurveKeyFile, OtherCurvesAndAlgorithmsAreNamed) {
  const auto expect_named = [](const EvpKey& key, const std::string& name) {
    for (const std::string& file : {private_key_file(key, "PEM", "PrivateKeyInfo"),
                                    public_key_file(key, "DER", "SubjectPublicKeyInfo")}) {
      EXPECT_TRUE(is_refused(as_bytes(file), ErrorCode::unsupported_key,
                             name + "; the supported keys are RSA, P-256"));
    }
  };
  const auto on_curve = [](const char* name) {
    return EvpKey(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", name));
  };
  expect_named(on_curve("P-521"), "curve is secp521r1 (P-521)");
  expect_named(spelled_out(on_curve("P-224")), "curve is secp224r1 (P-224)");
  expect_named(on_curve("brainpoolP256r1"), "curve is brainpoolP256r1");
  expect_named(EvpKey(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED448")), "type is ED448");
  const ErrorCode unsupported = ErrorCode::unsupported_key;
  EXPECT_TRUE(is_refused(der_sequence({0, 23, 11, 4, 18, 3}), unsupported, "type is DSA"));
  EXPECT_TRUE(is_refused(pkcs8({6, 3, 0x2a, 3, 4}, {}), unsupported, "type is 1.2.3.4"));
}

TEST_F(CurveKeyFile, EachLoaderNamesTheOtherKindOfKey) {
  const ErrorCode unsupported = ErrorCode::unsupported_key;
  const RsaKey& rsa = rsa_key(1024);
  EXPECT_TRUE(refused([&] { PrivateKey::parse(rsa.der); }, unsupported, "is RSA, not an elliptic"));
  EXPECT_TRUE(refused([&] { PublicKey::parse(as_bytes(rsa.public_key.pem())); }, unsupported,
                      "is RSA, not an elliptic"));
  EXPECT_TRUE(refused([&] { rsa::PrivateKey::parse(as_bytes(p256.pem())); }, unsupported,
                      "is EC, not RSA"));

  const std::string both = rsa.private_key.pem() + p256.pem();
  EXPECT_TRUE(is_refused(as_bytes(both), ErrorCode::invalid_argument, "holds 2 private keys"));
  EXPECT_EQ(parse_private_key(as_bytes(both), {nullptr, 0}).index(), 0U);
  EXPECT_EQ(parse_private_key(as_bytes(both), {nullptr, 1}).index(), 1U);
}

// What loads despite the damage, say in a field that nothing uses, must be the same key.
TEST_F(CurveKeyFile, DamageNeverYieldsAnotherKey) {
  for (const std::string& clean :
       {private_key_file(evp(p256), "DER", "PrivateKeyInfo"),
        private_key_file(spelled_out(evp(p256)), "DER", "type-specific")}) {
    std::size_t refusals = 0;
    for (std::size_t place = 0; place < clean.size(); ++place) {
      EXPECT_TRUE(is_refused(as_bytes(clean).first(place), ErrorCode::malformed_key, ""));
      ByteString file = copy_of(as_bytes(clean));
      file[place] ^= 1U << random.below(8);
      try {
        EXPECT_EQ(PrivateKey::parse(file).pem(), p256.pem()) << place;
      } catch (const Error& error) {
        EXPECT_NE(error.code(), ErrorCode::internal) << error.what();
        ++refusals;
      }
    }
    EXPECT_GT(refusals, clean.size() * 3 / 4);
  }
}

TEST_F(CurveKeyFile, LoadNamesThePathInItsErrors) {
  const std::string path = testing::TempDir() + "residua-no-such-key";
  EXPECT_TRUE(refused([&] { PrivateKey::load(path); }, ErrorCode::io, path + ": cannot read"));
  EXPECT_TRUE(refused([&] { PublicKey::load(path); }, ErrorCode::io, path + ": cannot read"));
  EXPECT_TRUE(refused([&] { load_private_key(path); }, ErrorCode::io, path + ": cannot read"));
  EXPECT_TRUE(refused([&] { load_public_key(path); }, ErrorCode::io, path + ": cannot read"));
}

TEST(CurveKey, PublicKeysAtTheEdgesOfTheRangeAreOpenssls) {
  for (const Curve curve : kWeierstrassCurves) {
    for (const PrivateKey& key : edge_keys(curve)) {
      EXPECT_EQ(copy_of(key.public_key().bytes()), openssl::public_key(curve, key.secret()))
          << ec::curve_name(curve) << ", " << from_bytes(key.secret());
    }
  }
}

TEST(CurveKey, SecretsOutOfRangeAreRefused) {
  for (const Curve curve : ec::kCurves) {
    const std::size_t size = ec::curve_size(curve);
    for (const std::size_t wrong : {std::size_t{0}, size - 1, size + 1}) {
      EXPECT_THROW(PrivateKey::from_bytes(curve, ByteString(wrong, 1)), Error);
    }
  }
  for (const Curve curve : kWeierstrassCurves) {
    const mpz_class n = openssl::domain(curve).n;
    EXPECT_THROW(key_of(curve, 0), Error);
    EXPECT_THROW(key_of(curve, n), Error);
    EXPECT_THROW(key_of(curve, n + 1), Error);
  }
  EXPECT_THROW(key_of(Curve::sm2, openssl::domain(Curve::sm2).n - 1), Error);
}

TEST(CurveKey, CurvesHaveNames) {
  for (const Curve curve : ec::kCurves) EXPECT_EQ(ec::curve_named(ec::curve_name(curve)), curve);
  EXPECT_EQ(ec::curve_named("prime256v1"), Curve::p256);
  EXPECT_EQ(ec::curve_named("P-384"), Curve::p384);
  EXPECT_EQ(ec::curve_named("Ed25519"), Curve::ed25519);
  EXPECT_EQ(ec::curve_named("P-521"), std::nullopt);
}

using Generation = CurveTest;

TEST_P(Generation, KeysDifferAndUseEveryBit) {
  for (const Curve curve : ec::kCurves) {
    std::set<ByteString> secrets;
    mpz_class ever_set = 0;
    for (const std::size_t count : {1, 1, 100, 100}) {
      for (const PrivateKey& key : ec::generate(engine(), curve, count)) {
        secrets.insert(copy_of(key.secret()));
        ever_set |= from_bytes(key.secret());
      }
    }
    EXPECT_EQ(secrets.size(), 202U);
    EXPECT_EQ(to_bytes(ever_set), ByteString(ec::curve_size(curve), 0xff));
  }
  EXPECT_TRUE(refused([&] { ec::generate(engine(), Curve::p256, ec::kMaxGeneratedKeys + 1); },
                      ErrorCode::invalid_argument, ""));
}

RESIDUA_ON_CURVE_BACKENDS(Generation);

}  // namespace
}  // namespace residua::test
