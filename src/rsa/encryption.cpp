// encrypt() and decrypt(): RFC 8017, section 7.
#include "rsa/padding/encryption.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "residua/rsa.hpp"
#include "rsa/codec.hpp"
#include "rsa/padding/random.hpp"

namespace residua::rsa {
namespace {

// Some senders drop a v1.5 ciphertext's leading zeros, and OpenSSL accepts that. No honest one has
// more than this many, so a shorter ciphertext is reported instead of decrypting to noise.
constexpr std::size_t kMaxDroppedZeros = 8;

Oaep oaep_for(const EncryptionOptions& options) {
  return {options.hash, options.mgf1_hash.value_or(options.hash), options.label};
}

template <class Key>
std::size_t check_batch(Keys<Key> keys, std::size_t count, const EncryptionOptions& options,
                        const Oaep& oaep) {
  const bool uses_oaep = options.padding == EncryptionPadding::oaep;
  if (!uses_oaep && (options.mgf1_hash || !options.label.empty())) {
    refuse_argument("a label or an MGF1 hash needs oaep padding");
  }
  return check_keys(keys, count, [&](const PublicKeyData& key) {
    if (key.pss_only) refuse_argument("an RSA-PSS key is for signatures only");
    if (uses_oaep && key.modulus_bytes.size() < oaep.overhead()) {
      refuse_argument("a " + std::to_string(key.numbers.bits) +
                      "-bit key is too short for oaep padding with " +
                      std::string(hash_name(options.hash)));
    }
  });
}

class Encrypter final : public ResultsCodec {
 public:
  Encrypter(Items messages, Results& ciphertexts, EncryptionPadding padding, const Oaep& oaep)
      : ResultsCodec(ciphertexts), messages_(messages), padding_(padding), oaep_(oaep) {}

  Status encode(std::size_t item, std::span<std::uint8_t> block) override {
    const Bytes message = messages_[item];
    if (padding_ == EncryptionPadding::none) return copy_whole_block(message, block);

    const bool uses_oaep = padding_ == EncryptionPadding::oaep;
    const std::size_t overhead = uses_oaep ? oaep_.overhead() : kPkcs1Overhead;
    if (message.size() > block.size() - overhead) return Status::message_too_long;

    std::array<std::uint8_t, kMaxKeyBits / 8> storage;
    const auto random =
        std::span(storage).first(uses_oaep ? oaep_.seed_size() : block.size() - message.size() - 3);
    if (uses_oaep) {
      draw_random(random);
      oaep_.pad(message, random, block);
    } else {
      draw_nonzero_random(random);
      pad_pkcs1_encryption(message, random, block);
    }
    wipe(random.data(), random.size());
    return Status::ok;
  }

 private:
  Items messages_;
  EncryptionPadding padding_;
  const Oaep& oaep_;
};

class Decrypter final : public ResultsCodec {
 public:
  Decrypter(Keys<PrivateKey> keys, Items ciphertexts, Results& messages, EncryptionPadding padding,
            const Oaep& oaep)
      : ResultsCodec(messages),
        keys_(keys),
        ciphertexts_(ciphertexts),
        padding_(padding),
        oaep_(oaep) {}

  Status encode(std::size_t item, std::span<std::uint8_t> block) override {
    const Bytes ciphertext = ciphertexts_[item];
    if (padding_ == EncryptionPadding::pkcs1 && ciphertext.size() < block.size()) {
      const std::size_t dropped = std::min(block.size() - ciphertext.size(), kMaxDroppedZeros);
      std::ranges::fill(block.first(dropped), 0);
      block = block.subspan(dropped);
    }
    return copy_whole_block(ciphertext, block);
  }

  void decode(std::size_t item, std::span<std::uint8_t> block) override {
    if (const std::optional<Bytes> message = unpad(item, block)) {
      deliver(item, *message);
    } else {
      fail(item, Status::decryption_failed);
    }
  }

 private:
  [[nodiscard]] std::optional<Bytes> unpad(std::size_t item, std::span<std::uint8_t> block) const {
    switch (padding_) {
      case EncryptionPadding::oaep:
        return oaep_.unpad(block);
      case EncryptionPadding::pkcs1:
        return unpad_pkcs1_encryption(keys_[item].data().rejection_key, ciphertexts_[item], block);
      case EncryptionPadding::none:
        return block;
    }
    return std::nullopt;
  }

  Keys<PrivateKey> keys_;
  Items ciphertexts_;
  EncryptionPadding padding_;
  const Oaep& oaep_;
};

}  // namespace

void encrypt(const Engine& engine, Keys<PublicKey> keys, Items messages, Results& ciphertexts,
             const EncryptionOptions& options) {
  const Oaep oaep = oaep_for(options);
  reset_results(ciphertexts, messages, check_batch(keys, messages.size(), options, oaep));
  if (messages.size() == 0) return;
  Encrypter encrypter(messages, ciphertexts, options.padding, oaep);
  apply_public(engine, keys, messages.size(), encrypter, Secrecy::secret_blocks);
}

void decrypt(const Engine& engine, Keys<PrivateKey> keys, Items ciphertexts, Results& messages,
             const EncryptionOptions& options) {
  const Oaep oaep = oaep_for(options);
  reset_results(messages, ciphertexts, check_batch(keys, ciphertexts.size(), options, oaep));
  if (ciphertexts.size() == 0) return;
  Decrypter decrypter(keys, ciphertexts, messages, options.padding, oaep);
  apply_private(engine, keys, ciphertexts.size(), decrypter);
}

}  // namespace residua::rsa
