#include "options/jose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/encoding.hpp"
#include "io/syntax.hpp"
#include "residua/hash.hpp"

namespace residua::cli {
namespace {

constexpr std::array kHashes = {Hash::sha256, Hash::sha384, Hash::sha512};

// A key's required members, in the order and form that its thumbprint hashes.
std::string required_members(const rsa::PublicKey& key) {
  return fmt::format(R"("e":"{}","kty":"RSA","n":"{}")", encoded(Format::base64url, key.exponent()),
                     encoded(Format::base64url, key.modulus()));
}

std::string quoted_id(const std::optional<std::string>& chosen, const rsa::PublicKey& key) {
  if (chosen) return json_string(*chosen);
  Hasher hasher(Hash::sha256);
  hasher.update(as_bytes("{" + required_members(key) + "}"));
  return json_string(encoded(Format::base64url, hasher.finish()));
}

}  // namespace

std::string JoseAlgorithm::name() const {
  return fmt::format("{}{}", padding == rsa::SignaturePadding::pss ? "PS" : "RS",
                     8 * digest_size(hash));
}

rsa::SignatureOptions JoseAlgorithm::signature_options() const {
  rsa::SignatureOptions options;
  options.padding = padding;
  options.hash = hash;
  if (padding == rsa::SignaturePadding::pss) {  // fixed by RFC 7518, whatever the key prefers
    options.mgf1_hash = hash;
    options.salt_length = digest_size(hash);
  }
  return options;
}

void JoseOptions::declare(Arguments& arguments, const std::string& algorithm_help) {
  Choices<JoseAlgorithm> algorithms;
  for (const auto padding : {rsa::SignaturePadding::pkcs1, rsa::SignaturePadding::pss}) {
    for (const Hash hash : kHashes) {
      const JoseAlgorithm one{padding, hash};
      algorithms.emplace_back(one.name(), one);
    }
  }
  arguments.choice("--alg", algorithm_help, algorithm, algorithms);
  arguments.value({"--kid", "ID", "The key's ID (default: its RFC 7638 thumbprint)"},
                  [this](const std::string& id) {
                    if (!is_text(id)) refuse("--kid is not UTF-8 text");
                    key_id = id;
                  });
}

JoseAlgorithm JoseOptions::algorithm_for(const rsa::PublicKey& key) const {
  if (algorithm) return *algorithm;
  if (!key.pss_only()) return {rsa::SignaturePadding::pkcs1, Hash::sha256};
  const Hash hash = key.required_hash().value_or(Hash::sha256);
  if (std::ranges::find(kHashes, hash) == kHashes.end()) {
    refuse(
        fmt::format("the key is restricted to {}, which no JWT algorithm uses", hash_name(hash)));
  }
  return {rsa::SignaturePadding::pss, hash};
}

std::string JoseOptions::header(const rsa::PublicKey& key) const {
  return fmt::format(R"({{"alg":"{}","kid":{},"typ":"JWT"}})", algorithm_for(key).name(),
                     quoted_id(key_id, key));
}

std::string JoseOptions::jwk(const rsa::PublicKey& key) const {
  const std::string use =
      algorithm ? fmt::format(R"(,"alg":"{}","use":"sig")", algorithm->name()) : "";
  return fmt::format(R"({{{},"kid":{}{}}})", required_members(key), quoted_id(key_id, key), use);
}

}  // namespace residua::cli
