// OpenSSL as the benchmarks' source of RSA keys, judge of results and rate to compare with.
#pragma once

#include <openssl/types.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "bench/measure.hpp"
#include "residua/ec.hpp"
#include "residua/rsa.hpp"

namespace residua::cli {

struct OpenSslKey {
  std::shared_ptr<EVP_PKEY> key;
  const char* hash;  // the one that Residua signs with by default; null if the scheme fixes it
};

// One key, as each library holds it.
struct KeyPair {
  rsa::PrivateKey ours;
  OpenSslKey theirs;
};

// Distinct keys, made quickly by pairing a few primes in every way. They share factors, so they
// are fit for measurement only.
[[nodiscard]] std::vector<KeyPair> generate_test_keys(unsigned bits, std::size_t count,
                                                      unsigned threads);

[[nodiscard]] OpenSslKey openssl_key(const ec::PublicKey& key);
[[nodiscard]] OpenSslKey openssl_key(const ec::PrivateKey& key);

// With Residua's default options for the key.
[[nodiscard]] bool openssl_accepts(const OpenSslKey& key, Bytes message, Bytes signature);
[[nodiscard]] std::vector<std::uint8_t> openssl_secret(const OpenSslKey& key,
                                                       const OpenSslKey& peer);

// By OpenSSL's full check of the key's PEM, primality tests included.
[[nodiscard]] bool openssl_accepts(const rsa::PrivateKey& key, unsigned bits);
void openssl_generate(unsigned bits);

enum class KeyOperation : std::uint8_t { sign, verify, derive };

// As `openssl speed` measures: each thread repeats one digest, or one peer, with its own copy of
// the private key and a context that is already set up.
[[nodiscard]] double openssl_rate(const OpenSslKey& key, KeyOperation operation,
                                  std::size_t threads, Seconds duration);

}  // namespace residua::cli
