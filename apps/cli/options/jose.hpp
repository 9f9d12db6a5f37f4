// The JOSE names of algorithms and keys (RFC 7517, 7518 and 7638).
#pragma once

#include <optional>
#include <string>

#include "options/arguments.hpp"
#include "residua/rsa.hpp"

namespace residua::cli {

struct JoseAlgorithm {
  rsa::SignaturePadding padding;
  Hash hash;

  [[nodiscard]] std::string name() const;  // "RS256"
  [[nodiscard]] rsa::SignatureOptions signature_options() const;
};

struct JoseOptions {
  // --alg and --kid.
  void declare(Arguments& arguments, const std::string& algorithm_help);

  // The protected header of a token.
  [[nodiscard]] std::string header(const rsa::PublicKey& key) const;
  [[nodiscard]] std::string jwk(const rsa::PublicKey& key) const;
  // --alg, else RS256, or what an RSA-PSS key implies.
  [[nodiscard]] JoseAlgorithm algorithm_for(const rsa::PublicKey& key) const;

  std::optional<JoseAlgorithm> algorithm;
  std::optional<std::string> key_id;
};

}  // namespace residua::cli
