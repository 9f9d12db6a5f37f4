// Curves and options from their names, as C and Python give them. A null name asks for the default.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "residua/ec.hpp"
#include "residua/rsa.hpp"

namespace residua::capi {

[[noreturn]] inline void refuse_name(const char* kind, const char* name, const char* choices) {
  throw Error(ErrorCode::invalid_argument,
              std::string("unknown ") + kind + " \"" + name + "\": use " + choices);
}

inline std::optional<Hash> optional_hash(const char* name) {
  if (name == nullptr) return std::nullopt;
  if (const std::optional<Hash> hash = hash_named(name)) return hash;
  refuse_name("hash", name, "sha1, sha224, sha256, sha384, sha512 or sm3");
}

inline rsa::SignaturePadding signature_padding(const char* name) {
  if (name == std::string_view("pkcs1")) return rsa::SignaturePadding::pkcs1;
  if (name == std::string_view("pss")) return rsa::SignaturePadding::pss;
  if (name == std::string_view("none")) return rsa::SignaturePadding::none;
  refuse_name("padding", name, "pkcs1, pss or none");
}

inline rsa::EncryptionPadding encryption_padding(const char* name) {
  if (name == std::string_view("oaep")) return rsa::EncryptionPadding::oaep;
  if (name == std::string_view("pkcs1")) return rsa::EncryptionPadding::pkcs1;
  if (name == std::string_view("none")) return rsa::EncryptionPadding::none;
  refuse_name("padding", name, "oaep, pkcs1 or none");
}

inline rsa::SignatureOptions signature_options(const char* padding, const char* hash,
                                               const char* mgf1_hash) {
  rsa::SignatureOptions options;
  if (padding != nullptr) options.padding = signature_padding(padding);
  options.hash = optional_hash(hash);
  options.mgf1_hash = optional_hash(mgf1_hash);
  return options;
}

inline rsa::EncryptionOptions encryption_options(const char* padding, const char* hash,
                                                 const char* mgf1_hash, Bytes label) {
  rsa::EncryptionOptions options;
  if (padding != nullptr) options.padding = encryption_padding(padding);
  options.hash = optional_hash(hash).value_or(options.hash);
  options.mgf1_hash = optional_hash(mgf1_hash);
  options.label.assign(label.begin(), label.end());
  return options;
}

inline ec::Curve curve_from(const char* name) {
  if (const std::optional<ec::Curve> curve = ec::curve_named(name)) return *curve;
  refuse_name("curve", name, "p256, p384, secp256k1, sm2, ed25519, x25519 or x448");
}

inline ec::SignatureFormat signature_format(const char* name) {
  if (name == std::string_view("der")) return ec::SignatureFormat::der;
  if (name == std::string_view("raw")) return ec::SignatureFormat::raw;
  refuse_name("signature format", name, "der or raw");
}

inline ec::SignatureOptions curve_options(const char* hash, const char* format, bool prehashed,
                                          bool deterministic, std::optional<Bytes> sm2_identity) {
  ec::SignatureOptions options;
  options.hash = optional_hash(hash);
  if (format != nullptr) options.format = signature_format(format);
  options.prehashed = prehashed;
  options.deterministic = deterministic;
  if (sm2_identity) options.sm2_identity.emplace(sm2_identity->begin(), sm2_identity->end());
  return options;
}

}  // namespace residua::capi
