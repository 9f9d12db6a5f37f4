// Reading a key file whose algorithm is not known beforehand. Everything here throws Error.
#pragma once

#include <filesystem>
#include <variant>

#include "residua/ec.hpp"
#include "residua/rsa.hpp"

namespace residua {

using AnyPublicKey = std::variant<rsa::PublicKey, ec::PublicKey>;
using AnyPrivateKey = std::variant<rsa::PrivateKey, ec::PrivateKey>;

// From a public key, a certificate or a private key.
AnyPublicKey parse_public_key(Bytes file_contents, const LoadOptions& options = {});
AnyPublicKey load_public_key(const std::filesystem::path& path, const LoadOptions& options = {});

AnyPrivateKey parse_private_key(Bytes file_contents, const LoadOptions& options = {});
AnyPrivateKey load_private_key(const std::filesystem::path& path, const LoadOptions& options = {});

}  // namespace residua
