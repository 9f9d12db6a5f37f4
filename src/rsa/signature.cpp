// sign() and verify(): RFC 8017, section 8.
#include "rsa/padding/signature.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "hash/digest.hpp"
#include "residua/rsa.hpp"
#include "rsa/codec.hpp"
#include "rsa/padding/random.hpp"

namespace residua::rsa {
namespace {

// The options, completed from a key and the defaults. Cheap enough to work out for each item.
class Scheme {
 public:
  Scheme(const PublicKeyData& key, const SignatureOptions& options)
      : key_(key),
        options_(options),
        padding_(options.padding.value_or(key.pss_only ? SignaturePadding::pss
                                                       : SignaturePadding::pkcs1)),
        hash_(options.hash.value_or(key.pss_restrictions ? key.pss_restrictions->hash
                                                         : Hash::sha256)) {}

  [[nodiscard]] SignaturePadding padding() const { return padding_; }
  [[nodiscard]] Hash hash() const { return hash_; }

  [[nodiscard]] PssShape pss_shape() const {
    const Hash implied = key_.pss_restrictions ? key_.pss_restrictions->mgf1_hash : hash_;
    return {hash_, options_.mgf1_hash.value_or(implied), key_.numbers.bits};
  }
  [[nodiscard]] std::size_t signing_salt_length() const {
    return options_.salt_length.value_or(
        key_.pss_restrictions ? key_.pss_restrictions->min_salt_length : digest_size(hash_));
  }
  [[nodiscard]] SaltRange accepted_salt_lengths() const {
    if (options_.salt_length) return {*options_.salt_length, *options_.salt_length};
    return {key_.pss_restrictions ? key_.pss_restrictions->min_salt_length : 0,
            pss_shape().max_salt_length()};
  }

  [[nodiscard]] Status check_message(Bytes message, std::size_t block_size) const {
    if (padding_ == SignaturePadding::none) {
      return message.size() == block_size ? Status::ok : Status::wrong_length;
    }
    const bool fits = !options_.prehashed || message.size() == digest_size(hash_);
    return fits ? Status::ok : Status::wrong_digest_length;
  }
  Bytes digest(Bytes message, hash::DigestBuffer& buffer) const {
    return options_.prehashed ? message : hash::digest(hash_, {message}, buffer);
  }

  void check_for_signing() const { check(signing_salt_length()); }
  void check_for_verifying() const { check(accepted_salt_lengths().min); }

 private:
  void check(std::size_t salt_length) const {
    if (padding_ == SignaturePadding::pkcs1 && key_.pss_only) {
      refuse_argument("an RSA-PSS key cannot be used with pkcs1 padding");
    }
    if (padding_ != SignaturePadding::pss) {
      if (options_.salt_length || options_.mgf1_hash) {
        refuse_argument("a salt length or an MGF1 hash needs pss padding");
      }
      return;
    }
    const PssShape shape = pss_shape();
    if (key_.pss_restrictions) check_restrictions(*key_.pss_restrictions, shape, salt_length);
    if (salt_length > shape.max_salt_length()) {
      refuse_argument("a salt of " + std::to_string(salt_length) + " bytes does not fit a " +
                      std::to_string(shape.modulus_bits) + "-bit key with " +
                      std::string(hash_name(hash_)) + "; the longest salt length is " +
                      std::to_string(shape.max_salt_length()));
    }
  }

  static void check_restrictions(const PssRestrictions& allowed, const PssShape& shape,
                                 std::size_t salt_length) {
    const auto require = [](const char* role, Hash required, Hash chosen) {
      if (chosen == required) return;
      refuse_argument("this RSA-PSS key allows only " + std::string(hash_name(required)) +
                      " as its " + role + ", not " + std::string(hash_name(chosen)));
    };
    require("hash", allowed.hash, shape.hash);
    require("MGF1 hash", allowed.mgf1_hash, shape.mgf1_hash);
    if (salt_length < allowed.min_salt_length) {
      refuse_argument("this RSA-PSS key needs a salt of at least " +
                      std::to_string(allowed.min_salt_length) + " bytes");
    }
  }

  const PublicKeyData& key_;
  const SignatureOptions& options_;
  SignaturePadding padding_;
  Hash hash_;
};

class Signer final : public ResultsCodec {
 public:
  Signer(Keys<PrivateKey> keys, Items messages, Results& signatures,
         const SignatureOptions& options)
      : ResultsCodec(signatures), keys_(keys), messages_(messages), options_(options) {}

  Status encode(std::size_t item, std::span<std::uint8_t> block) override {
    const Scheme scheme(public_data(keys_[item]), options_);
    const Bytes message = messages_[item];
    const Status status = scheme.check_message(message, block.size());
    if (status != Status::ok) return status;

    hash::DigestBuffer buffer;
    switch (scheme.padding()) {
      case SignaturePadding::pkcs1:
        pad_pkcs1_signature(scheme.hash(), scheme.digest(message, buffer), block);
        break;
      case SignaturePadding::pss: {
        std::array<std::uint8_t, kMaxKeyBits / 8> storage;
        const auto salt = std::span(storage).first(scheme.signing_salt_length());
        draw_random(salt);
        declassify(salt.data(), salt.size());  // Anyone can read it from the signature.
        pad_pss(scheme.pss_shape(), scheme.digest(message, buffer), salt, block);
        break;
      }
      case SignaturePadding::none:
        std::ranges::copy(message, block.begin());
        break;
    }
    return Status::ok;
  }

 private:
  Keys<PrivateKey> keys_;
  Items messages_;
  SignatureOptions options_;
};

// The message is hashed in decode(), so nothing is kept for an item while the device has it.
class Verifier final : public Codec {
 public:
  Verifier(Keys<PublicKey> keys, Items messages, Items signatures, std::span<Status> verdicts,
           const SignatureOptions& options)
      : keys_(keys),
        messages_(messages),
        signatures_(signatures),
        verdicts_(verdicts),
        options_(options) {}

  Status encode(std::size_t item, std::span<std::uint8_t> block) override {
    return copy_whole_block(signatures_[item], block);
  }

  void decode(std::size_t item, std::span<std::uint8_t> block) override {
    const Scheme scheme(keys_[item].data(), options_);
    const Bytes message = messages_[item];
    Status status = scheme.check_message(message, block.size());
    if (status == Status::ok && !matches(scheme, message, block)) status = Status::bad_signature;
    verdicts_[item] = status;
  }

  void fail(std::size_t item, Status status) override { verdicts_[item] = status; }

 private:
  static bool matches(const Scheme& scheme, Bytes message, std::span<std::uint8_t> block) {
    hash::DigestBuffer buffer;
    switch (scheme.padding()) {
      case SignaturePadding::pkcs1:
        return is_pkcs1_signature(scheme.hash(), scheme.digest(message, buffer), block);
      case SignaturePadding::pss:
        return is_pss_signature(scheme.pss_shape(), scheme.digest(message, buffer),
                                scheme.accepted_salt_lengths(), block);
      case SignaturePadding::none:
        return std::ranges::equal(message, block);
    }
    return false;
  }

  Keys<PublicKey> keys_;
  Items messages_;
  Items signatures_;
  std::span<Status> verdicts_;
  SignatureOptions options_;
};

}  // namespace

void sign(const Engine& engine, Keys<PrivateKey> keys, Items messages, Results& signatures,
          const SignatureOptions& options) {
  const std::size_t longest = check_keys(keys, messages.size(), [&](const PublicKeyData& key) {
    Scheme(key, options).check_for_signing();
  });
  reset_results(signatures, messages, longest);
  if (messages.size() == 0) return;
  Signer signer(keys, messages, signatures, options);
  apply_private(engine, keys, messages.size(), signer);
}

void verify(const Engine& engine, Keys<PublicKey> keys, Items messages, Items signatures,
            std::vector<Status>& verdicts, const SignatureOptions& options) {
  // First, so that no exception leaves an earlier batch's `ok` behind.
  verdicts.assign(messages.size(), Status::bad_signature);
  require_equal_counts(messages.size(), "messages", signatures.size(), "signatures");
  check_keys(keys, messages.size(),
             [&](const PublicKeyData& key) { Scheme(key, options).check_for_verifying(); });
  if (messages.size() == 0) return;
  Verifier verifier(keys, messages, signatures, verdicts, options);
  apply_public(engine, keys, messages.size(), verifier, Secrecy::public_blocks);
}

Hash signature_hash(const PublicKey& key, const SignatureOptions& options) {
  return Scheme(key.data(), options).hash();
}

}  // namespace residua::rsa
