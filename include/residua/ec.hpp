// Elliptic-curve signatures and key agreement in batches: ECDSA (FIPS 186-5), SM2 (GB/T 32918.2),
// Ed25519 (RFC 8032), ECDH (SEC 1), X25519 and X448 (RFC 7748). Keys are cheap to copy and safe to
// share between threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "residua/batch.hpp"
#include "residua/engine.hpp"
#include "residua/hash.hpp"
#include "residua/key_file.hpp"

namespace residua::ec {

enum class Curve : std::uint8_t { p256, p384, secp256k1, sm2, ed25519, x25519, x448 };

inline constexpr Curve kCurves[] = {Curve::p256,    Curve::p384,   Curve::secp256k1, Curve::sm2,
                                    Curve::ed25519, Curve::x25519, Curve::x448};

[[nodiscard]] std::string_view curve_name(Curve curve) noexcept;  // "p256"
// In either case. Also takes "P-256", "prime256v1", "secp256r1", "P-384" and "secp384r1".
[[nodiscard]] std::optional<Curve> curve_named(std::string_view name) noexcept;
// The bytes in a coordinate, a private key or a shared secret; half of those in a raw signature.
[[nodiscard]] std::size_t curve_size(Curve curve) noexcept;
[[nodiscard]] bool can_sign(Curve curve) noexcept;    // all but X25519 and X448
[[nodiscard]] bool can_derive(Curve curve) noexcept;  // all but SM2 and Ed25519

inline constexpr std::size_t kMaxPublicKeyBytes = 97;
inline constexpr std::size_t kMaxGeneratedKeys = 100'000'000;  // in one call
inline constexpr std::size_t kMaxSm2IdentityBytes = 8190;

struct PrivateKeyData;

// An encoded point is a SEC 1 string (compressed, uncompressed or hybrid) on the first four curves,
// and the RFC's string on the others.
class PublicKey {
 public:
  // Each throws Error, also for a point that is not on the curve.
  static PublicKey from_bytes(Curve curve, Bytes encoded_point);
  // Reads a public key, a certificate or a private key.
  static PublicKey parse(Bytes file_contents, const LoadOptions& options = {});
  static PublicKey load(const std::filesystem::path& path, const LoadOptions& options = {});

  [[nodiscard]] Curve curve() const noexcept { return curve_; }
  // The encoded point, uncompressed. A view of this object.
  [[nodiscard]] Bytes bytes() const noexcept { return {bytes_.data(), size_}; }
  // The same as bytes() on the curves that have one encoding.
  [[nodiscard]] std::vector<std::uint8_t> compressed() const;
  [[nodiscard]] std::string pem() const;  // SubjectPublicKeyInfo

 private:
  friend struct PrivateKeyData;
  PublicKey(Curve curve, Bytes checked_point) noexcept;

  Curve curve_;
  std::uint8_t size_;
  std::array<std::uint8_t, kMaxPublicKeyBytes> bytes_{};
};

class PrivateKey {
 public:
  // `secret` has curve_size() bytes: a big-endian number from 1 to below the group's order, or the
  // RFC's string. The public key is always computed from it. Each throws Error.
  static PrivateKey from_bytes(Curve curve, Bytes secret);
  // Reads SEC 1, PKCS#8 or PKCS#12, as PEM or DER. A public key in the file must be the right one.
  static PrivateKey parse(Bytes file_contents, const LoadOptions& options = {});
  static PrivateKey load(const std::filesystem::path& path, const LoadOptions& options = {});

  [[nodiscard]] Curve curve() const noexcept { return public_key().curve(); }
  [[nodiscard]] const PublicKey& public_key() const noexcept;
  // What from_bytes() takes. A view, which lasts as long as any copy of the key.
  [[nodiscard]] Bytes secret() const noexcept;
  // Unencrypted PKCS#8. The string is the only copy of the text, and is the caller's to wipe.
  [[nodiscard]] std::string pem() const;

  explicit PrivateKey(std::shared_ptr<const PrivateKeyData> data) noexcept
      : data_(std::move(data)) {}
  [[nodiscard]] const PrivateKeyData& data() const noexcept { return *data_; }

 private:
  std::shared_ptr<const PrivateKeyData> data_;
};

// Throws Error, before any work, if the count is out of range.
std::vector<PrivateKey> generate(const Engine& engine, Curve curve, std::size_t count);

// How ECDSA and SM2 write r and s. `raw` is the two side by side, as JOSE has them. An Ed25519
// signature has one form, whichever is named.
enum class SignatureFormat : std::uint8_t { der, raw };

[[nodiscard]] std::size_t max_signature_size(Curve curve, SignatureFormat format) noexcept;

// Ed25519 takes no hash but sha512, and no digests. SM2 takes no hash but sm3.
struct SignatureOptions {
  std::optional<Hash> hash = {};  // sha384 for P-384, sm3 for SM2, sha512 for Ed25519, else sha256
  // The messages are digests. For SM2, that is the digest of sm2_identity_hash() and the message.
  bool prehashed = false;
  // Nonces by RFC 6979. Otherwise they mix the key, the digest and fresh randomness.
  bool deterministic = false;
  SignatureFormat format = SignatureFormat::der;
  // The signer's identity, for SM2 alone. If unset, "1234567812345678" (GM/T 0009).
  std::optional<std::string> sm2_identity = {};
};

// Each call throws Error, before any work, if a key or the options do not suit the operation or the
// counts differ. An empty batch with one key checks these and does nothing else. The keys of one
// batch may be on different curves.

// On secp256k1, s is in the lower half of its range.
void sign(const Engine& engine, Keys<PrivateKey> keys, Items messages, Results& signatures,
          const SignatureOptions& options = {});

// verdicts[i] is Status::ok only for a valid signature.
void verify(const Engine& engine, Keys<PublicKey> keys, Items messages, Items signatures,
            std::vector<Status>& verdicts, const SignatureOptions& options = {});
// With an encoded point for each item. One that is not valid fails its item with Status::bad_point.
void verify(const Engine& engine, Curve curve, Items points, Items messages, Items signatures,
            std::vector<Status>& verdicts, const SignatureOptions& options = {});

// The shared secrets with the peers' encoded points. They are not uniform: pass them through a KDF.
void derive(const Engine& engine, Keys<PrivateKey> keys, Items peers, Results& secrets);

// The hash that sign() and verify() use on this curve. Throws Error if the options do not suit it.
[[nodiscard]] Hash signature_hash(Curve curve, const SignatureOptions& options);

// What SM2 hashes before the message: Z in the standard. Throws Error unless the key is SM2's.
[[nodiscard]] std::array<std::uint8_t, 32> sm2_identity_hash(const PublicKey& key,
                                                             const SignatureOptions& options = {});

}  // namespace residua::ec
