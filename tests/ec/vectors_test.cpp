// The published vectors, on the curves that Residua has.
#include "support/vectors.hpp"

#include <map>
#include <sstream>

#include "ec/fixture.hpp"
#include "residua/keys.hpp"

namespace residua::test {
namespace {

// Of 20, 28, 32, 48 or 64 bytes.
Hash hash_sized(std::size_t size) { return *std::ranges::find(kHashes, size, digest_size); }

// A message and its options, from Botan's name for a hash: "SHA-256", "Raw(SHA-256)" or "Raw".
struct BotanInput {
  ByteString message;
  ec::SignatureOptions options;
};

BotanInput botan_input(const Record& record) {
  const std::string hash = record.text("Hash");
  ByteString message = record.bytes("Msg");
  if (const auto known = hash_spelled(hash)) return {message, with_raw_format(with_hash(*known))};
  // "Raw" takes nonces from SHA-512. Bytes past the order's length count for nothing.
  if (hash == "Raw" || message.size() == 40) message.resize(64);
  return {message, with_raw_format(with_digests(hash_sized(message.size())))};
}

// One of OpenSSL's files: named keys, and stanzas that use them.
class EvpFile {
 public:
  explicit EvpFile(const std::string& path) : records(read_records(path)) {
    std::erase_if(records, [](const Record& record) {
      return record.fields.empty() || record.text("Availablein") == "fips";
    });
    for (const Record& record : records) {
      try {
        read_key(record);
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::unsupported_key) << record.place << ": " << error.what();
      }
    }
  }

  std::vector<Record> records;
  std::map<std::string, ec::PrivateKey> private_keys;
  std::map<std::string, ec::PublicKey> public_keys;  // of the private keys too

 private:
  void read_key(const Record& record) {
    if (record.has("PrivateKey")) {
      add(record.text("PrivateKey"), ec::PrivateKey::parse(as_bytes(record.other_lines)));
    } else if (record.has("PublicKey")) {
      public_keys.emplace(record.text("PublicKey"),
                          ec::PublicKey::parse(as_bytes(record.other_lines)));
    }
    std::istringstream raw(record.text("PrivateKeyRaw") + record.text("PublicKeyRaw"));
    std::array<std::string, 3> parts;
    for (std::string& part : parts) std::getline(raw, part, ':');
    const auto& [name, type, hex] = parts;
    const std::optional<Curve> curve = ec::curve_named(type);
    if (curve && record.has("PrivateKeyRaw")) {
      add(name, ec::PrivateKey::from_bytes(*curve, from_hex(hex)));
    } else if (curve) {
      public_keys.emplace(name, ec::PublicKey::from_bytes(*curve, from_hex(hex)));
    }
  }

  void add(const std::string& name, const ec::PrivateKey& key) {
    private_keys.emplace(name, key);
    public_keys.emplace(name, key.public_key());
  }
};

// A stanza that signs or verifies, in Residua's terms.
struct EvpSignature {
  std::string key;
  bool signs;
  ec::SignatureOptions options;
};

std::optional<EvpSignature> evp_signature(const Record& record) {
  const auto& [operation, argument] =
      record.fields.at(record.all("Availablein").size() + record.all("FIPSversion").size());
  const bool signs = operation.ends_with("Sign");
  if (!signs && !operation.ends_with("Verify")) return std::nullopt;
  // This error is about OpenSSL's streaming interface.
  if (record.text("Result") == "DIGESTUPDATE_ERROR") return std::nullopt;

  const bool hashes = operation.find("Digest") != std::string::npos;
  EvpSignature stanza{hashes ? record.text("Key") : argument, signs, {}};
  std::string hash = hashes ? argument : "NULL";
  for (const std::string& control : record.all("Ctrl")) {
    if (control.starts_with("digest:")) hash = control.substr(control.find(':') + 1);
    if (control.starts_with("instance:") && control != "instance:Ed25519") return std::nullopt;
  }
  stanza.options.hash = hash_spelled(hash);
  if (!stanza.options.hash && hash != "NULL") return std::nullopt;
  stanza.options.prehashed = !hashes;
  stanza.options.deterministic = record.has("NonceType");
  return stanza;
}

class Vectors : public CurveTest {
 protected:
  void SetUp() override {
    RESIDUA_SKIP_WITHOUT_VECTORS();
    CurveTest::SetUp();
  }

  bool verifies(const ec::PublicKey& key, const ByteString& message, const ByteString& signature,
                const ec::SignatureOptions& options) {
    return verify(key, {message}, {signature}, options).at(0) == Status::ok;
  }

  // Returns the number of stanzas that applied.
  int run_evp_file(const std::string& path) {
    const EvpFile file(path);
    int count = 0;
    for (const Record& record : file.records) {
      SCOPED_TRACE(record.place);
      count += static_cast<int>(run_key_pair(file, record) || run_agreement(file, record) ||
                                run_signature(file, record));
    }
    return count;
  }

 private:
  static bool run_key_pair(const EvpFile& file, const Record& record) {
    const std::string pair = record.text("PrivPubKeyPair");
    const auto key = file.private_keys.find(pair.substr(0, pair.find(':')));
    if (key == file.private_keys.end()) return false;
    const ec::PublicKey& claimed = file.public_keys.at(pair.substr(pair.find(':') + 1));
    EXPECT_EQ(key->second.public_key().pem() == claimed.pem(), !record.has("Result"));
    return true;
  }

  bool run_agreement(const EvpFile& file, const Record& record) {
    const auto key = file.private_keys.find(record.text("Derive"));
    if (key == file.private_keys.end()) return false;
    const Batch peers{copy_of(file.public_keys.at(record.text("PeerKey")).bytes())};
    if (ec::can_derive(key->second.curve())) {
      EXPECT_EQ(derive(key->second, peers).all_ok(), Batch{record.bytes("SharedSecret")});
    }
    return ec::can_derive(key->second.curve());
  }

  bool run_signature(const EvpFile& file, const Record& record) {
    const std::optional<EvpSignature> stanza = evp_signature(record);
    if (!stanza || !file.public_keys.contains(stanza->key)) return false;
    const ByteString input = record.bytes("Input");
    const ByteString output = record.bytes("Output");
    bool succeeded = false;
    try {
      succeeded = stanza->signs
                      ? sign(file.private_keys.at(stanza->key), {input}, stanza->options).items ==
                                Batch{output} &&
                            !output.empty()
                      : verifies(file.public_keys.at(stanza->key), input, output, stanza->options);
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::invalid_argument) << error.what();
    }
    EXPECT_EQ(succeeded, !record.has("Result"));
    return true;
  }
};

TEST_P(Vectors, OpensslEcdsa) {
  EXPECT_EQ(run_evp_file("ecdsa/evppkey_ecdsa.txt"), 14);
  EXPECT_EQ(run_evp_file("ecdsa/evppkey_ecdsa_rfc6979.txt"), 62);
}

TEST_P(Vectors, OpensslEcdh) {
  EXPECT_EQ(run_evp_file("ecdh/evppkey_ecc.txt"), 14);
  EXPECT_EQ(run_evp_file("ecdh/evppkey_ecdh.txt"), 32);
}

TEST_P(Vectors, OpensslEd25519) { EXPECT_EQ(run_evp_file("eddsa/evppkey_ecx.txt"), 34); }
TEST_P(Vectors, OpensslSm2) { EXPECT_EQ(run_evp_file("sm2/evppkey_sm2.txt"), 4); }
TEST_P(Vectors, OpensslLadders) { EXPECT_EQ(run_evp_file("x25519-x448/evppkey_ecx.txt"), 21); }

// The nonces cannot be chosen, so these are verified.
TEST_P(Vectors, EcdsaWithGivenNonces) {
  int count = 0;
  for (const Record& record : read_inheriting_records("ecdsa/ecdsa_prob.vec", "Signature")) {
    const std::optional<Curve> curve = ec::curve_named(record.text("Group"));
    if (!curve) continue;
    const auto [message, options] = botan_input(record);
    EXPECT_TRUE(verifies(key_of(*curve, record.number("X")).public_key(), message,
                         record.bytes("Signature"), options))
        << record.place;
    ++count;
  }
  EXPECT_EQ(count, 145);
}

TEST_P(Vectors, Rfc6979) {
  int count = 0;
  for (const Record& record : read_inheriting_records("ecdsa/ecdsa_rfc6979.vec", "Signature")) {
    const std::optional<Curve> curve = ec::curve_named(record.text("Group"));
    if (!curve) continue;
    const auto [message, options] = botan_input(record);
    EXPECT_EQ(sign(key_of(*curve, record.number("X")), {message}, with_rfc6979(options)).all_ok(),
              Batch{record.bytes("Signature")})
        << record.place;
    ++count;
  }
  EXPECT_EQ(count, 27);
}

TEST_P(Vectors, EcdsaWithAwkwardDigests) {
  const std::vector<Record> records = read_records("ecdsa/ecdsa_verify.vec");
  for (const Record& record : records) {
    const Curve curve = ec::curve_named(record.text("Group")).value();
    const ByteString point =
        joined({ByteString{4}, raw_signature(curve, record.number("Px"), record.number("Py"))});
    const auto [digest, options] = botan_input(record);
    EXPECT_EQ(verify(curve, {point}, {digest}, {record.bytes("Signature")}, options),
              Statuses{Status::ok})
        << record.place;
  }
  EXPECT_EQ(records.size(), 10U);
}

TEST_P(Vectors, NistVerification) {
  std::map<std::pair<Curve, Hash>, std::vector<Claim>> groups;
  for (const Record& record : read_records("ecdsa/nist_sigver.vec")) {
    const std::optional<Curve> curve = ec::curve_named(record.text("Curve"));
    if (!curve) continue;
    const ByteString digest = record.bytes("Digest");
    groups[{*curve, hash_sized(digest.size())}].push_back(
        {record.place, joined({ByteString{4}, record.bytes("X"), record.bytes("Y")}), digest,
         der_of_raw(joined({record.bytes("R"), record.bytes("S")})),
         record.has("Invalid") ? Status::bad_signature : Status::ok});
  }
  std::size_t count = 0;
  for (const auto& [group, claims] : groups) {
    expect_verdicts(group.first, claims, with_digests(group.second));
    count += claims.size();
  }
  EXPECT_EQ(count, 150U);
}

TEST_P(Vectors, NistEcdh) {
  std::vector<ec::PrivateKey> keys;
  Batch peers;
  Batch secrets;
  for (const Record& record : read_inheriting_records("ecdh/ecdh.vec", "K")) {
    const std::optional<Curve> curve = ec::curve_named(record.section);
    if (!curve) continue;
    keys.push_back(key_of(*curve, record.number("Secret")));
    peers.push_back(record.bytes("CounterKey"));
    secrets.push_back(record.bytes("K"));
  }
  EXPECT_EQ(derive(keys, peers).all_ok(), secrets);
  EXPECT_EQ(keys.size(), 50U);
}

TEST_P(Vectors, Ed25519) {
  std::vector<ec::PrivateKey> keys;
  Batch points;
  Batch messages;
  Batch signatures;
  for (const Record& record : read_records("eddsa/ed25519.vec")) {
    if (record.section != "Pure") continue;
    keys.push_back(ec::PrivateKey::from_bytes(Curve::ed25519, record.bytes("Privkey")));
    points.push_back(record.bytes("Pubkey"));
    messages.push_back(record.bytes("Msg"));
    signatures.push_back(record.bytes("Signature"));
    EXPECT_EQ(copy_of(keys.back().public_key().bytes()), points.back()) << record.place;
  }
  EXPECT_EQ(sign(keys, messages).all_ok(), signatures);
  EXPECT_EQ(verify(Curve::ed25519, points, messages, signatures), all(messages, Status::ok));
  EXPECT_EQ(keys.size(), 659U);
}

// The others are on other curves, or use SHA-256.
TEST_P(Vectors, Sm2WithAGivenNonce) {
  int count = 0;
  for (const Record& record : read_inheriting_records("sm2/sm2_sig.vec", "Signature")) {
    if (record.number("P") != openssl::domain(Curve::sm2).p || record.text("Hash") != "SM3")
      continue;
    EXPECT_TRUE(verifies(key_of(Curve::sm2, record.number("x")).public_key(), record.bytes("Msg"),
                         record.bytes("Signature"),
                         with_raw_format(with_identity(record.text("Ident")))));
    ++count;
  }
  EXPECT_EQ(count, 1);
}

TEST_P(Vectors, Rfc7748) {
  std::vector<ec::PrivateKey> keys;
  Batch inputs;
  Batch outputs;
  for (const Record& record : read_records("x25519-x448/rfc7748.vec")) {
    if (!record.has("scalar")) continue;
    keys.push_back(ec::PrivateKey::from_bytes(ec::curve_named(record.section).value(),
                                              record.bytes("scalar")));
    inputs.push_back(record.bytes("input"));
    outputs.push_back(record.bytes("output"));
  }
  EXPECT_EQ(derive(keys, inputs).all_ok(), outputs);
  EXPECT_EQ(keys.size(), 12U);
}

// A chain of lone items would only make a GPU wait.
TEST_P(Vectors, Rfc7748Iterated) {
  const int most = GetParam().options.device == "gpu" ? 1 : 1000;
  int count = 0;
  for (const Record& record : read_records("x25519-x448/rfc7748.vec")) {
    if (!record.has("times") || record.number("times") > most) continue;
    const Curve curve = ec::curve_named(record.section.substr(0, record.section.find(' '))).value();
    ByteString k = little_endian(curve == Curve::x25519 ? 9 : 5, ec::curve_size(curve));
    ByteString u = k;
    for (int i = 0; i < record.number("times"); ++i) {
      u = std::exchange(k, derive(ec::PrivateKey::from_bytes(curve, k), {u}).all_ok().at(0));
    }
    EXPECT_EQ(k, record.bytes("key")) << record.place;
    ++count;
  }
  EXPECT_EQ(count, most == 1 ? 2 : 4);
}

TEST_P(Vectors, KeyFilesWorkOrAreRefusedForTheRightReason) {
  int count = 0;
  for (const KeyFileRow& row : read_key_index()) {
    SCOPED_TRACE(row.path);
    const auto load = [&] { return load_public_key(row.path, row.options()); };
    const std::optional<Curve> curve = ec::curve_named(row.type.substr(row.type.find(':') + 1));
    if (row.path.filename().string().starts_with("openssh")) {
      EXPECT_TRUE(refused(load, ErrorCode::unsupported_key, "ssh-keygen"));
    } else if (row.type.starts_with("RSA")) {
      if (row.bits < rsa::kMinKeyBits || row.bits > rsa::kMaxKeyBits) continue;
      EXPECT_EQ(std::get<rsa::PublicKey>(load()).bits(), row.bits);
    } else if (!curve) {
      EXPECT_TRUE(refused(load, ErrorCode::unsupported_key, row.type + "; the supported keys are"));
    } else {
      const auto key = std::get<ec::PublicKey>(load());
      EXPECT_EQ(key.curve(), *curve);
      ++count;
      if (!row.is_private) continue;
      const auto own = std::get<ec::PrivateKey>(load_private_key(row.path, row.options()));
      EXPECT_EQ(copy_of(key.bytes()), openssl::public_key(*curve, own.secret()));
      if (ec::can_sign(*curve)) sign_and_check(own, random.batch(2, 40));
    }
  }
  EXPECT_EQ(count, 16);
}

RESIDUA_ON_CURVE_BACKENDS(Vectors);

}  // namespace
}  // namespace residua::test
