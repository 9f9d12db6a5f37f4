// What a private key holds.
#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "ec/curves.hpp"
#include "ec/library.hpp"

namespace residua::ec {

struct PrivateKeyData {
  // The public key is still to be set.
  PrivateKeyData(Curve curve, Bytes secret_bytes);
  PrivateKeyData(const PrivateKeyData&) = delete;
  PrivateKeyData& operator=(const PrivateKeyData&) = delete;
  ~PrivateKeyData();

  void set_public_key(Bytes point) { public_key = PublicKey(public_key.curve(), point); }
  // Made on first use. `key` is the one that holds this.
  const LibraryKey& library_key(const PrivateKey& key) const;

  PublicKey public_key;
  arith::Words<arith::kMaxFieldWords> scalar{};         // clamped, where the RFC says so
  arith::Words<arith::curve::kSeedWords> nonce_seed{};  // Ed25519's
  std::array<std::uint8_t, arith::kMaxFieldWords * sizeof(Word)> secret{};

 private:
  mutable std::once_flag library_key_made_;
  mutable std::unique_ptr<const LibraryKey> library_key_;
};

// libcrypto's form of a key takes ten times the memory, so only a key that a whole batch shares
// keeps it.
template <class Use>
Status with_library_key(const PrivateKey& key, bool is_shared, Use use) {
  return is_shared ? use(key.data().library_key(key)) : use(LibraryKey(key));
}

}  // namespace residua::ec
