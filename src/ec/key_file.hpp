// Keys on the curves, from the files that hold them. Everything here throws Error.
#pragma once

#include "residua/ec.hpp"

namespace residua::keyfile {
class FileKey;
}

namespace residua::ec {

PrivateKey private_key_from(const keyfile::FileKey& file);
PublicKey public_key_from(const keyfile::FileKey& file);

}  // namespace residua::ec
