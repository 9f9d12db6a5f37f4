// OpenSSL 3.0's EVP layer allocates and touches shared counters for every message. Its older
// functions run the same assembly code without that.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "hash/digest.hpp"

#include <algorithm>
#include <vector>

#include "support/secret.hpp"

namespace residua::hash {
namespace {

template <class State>
void absorb(State& state, int (*update)(State*, const void*, std::size_t), Pieces pieces) {
  for (const Bytes piece : pieces) update(&state, piece.data(), piece.size());
}

template <class State, auto kInit, auto kUpdate, auto kFinal>
void compute_with(Pieces pieces, DigestBuffer& buffer, bool secret) {
  State state;
  kInit(&state);
  absorb(state, kUpdate, pieces);
  kFinal(buffer.data(), &state);
  if (secret) wipe(&state, sizeof state);
}

void compute_sm3(Pieces pieces, DigestBuffer& buffer) {
  thread_local Hasher hasher(Hash::sm3);
  for (const Bytes piece : pieces) hasher.update(piece);
  std::vector<std::uint8_t> result = hasher.finish();
  std::ranges::copy(result, buffer.begin());
  wipe(result.data(), result.size());
}

Bytes compute(Hash hash, Pieces pieces, DigestBuffer& buffer, bool secret) {
  switch (hash) {
    case Hash::sha1:
      compute_with<SHA_CTX, SHA1_Init, SHA1_Update, SHA1_Final>(pieces, buffer, secret);
      break;
    case Hash::sha224:
      compute_with<SHA256_CTX, SHA224_Init, SHA224_Update, SHA224_Final>(pieces, buffer, secret);
      break;
    case Hash::sha256:
      compute_with<SHA256_CTX, SHA256_Init, SHA256_Update, SHA256_Final>(pieces, buffer, secret);
      break;
    case Hash::sha384:
      compute_with<SHA512_CTX, SHA384_Init, SHA384_Update, SHA384_Final>(pieces, buffer, secret);
      break;
    case Hash::sha512:
      compute_with<SHA512_CTX, SHA512_Init, SHA512_Update, SHA512_Final>(pieces, buffer, secret);
      break;
    case Hash::sm3:
      compute_sm3(pieces, buffer);
      break;
  }
  return {buffer.data(), digest_size(hash)};
}

void absorb_padded_key(SHA256_CTX& state, Bytes key, std::uint8_t pad) {
  std::array<std::uint8_t, SHA256_CBLOCK> block{};
  block.fill(pad);
  for (std::size_t i = 0; i < key.size(); ++i) block[i] ^= key[i];
  SHA256_Init(&state);
  SHA256_Update(&state, block.data(), block.size());
  wipe(block.data(), block.size());
}

}  // namespace

// The taint test cannot follow data through libcrypto, so each result is labelled here.

Bytes digest(Hash hash, Pieces pieces, DigestBuffer& buffer) {
  const Bytes result = compute(hash, pieces, buffer, false);
  declassify(result.data(), result.size());  // The pieces are public.
  return result;
}

Bytes secret_digest(Hash hash, Pieces pieces, DigestBuffer& buffer) {
  const Bytes result = compute(hash, pieces, buffer, true);
  classify(result.data(), result.size());
  return result;
}

HmacSha256::HmacSha256(std::span<const std::uint8_t, kSize> key) {
  absorb_padded_key(inner_, key, 0x36);
  absorb_padded_key(outer_, key, 0x5c);
}

HmacSha256::~HmacSha256() {
  wipe(&inner_, sizeof inner_);
  wipe(&outer_, sizeof outer_);
}

void HmacSha256::compute(Pieces pieces, std::span<std::uint8_t, kSize> tag) const {
  SHA256_CTX state = inner_;
  absorb(state, SHA256_Update, pieces);
  SHA256_Final(tag.data(), &state);
  state = outer_;
  SHA256_Update(&state, tag.data(), tag.size());
  SHA256_Final(tag.data(), &state);
  wipe(&state, sizeof state);
  classify(tag.data(), tag.size());
}

}  // namespace residua::hash
