// OpenSSL's EVP vectors, which include those for implicit rejection.
#include <map>

#include "rsa/vectors_fixture.hpp"

namespace residua::test {
namespace {

using rsa::EncryptionPadding;
using rsa::SignaturePadding;

// One stanza, in Residua's terms.
struct Case {
  enum class Kind : std::uint8_t { sign, verify, decrypt };

  Kind kind;
  std::string key_file;
  rsa::SignatureOptions signature_options;
  rsa::EncryptionOptions encryption_options;
};

using Names = std::map<std::string, std::string>;

Names controls_of(const Record& record) {
  Names controls;
  for (const std::string& control : record.all("Ctrl")) {
    const std::size_t colon = control.find(':');
    controls[control.substr(0, colon)] = control.substr(colon + 1);
  }
  return controls;
}

std::optional<rsa::SignatureOptions> signature_options(Names controls, bool pss_key) {
  rsa::SignatureOptions options;
  const std::string& mode = controls["rsa_padding_mode"];
  const std::string& digest = controls["digest"];
  const std::string& salt = controls["rsa_pss_saltlen"];
  // With no padding, OpenSSL refuses a hash and Residua ignores it.
  if (mode == "none") {
    return digest.empty() ? std::optional(signing(SignaturePadding::none)) : std::nullopt;
  }
  if (!mode.empty())
    options.padding = mode == "pss" ? SignaturePadding::pss : SignaturePadding::pkcs1;
  if (!digest.empty() || !pss_key) {
    options.hash = hash_spelled(digest.empty() ? "sha1" : digest);
    if (!options.hash) return std::nullopt;
  }
  options.mgf1_hash = hash_spelled(controls["rsa_mgf1_md"]);
  if (!salt.empty() && std::isdigit(salt[0]) != 0) options.salt_length = std::stoul(salt);
  return options;
}

std::optional<Case> applicable_case(const Record& record, const Names& key_files) {
  if (record.text("Availablein") == "fips") return std::nullopt;
  const auto& [operation, argument] =
      record.fields.at(record.all("Availablein").size() + record.all("FIPSversion").size());
  const bool hashes = operation.find("Digest") != std::string::npos;
  const std::string key = hashes ? record.text("Key") : argument;
  Names controls = controls_of(record);
  if (!key_files.contains(key) || controls.contains("rsa_pkcs1_implicit_rejection")) {
    return std::nullopt;
  }
  if (operation == "Decrypt") {
    const bool oaep = controls["rsa_padding_mode"] == "oaep";
    return Case{Case::Kind::decrypt,
                key_files.at(key),
                {},
                encrypting(oaep ? EncryptionPadding::oaep : EncryptionPadding::pkcs1, Hash::sha1)};
  }
  if (!operation.ends_with("Sign") && !operation.ends_with("Verify")) return std::nullopt;
  if (hashes) controls["digest"] = argument;
  auto options = signature_options(controls, key == "RSA-PSS-DEFAULT");
  if (!options) return std::nullopt;
  options->prehashed = !hashes;
  return Case{operation.ends_with("Sign") ? Case::Kind::sign : Case::Kind::verify,
              key_files.at(key),
              *options,
              {}};
}

class OpensslVectors : public VectorsTest {
 protected:
  // Whether the operation succeeds. If it does, its output must be the stanza's.
  bool succeeds(const Case& test, const Record& record) {
    const Batch input{record.bytes("Input")};
    const Batch output{record.bytes("Output")};
    const Bytes file = as_bytes(test.key_file);
    if (test.kind == Case::Kind::verify) {
      return verify(rsa::PublicKey::parse(file), input, output, test.signature_options) ==
             Statuses{Status::ok};
    }
    const auto key = rsa::PrivateKey::parse(file);
    const Outcome outcome = test.kind == Case::Kind::sign
                                ? sign(key, input, test.signature_options)
                                : decrypt(key, input, test.encryption_options);
    if (outcome.statuses[0] != Status::ok) return false;
    EXPECT_EQ(outcome.items, output);
    return true;
  }

  void check_file(const std::string& file) {
    Names key_files;
    for (const Record& record : read_records(file)) {
      SCOPED_TRACE(record.place);
      if (!record.other_lines.empty()) {
        key_files[record.fields.back().second] = record.other_lines;
        continue;
      }
      const std::optional<Case> test = applicable_case(record, key_files);
      if (!test || !take_case()) continue;
      const std::string result = record.text("Result");
      if (result.ends_with("CTRL_ERROR") || result.ends_with("INIT_ERROR")) {
        EXPECT_THROW(succeeds(*test, record), Error);
      } else {
        EXPECT_EQ(succeeds(*test, record), result.empty());
      }
    }
  }
};

TEST_P(OpensslVectors, SignaturesDecryptionAndImplicitRejection) {
  check_file("rsa-sign/evppkey_rsa.txt");
  check_file("rsa-decrypt/evppkey_rsa_common.txt");
  EXPECT_GE(applicable_cases(), 221);
}

RESIDUA_ON_EVERY_BACKEND(OpensslVectors);

}  // namespace
}  // namespace residua::test
