// The members of PublicKey and PrivateKey.
#include "keyfile/file_key.hpp"
#include "residua/rsa.hpp"
#include "rsa/key_algorithm.hpp"
#include "rsa/key_data.hpp"
#include "rsa/key_der.hpp"
#include "rsa/key_writer.hpp"

namespace residua::rsa {

PublicKey PublicKey::parse(Bytes file_contents, const LoadOptions& options) {
  return public_key_from({file_contents, options, keyfile::Need::any_key});
}

PublicKey PublicKey::load(const std::filesystem::path& path, const LoadOptions& options) {
  return keyfile::load(path, options, parse);
}

unsigned PublicKey::bits() const noexcept { return data_->numbers.bits; }
std::size_t PublicKey::size() const noexcept { return data_->modulus_bytes.size(); }
Bytes PublicKey::modulus() const noexcept { return data_->modulus_bytes; }
Bytes PublicKey::exponent() const noexcept { return data_->exponent_bytes; }
bool PublicKey::pss_only() const noexcept { return data_->pss_only; }

std::optional<Hash> PublicKey::required_hash() const noexcept {
  const std::optional<PssRestrictions>& restrictions = data_->pss_restrictions;
  return restrictions ? std::optional(restrictions->hash) : std::nullopt;
}

std::string PublicKey::pem() const { return public_key_pem(*data_); }

PrivateKey PrivateKey::parse(Bytes file_contents, const LoadOptions& options) {
  return private_key_from({file_contents, options, keyfile::Need::private_key});
}

PrivateKey PrivateKey::load(const std::filesystem::path& path, const LoadOptions& options) {
  return keyfile::load(path, options, parse);
}

const PublicKey& PrivateKey::public_key() const noexcept { return data_->public_key; }

std::string PrivateKey::pem() const {
  return keyfile::private_key_info_pem(algorithm_der(public_key().data()), pkcs1_der(*data_));
}

}  // namespace residua::rsa
