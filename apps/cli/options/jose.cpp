#include "options/jose.hpp"

#include <fmt/core.h>

#include "io/encoding.hpp"
#include "io/syntax.hpp"
#include "options/key_options.hpp"
#include "residua/hash.hpp"

namespace residua::cli {
namespace {

using ec::Curve;
using Padding = rsa::SignaturePadding;

constexpr JoseAlgorithm kAlgorithms[] = {
    {"RS256", Hash::sha256, Padding::pkcs1, {}},    {"RS384", Hash::sha384, Padding::pkcs1, {}},
    {"RS512", Hash::sha512, Padding::pkcs1, {}},    {"PS256", Hash::sha256, Padding::pss, {}},
    {"PS384", Hash::sha384, Padding::pss, {}},      {"PS512", Hash::sha512, Padding::pss, {}},
    {"ES256", Hash::sha256, {}, Curve::p256},       {"ES384", Hash::sha384, {}, Curve::p384},
    {"ES256K", Hash::sha256, {}, Curve::secp256k1}, {"EdDSA", Hash::sha512, {}, Curve::ed25519}};

// In the order of ec::Curve.
constexpr const char* kCurveNames[] = {"P-256",   "P-384",  "secp256k1", nullptr,
                                       "Ed25519", "X25519", "X448"};
static_assert(std::size(kCurveNames) == std::size(ec::kCurves));

std::string base64url(Bytes bytes) { return encoded(Format::base64url, bytes); }

std::string members_of(const rsa::PublicKey& key) {
  return fmt::format(R"("e":"{}","kty":"RSA","n":"{}")", base64url(key.exponent()),
                     base64url(key.modulus()));
}

std::string members_of(const ec::PublicKey& key) {
  const char* name = kCurveNames[static_cast<std::size_t>(key.curve())];
  if (name == nullptr) refuse(fmt::format("JWK has no form for {} keys", key_type(key)));
  const std::size_t size = ec::curve_size(key.curve());
  const Bytes point = key.bytes();
  if (point.size() == size) {
    return fmt::format(R"("crv":"{}","kty":"OKP","x":"{}")", name, base64url(point));
  }
  return fmt::format(R"("crv":"{}","kty":"EC","x":"{}","y":"{}")", name,
                     base64url(point.subspan(1, size)), base64url(point.last(size)));
}

// A key's required members, in the order and form that its thumbprint hashes.
std::string required_members(const AnyPublicKey& key) {
  return std::visit([](const auto& one) { return members_of(one); }, key);
}

std::string quoted_id(const std::optional<std::string>& chosen, const AnyPublicKey& key) {
  if (chosen) return json_string(*chosen);
  Hasher hasher(Hash::sha256);
  hasher.update(as_bytes("{" + required_members(key) + "}"));
  return json_string(base64url(hasher.finish()));
}

JoseAlgorithm default_algorithm(const rsa::PublicKey& key) {
  const Padding padding = key.pss_only() ? Padding::pss : Padding::pkcs1;
  const Hash hash = key.required_hash().value_or(Hash::sha256);
  for (const JoseAlgorithm& one : kAlgorithms) {
    if (one.padding == padding && one.hash == hash) return one;
  }
  refuse(fmt::format("the key is restricted to {}, which no JWT algorithm uses", hash_name(hash)));
}

JoseAlgorithm default_algorithm(const ec::PublicKey& key) {
  for (const JoseAlgorithm& one : kAlgorithms) {
    if (one.curve == key.curve()) return one;
  }
  refuse(fmt::format("no JWT algorithm signs with {} keys", key_type(key)));
}

}  // namespace

void JoseAlgorithm::configure(SignatureOptions& options) const {
  options.hash = hash;
  options.padding = padding;
  if (padding == Padding::pss) {  // fixed by RFC 7518, whatever the key prefers
    options.mgf1_hash = hash;
    options.salt_length = digest_size(hash);
  }
  if (curve && curve != Curve::ed25519) options.form = ec::SignatureFormat::raw;
}

void JoseOptions::declare(Arguments& arguments, const std::string& algorithm_help) {
  Choices<JoseAlgorithm> algorithms;
  for (const JoseAlgorithm& one : kAlgorithms) algorithms.emplace_back(one.name, one);
  arguments.choice("--alg", algorithm_help, algorithm, algorithms);
  arguments.value({"--kid", "ID", "The key's ID (default: its RFC 7638 thumbprint)"},
                  [this](const std::string& id) {
                    if (!is_text(id)) refuse("--kid is not UTF-8 text");
                    key_id = id;
                  });
}

JoseAlgorithm JoseOptions::algorithm_for(const AnyPublicKey& key) const {
  if (!algorithm) return std::visit([](const auto& one) { return default_algorithm(one); }, key);
  const std::string_view needed = algorithm->curve ? ec::curve_name(*algorithm->curve) : kRsaType;
  if (key_type(key) != needed) refuse_key_type(algorithm->name, needed, key_type(key));
  return *algorithm;
}

std::string JoseOptions::header(const AnyPublicKey& key) const {
  return fmt::format(R"({{"alg":"{}","kid":{},"typ":"JWT"}})", algorithm_for(key).name,
                     quoted_id(key_id, key));
}

std::string JoseOptions::jwk(const AnyPublicKey& key) const {
  const std::string use =
      algorithm ? fmt::format(R"(,"alg":"{}","use":"sig")", algorithm_for(key).name) : "";
  return fmt::format(R"({{{},"kid":{}{}}})", required_members(key), quoted_id(key_id, key), use);
}

}  // namespace residua::cli
