// RSA in batches (RFC 8017). Keys are cheap to copy and safe to share between threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "residua/batch.hpp"
#include "residua/engine.hpp"
#include "residua/hash.hpp"
#include "residua/key_file.hpp"

namespace residua::rsa {

inline constexpr unsigned kMinKeyBits = 1024;
inline constexpr unsigned kMaxKeyBits = 8192;
inline constexpr unsigned kMinGeneratedKeyBits = 2048;
inline constexpr std::size_t kMaxGeneratedKeys = 10'000'000;  // in one call

using residua::kMaxKeyFileBytes;
using residua::LoadOptions;

struct PublicKeyData;
struct PrivateKeyData;

class PublicKey {
 public:
  // Reads a public key, a certificate or a private key. Throws Error.
  static PublicKey parse(Bytes file_contents, const LoadOptions& options = {});
  static PublicKey load(const std::filesystem::path& path, const LoadOptions& options = {});

  [[nodiscard]] unsigned bits() const noexcept;
  [[nodiscard]] std::size_t size() const noexcept;  // bytes in a signature or ciphertext
  [[nodiscard]] Bytes modulus() const noexcept;     // big-endian, no leading zeros
  [[nodiscard]] Bytes exponent() const noexcept;    // likewise
  [[nodiscard]] bool pss_only() const noexcept;     // an RSA-PSS key
  // The hash that an RSA-PSS key is restricted to, if it is.
  [[nodiscard]] std::optional<Hash> required_hash() const noexcept;
  [[nodiscard]] std::string pem() const;  // SubjectPublicKeyInfo

  explicit PublicKey(std::shared_ptr<const PublicKeyData> data) noexcept : data_(std::move(data)) {}
  [[nodiscard]] const PublicKeyData& data() const noexcept { return *data_; }

 private:
  std::shared_ptr<const PublicKeyData> data_;
};

class PrivateKey {
 public:
  // Reads PKCS#1, PKCS#8 or PKCS#12, as PEM or DER, and checks that the numbers agree. Throws
  // Error.
  static PrivateKey parse(Bytes file_contents, const LoadOptions& options = {});
  static PrivateKey load(const std::filesystem::path& path, const LoadOptions& options = {});

  [[nodiscard]] const PublicKey& public_key() const noexcept;
  // Unencrypted PKCS#8. The string is the only copy of the text, and is the caller's to wipe.
  [[nodiscard]] std::string pem() const;

  explicit PrivateKey(std::shared_ptr<const PrivateKeyData> data) noexcept
      : data_(std::move(data)) {}
  [[nodiscard]] const PrivateKeyData& data() const noexcept { return *data_; }

 private:
  std::shared_ptr<const PrivateKeyData> data_;
};

struct GenerateOptions {
  unsigned bits = 2048;            // even, from kMinGeneratedKeyBits to kMaxKeyBits
  std::uint32_t exponent = 65537;  // odd, at least 65537
  // Once stop is requested, the call soon throws Error(ErrorCode::stopped).
  std::stop_token stop = {};
};

// New two-prime keys, by FIPS 186-5, A.1.3. Throws Error, before any work, if the options or the
// count are out of range. A count of 0 checks the options and does nothing else.
std::vector<PrivateKey> generate(const Engine& engine, std::size_t count,
                                 const GenerateOptions& options = {});

// `none` is the raw operation on a block as long as the modulus, as RFC 9474 uses it.
enum class SignaturePadding : std::uint8_t { pkcs1, pss, none };
enum class EncryptionPadding : std::uint8_t { oaep, pkcs1, none };

// An unset field takes what an RSA-PSS key implies, or else the default beside it.
struct SignatureOptions {
  std::optional<SignaturePadding> padding;  // pkcs1
  std::optional<Hash> hash;                 // sha256
  std::optional<Hash> mgf1_hash;            // the same as hash
  std::optional<std::size_t> salt_length;   // the digest's when signing, any when verifying
  bool prehashed = false;                   // the messages are digests
};

struct EncryptionOptions {
  EncryptionPadding padding = EncryptionPadding::oaep;
  Hash hash = Hash::sha256;
  std::optional<Hash> mgf1_hash;  // the same as hash
  std::vector<std::uint8_t> label;
};

// Each call throws Error, before any work, if the options do not suit a key or the counts differ.
// An empty batch with one key checks the options and does nothing else.

void sign(const Engine& engine, Keys<PrivateKey> keys, Items messages, Results& signatures,
          const SignatureOptions& options = {});

// verdicts[i] is Status::ok only for a valid signature.
void verify(const Engine& engine, Keys<PublicKey> keys, Items messages, Items signatures,
            std::vector<Status>& verdicts, const SignatureOptions& options = {});

void encrypt(const Engine& engine, Keys<PublicKey> keys, Items messages, Results& ciphertexts,
             const EncryptionOptions& options = {});

// With pkcs1 padding, a badly padded ciphertext yields a pseudorandom message and Status::ok
// (implicit rejection), so that callers cannot become a padding oracle.
void decrypt(const Engine& engine, Keys<PrivateKey> keys, Items ciphertexts, Results& messages,
             const EncryptionOptions& options = {});

// The hash that sign() and verify() use with this key and these options.
[[nodiscard]] Hash signature_hash(const PublicKey& key, const SignatureOptions& options);

}  // namespace residua::rsa
