// Where new private keys go. Its files get mode 0600, and never replace others.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "io/buffer.hpp"

namespace residua::cli {

class KeyStore {
 public:
  virtual ~KeyStore() = default;

  virtual void add(std::span<const Buffer> pems) = 0;
  // Without it, a regular file of several keys is discarded.
  virtual void commit() {}
  [[nodiscard]] virtual bool writes_to_terminal() const = 0;
};

// Both throw Error at once if the place cannot be written.

// All the keys in one file, or on standard output.
[[nodiscard]] std::unique_ptr<KeyStore> open_key_file(const std::string& path);
// Each key under the next free name of key-000001.pem and so on, which goes to standard output.
// The folder is made if it is missing.
[[nodiscard]] std::unique_ptr<KeyStore> open_key_folder(const std::string& path);

}  // namespace residua::cli
