// --key, and the options that open it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/buffer.hpp"
#include "options/arguments.hpp"
#include "residua/rsa.hpp"

namespace residua::cli {

class KeyOptions {
 public:
  void declare_one(Arguments& arguments, const std::string& help);
  void declare_many(Arguments& arguments, const std::string& help);

  [[nodiscard]] rsa::PrivateKey private_key();
  [[nodiscard]] rsa::PublicKey public_key() { return public_keys().front(); }
  [[nodiscard]] std::vector<rsa::PublicKey> public_keys();

  // The key and password files, which no output may replace.
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  void declare_access(Arguments& arguments);
  void read_given_password();
  template <class Key>
  Key load(const std::string& path);

  std::vector<std::string> paths_;
  std::optional<std::size_t> index_;
  std::optional<std::string> password_file_;
  std::optional<std::string> password_variable_;
  std::optional<Buffer> password_;
};

}  // namespace residua::cli
