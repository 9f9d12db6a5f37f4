// The one type of key that C and Python have.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "residua/keys.hpp"

namespace residua::capi {

// A public key, RSA's or a curve's, with its private half or without.
class AnyKey {
 public:
  using Variant = std::variant<rsa::PublicKey, rsa::PrivateKey, ec::PublicKey, ec::PrivateKey>;

  explicit AnyKey(Variant key) : key_(std::move(key)) {}
  template <class Rsa, class Ec>
  explicit AnyKey(const std::variant<Rsa, Ec>& key)
      : key_(key.index() == 0 ? Variant(std::get<Rsa>(key)) : Variant(std::get<Ec>(key))) {}

  [[nodiscard]] bool is_rsa() const { return is<rsa::PublicKey>() || is<rsa::PrivateKey>(); }
  [[nodiscard]] bool is_private() const { return is<rsa::PrivateKey>() || is<ec::PrivateKey>(); }

  // Throws Error if the key is of the other family, or lacks the private half that is asked for.
  template <class Key>
  [[nodiscard]] const Key& as() const {
    if (const Key* key = std::get_if<Key>(&key_)) return *key;
    const bool wants_rsa =
        std::is_same_v<Key, rsa::PublicKey> || std::is_same_v<Key, rsa::PrivateKey>;
    if (wants_rsa != is_rsa()) {
      throw Error(ErrorCode::invalid_argument,
                  wants_rsa ? "this needs an RSA key, but got one on " + std::string(algorithm())
                            : "this needs a key on a curve, but got an RSA key");
    }
    if constexpr (std::is_same_v<Key, rsa::PublicKey>) {
      return std::get<rsa::PrivateKey>(key_).public_key();
    } else if constexpr (std::is_same_v<Key, ec::PublicKey>) {
      return std::get<ec::PrivateKey>(key_).public_key();
    } else {
      throw Error(ErrorCode::private_key_required,
                  "this needs a private key, but got a public one");
    }
  }

  [[nodiscard]] ec::Curve curve() const { return as<ec::PublicKey>().curve(); }
  [[nodiscard]] std::string_view algorithm() const {
    return is_rsa() ? "rsa" : ec::curve_name(curve());
  }
  [[nodiscard]] std::size_t bits() const {
    return is_rsa() ? as<rsa::PublicKey>().bits() : 8 * ec::curve_size(curve());
  }
  [[nodiscard]] AnyKey public_half() const {
    return is_rsa() ? AnyKey(as<rsa::PublicKey>()) : AnyKey(as<ec::PublicKey>());
  }
  [[nodiscard]] std::string public_pem() const {
    return is_rsa() ? as<rsa::PublicKey>().pem() : as<ec::PublicKey>().pem();
  }
  // The caller wipes it.
  [[nodiscard]] std::string private_pem() const {
    return is_rsa() ? as<rsa::PrivateKey>().pem() : as<ec::PrivateKey>().pem();
  }

 private:
  template <class Key>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Key>(key_);
  }

  Variant key_;
};

// Makes `value` an item of results that have room for it.
inline void store(Results& results, std::size_t item, Bytes value) {
  std::ranges::copy(value, results.buffer(item).begin());
  results.finish(item, Status::ok, value.size());
}

enum class KeyBytes : std::uint8_t { point, compressed_point, secret };

// Calls `use` with the bytes of a key on a curve, and returns what it does.
template <class Use>
auto with_bytes(const AnyKey& key, KeyBytes form, Use use) {
  if (form == KeyBytes::secret) return use(key.as<ec::PrivateKey>().secret());
  if (form == KeyBytes::point) return use(key.as<ec::PublicKey>().bytes());
  return use(Bytes(key.as<ec::PublicKey>().compressed()));
}

}  // namespace residua::capi
