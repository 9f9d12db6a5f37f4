// What a signature's options come to on a curve: its hash, and SM2's identity.
#pragma once

#include <string>

#include "residua/ec.hpp"

namespace residua::ec {

// What SM2 hashes before the public key's coordinates.
std::string sm2_identity_prefix(const SignatureOptions& options);

}  // namespace residua::ec
