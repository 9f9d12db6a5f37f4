#include "residua/keys.hpp"

#include "ec/key_file.hpp"
#include "keyfile/file_key.hpp"
#include "rsa/key_der.hpp"

namespace residua {

AnyPublicKey parse_public_key(Bytes file_contents, const LoadOptions& options) {
  const keyfile::FileKey file(file_contents, options, keyfile::Need::any_key);
  if (file.is_rsa()) return rsa::public_key_from(file);
  return ec::public_key_from(file);
}

AnyPublicKey load_public_key(const std::filesystem::path& path, const LoadOptions& options) {
  return keyfile::load(path, options, parse_public_key);
}

AnyPrivateKey parse_private_key(Bytes file_contents, const LoadOptions& options) {
  const keyfile::FileKey file(file_contents, options, keyfile::Need::private_key);
  if (file.is_rsa()) return rsa::private_key_from(file);
  return ec::private_key_from(file);
}

AnyPrivateKey load_private_key(const std::filesystem::path& path, const LoadOptions& options) {
  return keyfile::load(path, options, parse_private_key);
}

}  // namespace residua
