// The JOSE names of algorithms and keys (RFC 7517, 7518, 7638, 8037 and 8812).
#pragma once

#include <optional>
#include <string>

#include "options/arguments.hpp"
#include "options/signature.hpp"
#include "residua/keys.hpp"

namespace residua::cli {

struct JoseAlgorithm {
  const char* name;
  Hash hash;
  std::optional<rsa::SignaturePadding> padding;  // exactly one of these two is set
  std::optional<ec::Curve> curve;

  // Sets the options that the algorithm fixes.
  void configure(SignatureOptions& options) const;
};

// Each call throws Error if JOSE has no name for the key, or if --alg does not suit it.
struct JoseOptions {
  // --alg and --kid.
  void declare(Arguments& arguments, const std::string& algorithm_help);

  // The protected header of a token.
  [[nodiscard]] std::string header(const AnyPublicKey& key) const;
  [[nodiscard]] std::string jwk(const AnyPublicKey& key) const;
  // --alg, or else the first algorithm that the key allows.
  [[nodiscard]] JoseAlgorithm algorithm_for(const AnyPublicKey& key) const;

  std::optional<JoseAlgorithm> algorithm;
  std::optional<std::string> key_id;
};

}  // namespace residua::cli
