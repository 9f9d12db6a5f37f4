// Botan's vectors, RFC 9474's, and published key files. A case applies if its key has a supported
// size and its hashes are supported; each test counts those, so that none is dropped unnoticed.
#include <iterator>

#include "hash/digest.hpp"
#include "rsa/padding/encryption.hpp"
#include "rsa/padding/signature.hpp"
#include "rsa/vectors_fixture.hpp"

namespace residua::test {
namespace {

using rsa::EncryptionPadding;
using rsa::SignaturePadding;

// "OAEP(SHA-256,MGF1(SHA-1))" has the words OAEP, SHA-256, MGF1 and SHA-1.
std::vector<std::string> words_of(std::string section) {
  std::ranges::replace_if(
      section, [](char c) { return c == '(' || c == ')' || c == ','; }, ' ');
  std::istringstream stream(section);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::optional<rsa::SignatureOptions> signature_options(const Record& record) {
  if (record.section == "Raw") return signing(SignaturePadding::none);
  const auto words =
      words_of(record.section.empty() ? "PSS " + record.text("Hash") : record.section);
  const std::optional<Hash> hash = hash_spelled(words.at(1));
  if (!hash) return std::nullopt;
  return signing(words[0] == "PSS" ? SignaturePadding::pss : SignaturePadding::pkcs1, hash);
}

rsa::EncryptionOptions encryption_options(const Record& record) {
  const auto words = words_of(record.section);
  if (words[0] == "Raw") return encrypting(EncryptionPadding::none);
  if (words[0] != "OAEP") return encrypting(EncryptionPadding::pkcs1);
  auto options = encrypting(EncryptionPadding::oaep, hash_spelled(words.at(1)).value());
  if (words.size() > 3) options.mgf1_hash = hash_spelled(words[3]).value();
  if (words.size() > 4) options.label = copy_of(as_bytes(words[4]));
  return options;
}

mpz_class modulus_of(const Record& record) {
  return record.has("N") ? record.number("N") : record.number("P") * record.number("Q");
}

bool has_supported_size(const Record& record) {
  return mpz_sizeinbase(modulus_of(record).get_mpz_t(), 2) >= rsa::kMinKeyBits;
}

RsaKey key_of(const Record& record) {
  return RsaKey(rsa_numbers({record.number("P"), record.number("Q")}, record.number("E")));
}

// Botan writes blocks as numbers.
Batch block_of(const Record& record, const char* name, const rsa::PublicKey& key) {
  return {to_bytes(from_bytes(record.bytes(name)), key.size())};
}

Batch pss_block(const rsa::PublicKey& key, Hash hash, Bytes message, Bytes salt) {
  hash::DigestBuffer buffer;
  ByteString block(key.size());
  rsa::pad_pss({hash, hash, key.bits()}, hash::digest(hash, {message}, buffer), salt, block);
  return {block};
}

class Vectors : public VectorsTest {
 protected:
  void check_signature(const Record& record, const rsa::SignatureOptions& options) {
    const bool raw = options.padding == SignaturePadding::none;
    const auto key =
        rsa::PublicKey::parse(pkcs1_public_der(modulus_of(record), record.number("E")));
    const Batch message = raw ? block_of(record, "Msg", key) : Batch{record.bytes("Msg")};
    const Batch signature = block_of(record, "Signature", key);
    EXPECT_EQ(verify(key, message, signature, options), Statuses{Status::ok});
    if (!record.has("P")) return;

    const rsa::PrivateKey signer = key_of(record).private_key;
    if (options.padding == SignaturePadding::pss) {
      const Batch block = pss_block(key, options.hash.value(), message[0], record.bytes("Nonce"));
      EXPECT_EQ(sign(signer, block, signing(SignaturePadding::none)).all_ok(), signature);
    } else {
      EXPECT_EQ(sign(signer, message, options).all_ok(), signature);
    }
  }

  void check_encryption(const Record& record, bool has_seed) {
    const RsaKey key = key_of(record);
    const rsa::EncryptionOptions options = encryption_options(record);
    const bool raw = options.padding == EncryptionPadding::none;
    const Batch ciphertext = block_of(record, "Ciphertext", key.public_key);
    Batch block = raw ? block_of(record, "Msg", key.public_key) : Batch{record.bytes("Msg")};
    EXPECT_EQ(decrypt(key.private_key, ciphertext, options).all_ok(), block);

    if (options.padding == EncryptionPadding::oaep && has_seed) {
      block[0].resize(key.public_key.size());
      rsa::Oaep(options.hash, options.hash, {})
          .pad(record.bytes("Msg"), record.bytes("Nonce"), block[0]);
    } else if (!raw) {
      return;
    }
    EXPECT_EQ(encrypt(key.public_key, block, encrypting(EncryptionPadding::none)).all_ok(),
              ciphertext);
  }
};

TEST_P(Vectors, BotanSignatures) {
  for (const char* file :
       {"rsa-sign/rsa_sig.vec", "rsa-sign/rsa_pss.vec", "rsa-sign/rsa_verify.vec"}) {
    for (const Record& record : read_inheriting_records(file, "Signature")) {
      SCOPED_TRACE(record.place);
      const auto options = signature_options(record);
      if (options && has_supported_size(record) && take_case()) check_signature(record, *options);
    }
  }
  EXPECT_GE(applicable_cases(), 386);
}

TEST_P(Vectors, BotanEncryption) {
  for (const char* file : {"rsa-decrypt/rsaes.vec", "rsa-decrypt/rsa_decrypt.vec"}) {
    for (const Record& record : read_inheriting_records(file, "Ciphertext")) {
      SCOPED_TRACE(record.place);
      if (has_supported_size(record) && take_case()) check_encryption(record, record.has("Nonce"));
    }
  }
  EXPECT_GE(applicable_cases(), 131);
}

TEST_P(Vectors, BlindSignatures) {
  for (const Record& record : read_records("blind-rsa/rfc9474.vec")) {
    if (!take_case()) continue;
    SCOPED_TRACE(record.place);
    const RsaKey key(rsa_numbers({record.number("p"), record.number("q")}, record.number("e")));
    const Batch blinded{record.bytes("blinded_msg")};
    EXPECT_EQ(sign(key.private_key, blinded, signing(SignaturePadding::none)).all_ok(),
              Batch{record.bytes("blind_sig")});

    auto options = signing(SignaturePadding::pss, Hash::sha384);
    options.salt_length = record.number("sLen").get_ui();
    const Batch message{record.bytes("input_msg")};
    EXPECT_EQ(verify(key.public_key, message, {record.bytes("sig")}, options),
              Statuses{Status::ok});
    if (record.has("encoded_msg")) {
      EXPECT_EQ(pss_block(key.public_key, Hash::sha384, message[0], record.bytes("salt")),
                Batch{record.bytes("encoded_msg")});
    }
  }
  EXPECT_EQ(applicable_cases(), 4);
}

TEST_P(Vectors, KeyFilesWorkOrAreRefusedForTheRightReason) {
  for (const KeyFileRow& row : read_key_index()) {
    SCOPED_TRACE(row.path);
    const auto load = [&] { return rsa::PublicKey::load(row.path, row.options()); };
    const std::string type = row.type.substr(0, row.type.find(':'));
    if (row.path.filename().string().starts_with("openssh")) {
      EXPECT_TRUE(refused(load, ErrorCode::unsupported_key, "ssh-keygen"));
    } else if (!type.starts_with("RSA")) {
      EXPECT_TRUE(refused(load, ErrorCode::unsupported_key, type + ","));
    } else if (row.bits < rsa::kMinKeyBits || row.bits > rsa::kMaxKeyBits) {
      EXPECT_TRUE(refused(load, ErrorCode::unsupported_key, std::to_string(row.bits) + " bits"));
    } else {
      const rsa::PublicKey key = load();
      EXPECT_EQ(key.bits(), row.bits);
      EXPECT_EQ(key.pss_only(), type == "RSA-PSS");
      if (!row.is_private || !take_case()) continue;
      const Batch messages = random.batch(2, 40);
      const Batch signatures =
          sign(rsa::PrivateKey::load(row.path, row.options()), messages).all_ok();
      EXPECT_EQ(verify(key, messages, signatures), all(messages, Status::ok));
    }
  }
  EXPECT_GE(applicable_cases(), 16);
}

RESIDUA_ON_EVERY_BACKEND(Vectors);

}  // namespace
}  // namespace residua::test
