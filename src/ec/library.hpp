// Single operations by libcrypto, for where its assembly beats a ring that is not vectorised or not
// full: ECDSA and ECDH on P-256, Ed25519, X25519 and X448. An `input` is a digest for ECDSA and the
// message for Ed25519. Signatures are raw. Status::fault says that libcrypto failed.
#pragma once

#include <memory>
#include <span>

#include "residua/ec.hpp"

namespace residua::ec {

constexpr bool library_has(Curve curve) {
  return curve != Curve::p384 && curve != Curve::secp256k1 && curve != Curve::sm2;
}

// libcrypto's form of a private key. Safe to share between threads.
class LibraryKey {
 public:
  explicit LibraryKey(const PrivateKey& key);
  LibraryKey(const LibraryKey&) = delete;
  LibraryKey& operator=(const LibraryKey&) = delete;
  ~LibraryKey();

  [[nodiscard]] Status sign(Bytes input, std::span<std::uint8_t> signature) const;
  [[nodiscard]] Status derive(Bytes peer, std::span<std::uint8_t> secret) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

[[nodiscard]] Status library_verify(Curve curve, Bytes point, Bytes input, Bytes signature);

}  // namespace residua::ec
