// Key files in every form, and the reasons for refusing them.
#include <openssl/err.h>
#include <openssl/provider.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "rsa/fixture.hpp"
#include "support/key_files.hpp"

namespace residua::test {
namespace {

using rsa::PrivateKey;
using rsa::PublicKey;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

class KeyFile : public testing::Test {
 protected:
  rsa::LoadOptions with_password(const std::string& password) {
    questions = 0;
    return {[this, password] { return ++questions, password; }, std::nullopt};
  }
  static rsa::LoadOptions with_index(std::size_t index) { return {nullptr, index}; }

  static mpz_class private_modulus(const std::string& file, const rsa::LoadOptions& options = {}) {
    return from_bytes(PrivateKey::parse(as_bytes(file), options).public_key().modulus());
  }
  static mpz_class public_modulus(const std::string& file, const rsa::LoadOptions& options = {}) {
    return from_bytes(PublicKey::parse(as_bytes(file), options).modulus());
  }
  static testing::AssertionResult is_refused(const std::string& file, ErrorCode code,
                                             const char* phrase,
                                             const rsa::LoadOptions& options = {}) {
    return refused([&] { private_modulus(file, options); }, code, phrase);
  }

  void expect_protected(const std::string& file, const std::string& password) {
    EXPECT_EQ(private_modulus(file, with_password(password)), n);
    EXPECT_EQ(questions, 1);
    EXPECT_EQ(public_modulus(file, with_password(password)), n);
    EXPECT_TRUE(is_refused(file, ErrorCode::password_required, "needs a password"));
    EXPECT_TRUE(is_refused(file, ErrorCode::wrong_password, "wrong password", with_password("no")));
    EXPECT_EQ(questions, 1);
  }

  const mpz_class& n = rsa_key(1024).numbers.n;
  const mpz_class& other_n = rsa_key(1025).numbers.n;
  const EvpKey key = evp_key(rsa_key(1024).der);
  const EvpKey other = evp_key(rsa_key(1025).der);
  const std::string pem = private_key_file(key, "PEM", "PrivateKeyInfo");
  const Certificate leaf = certificate(key, "leaf", "root");
  int questions = 0;
};

TEST_F(KeyFile, PlainFormsLoadWithoutAskingForAPassword) {
  for (const char* format : {"PEM", "DER"}) {
    for (const char* structure : {"type-specific", "PrivateKeyInfo"}) {
      const std::string file = private_key_file(key, format, structure);
      EXPECT_EQ(private_modulus(file, with_password("unused")), n) << format << structure;
      EXPECT_EQ(questions, 0);
      EXPECT_EQ(public_modulus(file), n);
    }
  }
  EXPECT_EQ(ERR_peek_error(), 0U);
}

TEST_F(KeyFile, PublicFormsServeOnlyAsPublicKeys) {
  for (const char* format : {"PEM", "DER"}) {
    for (const std::string& file :
         {public_key_file(key, format, "type-specific"),
          public_key_file(key, format, "SubjectPublicKeyInfo"), certificate_file(leaf, format)}) {
      EXPECT_EQ(public_modulus(file), n) << format;
      EXPECT_TRUE(is_refused(file, ErrorCode::private_key_required, "a private key is needed"));
    }
  }
}

TEST_F(KeyFile, EncryptedFormsNeedTheirPassword) {
  const std::string password = "pass w\xc3\xb6rd";
  expect_protected(private_key_file(key, "PEM", "type-specific", "AES-128-CBC", password),
                   password);
  expect_protected(private_key_file(key, "PEM", "type-specific", "DES-EDE3-CBC", password),
                   password);
  expect_protected(private_key_file(key, "PEM", "PrivateKeyInfo", "AES-256-CBC", password),
                   password);
  expect_protected(private_key_file(key, "DER", "PrivateKeyInfo", "AES-256-CBC", password),
                   password);
  expect_protected(pkcs12_file(leaf, {{&key}, password.c_str()}), password);
  expect_protected(pkcs12_file(leaf, {{&key}, password.c_str(), NID_aes_128_cbc, false}), password);
}

// About one in 256 decrypts to valid padding.
TEST_F(KeyFile, EveryWrongPasswordIsCalledWrong) {
  const std::string file = private_key_file(key, "PEM", "type-specific", "AES-128-CBC", "right");
  for (int i = 0; i < 2000; ++i) {
    ASSERT_TRUE(is_refused(file, ErrorCode::wrong_password, "", with_password(std::to_string(i))));
  }
}

TEST_F(KeyFile, OldCiphersWorkAndStayOutOfTheApplication) {
  std::vector<std::string> files;
  {
    const LegacyCiphers legacy;
    if (!legacy) GTEST_SKIP() << "OpenSSL's legacy provider is not installed";
    const EvpKey same = evp_key(rsa_key(1024).der);
    files = {private_key_file(same, "PEM", "type-specific", "DES-CBC", "old"),
             pkcs12_file(leaf, {{&same}, "old", NID_pbe_WithSHA1And40BitRC2_CBC})};
  }
  const int before = OSSL_PROVIDER_available(nullptr, "legacy");
  for (const std::string& file : files) expect_protected(file, "old");
  EXPECT_EQ(OSSL_PROVIDER_available(nullptr, "legacy"), before);
}

TEST_F(KeyFile, Pkcs12WithoutAPasswordAsksForNone) {
  for (const char* password : {"", static_cast<const char*>(nullptr)}) {
    for (const int cipher : {NID_aes_256_cbc, NID_pbe_WithSHA1And3_Key_TripleDES_CBC, -1}) {
      EXPECT_EQ(private_modulus(pkcs12_file(leaf, {{&key}, password, cipher})), n) << cipher;
    }
  }
  const std::string trust_store = pkcs12_file(leaf, {});
  EXPECT_EQ(public_modulus(trust_store), n);
  EXPECT_TRUE(is_refused(trust_store, ErrorCode::private_key_required, "certificate"));
}

TEST_F(KeyFile, HowTheTextWasSavedChangesNothing) {
  const std::string bom = "\xef\xbb\xbf";
  for (const std::string& clean :
       {pem, private_key_file(key, "PEM", "type-specific", "AES-128-CBC", "secret")}) {
    for (const std::string& file :
         {replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), replaced(clean, "\n", "\n\n"),
          replaced(clean, "\n", " \t\n"), "key: |\n  " + replaced(clean, "\n", "\n  "), bom + clean,
          clean.substr(0, clean.size() - 1), "0 Bag Attributes\n" + clean + "Regards\n",
          "Keys start with -----BEGIN and so on.\n" + clean, "KEY=\"" + clean + "\""}) {
      EXPECT_EQ(private_modulus(file, with_password("secret")), n) << file;
    }
  }
  EXPECT_EQ(private_modulus(private_key_file(key, "DER", "PrivateKeyInfo") + "\r\n"), n);
}

TEST_F(KeyFile, AKeyMayLieBesideCertificates) {
  const std::string root = certificate_file(certificate(other, "root", "root"), "PEM");
  const std::vector files{pem + root, root + pem, root + pem + root};
  for (const std::string& file : files) {
    EXPECT_EQ(private_modulus(file), n);
    EXPECT_EQ(public_modulus(file), n);
  }
}

TEST_F(KeyFile, SeveralPrivateKeysNeedAnIndex) {
  const std::string second = private_key_file(other, "PEM", "type-specific");
  for (const std::string& file :
       {pem + second, pem + "\xef\xbb\xbf" + second, pem.substr(0, pem.size() - 1) + second,
        private_key_file(key, "DER", "PrivateKeyInfo") +
            private_key_file(other, "DER", "type-specific"),
        pkcs12_file(leaf, {{&key, &other}})}) {
    EXPECT_TRUE(is_refused(file, ErrorCode::invalid_argument, "holds 2 private keys"));
    EXPECT_EQ(private_modulus(file, with_index(0)), n);
    EXPECT_EQ(private_modulus(file, with_index(1)), other_n);
    EXPECT_TRUE(is_refused(file, ErrorCode::invalid_argument, "none has index 2", with_index(2)));
  }
}

TEST_F(KeyFile, AChainMeansItsLeafButOtherPublicKeysNeedAnIndex) {
  const std::string first = certificate_file(leaf, "PEM");
  const std::string root = certificate_file(certificate(other, "root", "root"), "PEM");
  EXPECT_EQ(public_modulus(first + root), n);
  EXPECT_EQ(public_modulus(first + root, with_index(1)), other_n);
  for (const std::string& file :
       {root + first, first + public_key_file(other, "PEM", "SubjectPublicKeyInfo")}) {
    EXPECT_TRUE(
        refused([&] { public_modulus(file); }, ErrorCode::invalid_argument, "2 public keys"));
  }
}

TEST_F(KeyFile, OtherKeyTypesAreNamed) {
  const EvpKey ec(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const EvpKey edwards(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"));
  for (const char* format : {"PEM", "DER"}) {
    for (const char* structure : {"type-specific", "PrivateKeyInfo"}) {
      EXPECT_TRUE(is_refused(private_key_file(ec, format, structure), ErrorCode::unsupported_key,
                             "is EC, not RSA"));
    }
    const std::string file = public_key_file(edwards, format, "SubjectPublicKeyInfo");
    EXPECT_TRUE(refused([&] { public_modulus(file); }, ErrorCode::unsupported_key, "ED25519"));
  }
  EXPECT_TRUE(is_refused(replaced(pem, "PRIVATE KEY", "OPENSSH PRIVATE KEY"),
                         ErrorCode::unsupported_key, "ssh-keygen -p"));
  EXPECT_TRUE(is_refused("ssh-rsa AAAAB3Nza name\n", ErrorCode::unsupported_key, "ssh-keygen -e"));
}

TEST_F(KeyFile, DamageIsNamed) {
  const ErrorCode malformed = ErrorCode::malformed_key;
  EXPECT_TRUE(is_refused("", malformed, "empty"));
  EXPECT_TRUE(is_refused("hello\n", malformed, "no whole key"));
  EXPECT_TRUE(is_refused(std::string("\xff\xfe-\0-\0", 6), malformed, "UTF-16"));
  EXPECT_TRUE(is_refused(pem.substr(0, pem.size() / 2), malformed, "cut short"));
  EXPECT_TRUE(is_refused(replaced(pem, "\n", "\\n"), malformed, "one line"));
  EXPECT_TRUE(is_refused(replaced(pem, "\nMII", "\nM*I"), malformed, "base64"));
  EXPECT_TRUE(is_refused(std::string(pem).erase(pem.find("MII") + 65, 65), malformed, "damaged"));
}

// What loads despite the damage, say in a field that nothing uses, must be the same key.
TEST_F(KeyFile, RandomDamageNeverYieldsAnotherKey) {
  Random random;
  for (const std::string& clean : {pem, private_key_file(key, "DER", "type-specific"),
                                   pkcs12_file(leaf, {{&key}, nullptr, -1, false}),
                                   pkcs12_file(leaf, {{&key}, "", NID_aes_128_cbc, false})}) {
    int refusals = 0;
    for (int round = 0; round < 300; ++round) {
      std::string file = clean;
      char& victim = file[random.below(file.size())];
      victim = static_cast<char>(victim ^ (1 << random.below(8)));
      if (round % 10 == 0) file.resize(random.below(file.size()));
      try {
        EXPECT_EQ(private_modulus(file), n);
      } catch (const Error& error) {
        EXPECT_NE(error.code(), ErrorCode::internal) << error.what();
        ++refusals;
      }
    }
    EXPECT_GT(refusals, 100);
  }
}

TEST_F(KeyFile, LimitsAreEnforced) {
  std::string file = pem;
  file.resize(rsa::kMaxKeyFileBytes, '\n');
  EXPECT_EQ(private_modulus(file), n);
  EXPECT_TRUE(is_refused(file + '\n', ErrorCode::unsupported_key, "limit of 1048576 bytes"));
  EXPECT_TRUE(refused([] { PrivateKey::load("/dev/zero"); }, ErrorCode::unsupported_key, "limit"));
  EXPECT_TRUE(is_refused(key_file_claiming_iterations(key, 2'000'000'000),
                         ErrorCode::unsupported_key, "iterations", with_password("x")));
}

TEST_F(KeyFile, LoadNamesThePathInItsErrors) {
  const std::string path = testing::TempDir() + "residua-key-" + std::to_string(getpid());
  std::ofstream(path) << std::string(40'000, '\n') << pem;
  EXPECT_EQ(from_bytes(PrivateKey::load(path).public_key().modulus()), n);
  std::filesystem::remove(path);
  EXPECT_TRUE(refused([&] { PublicKey::load(path); }, ErrorCode::io,
                      path + ": cannot read the key file: No such file"));
  EXPECT_TRUE(refused([] { PublicKey::load(testing::TempDir()); }, ErrorCode::io, "directory"));
}

TEST_F(KeyFile, PublicPemIsOpensslsAndKeepsPssRestrictions) {
  const RsaKey& plain = rsa_key(1024);
  for (const ByteString& der : {plain.der, pss_key_der(plain, std::nullopt),
                                pss_key_der(plain, PssLimits{"sha1", "sha1", 20}),
                                pss_key_der(plain, PssLimits{"sha384", "sha256", 40})}) {
    const PublicKey loaded = PublicKey::parse(der);
    EXPECT_EQ(loaded.pem(), public_key_file(evp_key(der), "PEM", "SubjectPublicKeyInfo"));
    EXPECT_EQ(loaded.pss_only(), der != plain.der);
    EXPECT_EQ(PublicKey::parse(as_bytes(loaded.pem())).required_hash(), loaded.required_hash());
  }
}

TEST_F(KeyFile, PrivatePemIsOpensslsAndKeepsPssRestrictions) {
  const RsaKey& plain = rsa_key(1024);
  std::vector<ByteString> keys{pss_key_der(plain, std::nullopt),
                               pss_key_der(plain, PssLimits{"sha384", "sha256", 40}),
                               rsa_key_with_primes({342, 341, 341}).der};
  // Between them, these have every length of padding, with and without a sign byte.
  for (unsigned bits = 1024; bits < 1040; ++bits) keys.push_back(rsa_key(bits).der);
  for (const ByteString& der : keys) {
    EXPECT_EQ(PrivateKey::parse(der).pem(),
              private_key_file(evp_key(der), "PEM", "PrivateKeyInfo"));
  }
}

TEST_F(KeyFile, UnusablePssRestrictionsAreRefused) {
  const auto load = [](const PssLimits& limits) {
    return [limits] { PrivateKey::parse(pss_key_der(rsa_key(1024), limits)); };
  };
  EXPECT_TRUE(refused(load({"sha512", "sha512", 63}), ErrorCode::malformed_key, "salt length"));
  EXPECT_TRUE(refused(load({"sha512-256", "sha256", 0}), ErrorCode::unsupported_key, "sha512-256"));
}

}  // namespace
}  // namespace residua::test
