// The RSA_* functions run the code that EVP runs, blinding included. Unlike EVP, they need no
// look-up of algorithms, and they allow the raw operation with an RSA-PSS key.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "rsa/libcrypto_key.hpp"

#include <openssl/bn.h>
#include <openssl/err.h>
#include <openssl/rsa.h>

#include <mutex>
#include <utility>
#include <vector>

#include "keyfile/der.hpp"
#include "rsa/key_writer.hpp"
#include "support/libcrypto.hpp"

namespace residua::rsa {
namespace {

// libcrypto reads all of its input before it writes, so the block can be both.
template <auto kOperation>
bool apply_raw(RSA& key, std::span<std::uint8_t> block) {
  const int size = static_cast<int>(block.size());
  if (kOperation(size, block.data(), block.data(), &key, RSA_NO_PADDING) == size) return true;
  ERR_clear_error();
  return false;
}

class PublicForm final : public LibcryptoKey {
 public:
  explicit PublicForm(RsaHandle key) : key_(std::move(key)) {}

  [[nodiscard]] bool apply(std::span<std::uint8_t> block) const override {
    return apply_raw<RSA_public_encrypt>(*key_, block);
  }

 private:
  RsaHandle key_;
};

// Threads that share an RSA object queue for its blinding state. So each operation borrows a copy,
// and there are as many copies as have ever been in use at once.
class PrivateForm final : public LibcryptoKey {
 public:
  explicit PrivateForm(const PrivateKeyData& key) : key_(key) {}

  [[nodiscard]] bool apply(std::span<std::uint8_t> block) const override {
    RsaHandle copy = borrow();
    if (!copy || !apply_raw<RSA_private_decrypt>(*copy, block)) return false;
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(copy));
    return true;
  }

 private:
  RsaHandle borrow() const {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) {
      return RsaHandle(keyfile::decode<d2i_RSAPrivateKey, RSA_free>(pkcs1_der(key_)).release());
    }
    RsaHandle copy = std::move(idle_.back());
    idle_.pop_back();
    return copy;
  }

  const PrivateKeyData& key_;
  mutable std::mutex mutex_;
  mutable std::vector<RsaHandle> idle_;
};

Owned<BIGNUM, BN_free> to_bignum(Bytes number) {
  return Owned<BIGNUM, BN_free>(BN_bin2bn(number.data(), static_cast<int>(number.size()), nullptr));
}

}  // namespace

void FreeRsa::operator()(RSA* key) const noexcept { RSA_free(key); }

RsaHandle to_libcrypto(const PublicKeyData& key) {
  RsaHandle result(RSA_new());
  auto n = to_bignum(key.modulus_bytes);
  auto e = to_bignum(key.exponent_bytes);
  require_libcrypto(
      result && n && e && RSA_set0_key(result.get(), n.release(), e.release(), nullptr) == 1,
      "store a key");
  return result;
}

std::unique_ptr<const LibcryptoKey> make_libcrypto_public_key(const PublicKeyData& key) {
  return std::make_unique<PublicForm>(to_libcrypto(key));
}

std::unique_ptr<const LibcryptoKey> make_libcrypto_private_key(const PrivateKeyData& key) {
  return std::make_unique<PrivateForm>(key);
}

}  // namespace residua::rsa
