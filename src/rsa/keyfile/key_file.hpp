// Taking one key out of a key file, whatever its algorithm.
#pragma once

#include <filesystem>

#include "residua/rsa.hpp"
#include "rsa/keyfile/entries.hpp"

namespace residua::keyfile {

// Reads at most one byte more than rsa::kMaxKeyFileBytes. Throws Error.
SecretBytes read_file(const std::filesystem::path& path);

enum class Need : std::uint8_t { private_key, any_key };

// The entry that the options choose, decrypted. Private keys hide all other entries. Throws Error.
Entry choose_entry(Bytes file_contents, const rsa::LoadOptions& options, Need need);

}  // namespace residua::keyfile
