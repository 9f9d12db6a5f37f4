// Taking one key out of a key file, whatever its algorithm.
#pragma once

#include <filesystem>

#include "keyfile/entries.hpp"
#include "residua/key_file.hpp"

namespace residua::keyfile {

// Reads at most one byte more than kMaxKeyFileBytes. Throws Error.
SecretBytes read_file(const std::filesystem::path& path);

// What `parse` makes of the file's contents. Errors name the path.
template <class Parse>
auto load(const std::filesystem::path& path, const LoadOptions& options, Parse parse) {
  try {
    return parse(read_file(path), options);
  } catch (const Error& error) {
    throw Error(error.code(), path.string() + ": " + error.what());
  }
}

enum class Need : std::uint8_t { private_key, any_key };

// The entry that the options choose, decrypted. Private keys hide all other entries. Throws Error.
Entry choose_entry(Bytes file_contents, const LoadOptions& options, Need need);

}  // namespace residua::keyfile
