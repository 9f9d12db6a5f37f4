#include "residua/hash.hpp"

#include <openssl/evp.h>

#include <array>
#include <string>

#include "hash/digest.hpp"
#include "support/libcrypto.hpp"

namespace residua {
namespace {

using namespace std::string_view_literals;

struct Description {
  std::string_view name;  // libcrypto knows the hash by this name too
  std::size_t size;
  std::string_view digest_info_prefix;
};

// In the order of Hash. SM3's identifier is 1.2.156.10197.1.401.
constexpr std::array<Description, 6> kDescriptions{{
    {"sha1", 20, "\x30\x21\x30\x09\x06\x05\x2b\x0e\x03\x02\x1a\x05\x00\x04\x14"sv},
    {"sha224", 28,
     "\x30\x2d\x30\x0d\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x04\x05\x00\x04\x1c"sv},
    {"sha256", 32,
     "\x30\x31\x30\x0d\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x01\x05\x00\x04\x20"sv},
    {"sha384", 48,
     "\x30\x41\x30\x0d\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x02\x05\x00\x04\x30"sv},
    {"sha512", 64,
     "\x30\x51\x30\x0d\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x03\x05\x00\x04\x40"sv},
    {"sm3", 32, "\x30\x30\x30\x0c\x06\x08\x2a\x81\x1c\xcf\x55\x01\x83\x11\x05\x00\x04\x20"sv},
}};

const Description& description(Hash hash) { return kDescriptions[static_cast<std::size_t>(hash)]; }

}  // namespace

std::size_t digest_size(Hash hash) noexcept { return description(hash).size; }

std::string_view hash_name(Hash hash) noexcept { return description(hash).name; }

std::optional<Hash> hash_named(std::string_view name) noexcept {
  for (std::size_t i = 0; i < kDescriptions.size(); ++i) {
    if (kDescriptions[i].name == name) return static_cast<Hash>(i);
  }
  return std::nullopt;
}

Bytes hash::digest_info_prefix(Hash hash) noexcept {
  return as_bytes(description(hash).digest_info_prefix);
}

struct Hasher::State {
  Owned<EVP_MD, EVP_MD_free> algorithm;
  Owned<EVP_MD_CTX, EVP_MD_CTX_free> context{EVP_MD_CTX_new()};

  void start() const {
    require_libcrypto(context && EVP_DigestInit_ex(context.get(), algorithm.get(), nullptr) == 1,
                      "start a hash");
  }
};

Hasher::Hasher(Hash hash) : state_(std::make_unique<State>()) {
  const std::string name(hash_name(hash));
  state_->algorithm.reset(EVP_MD_fetch(nullptr, name.c_str(), nullptr));
  if (!state_->algorithm) {
    throw Error(ErrorCode::invalid_argument, "this system's libcrypto does not offer " + name);
  }
  state_->start();
}

Hasher::~Hasher() = default;

void Hasher::update(Bytes piece) {
  require_libcrypto(EVP_DigestUpdate(state_->context.get(), piece.data(), piece.size()) == 1,
                    "hash a message");
}

std::vector<std::uint8_t> Hasher::finish() {
  std::vector<std::uint8_t> result(
      static_cast<std::size_t>(EVP_MD_get_size(state_->algorithm.get())));
  require_libcrypto(EVP_DigestFinal_ex(state_->context.get(), result.data(), nullptr) == 1,
                    "finish a hash");
  state_->start();
  return result;
}

}  // namespace residua
