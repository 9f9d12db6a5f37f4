#include "options/key_options.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <openssl/evp.h>
#include <unistd.h>

#include <cstdlib>

#include "io/line_reader.hpp"

namespace residua::cli {
namespace {

constexpr unsigned kMaxKeyIndex = 1'000'000;
constexpr int kMaxTypedPasswordBytes = 1024;

bool can_prompt() {
  if (isatty(STDIN_FILENO) == 0 && isatty(STDERR_FILENO) == 0) return false;
  // Without this device OpenSSL would read standard input, where the items are.
  const int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
  return terminal >= 0 && close(terminal) == 0;
}

std::string prompt_for_password(const std::string& path) {
  if (!can_prompt()) {
    throw Error(ErrorCode::password_required,
                "the key is encrypted; give its password with --pass-file or --pass-env");
  }
  SecretVector<char> typed(kMaxTypedPasswordBytes + 1);
  const std::string prompt = fmt::format("Password for {}: ", path);
  if (EVP_read_pw_string(typed.data(), kMaxTypedPasswordBytes, prompt.c_str(), 0) != 0) {
    throw Error(ErrorCode::password_required, "no password was typed");
  }
  return typed.data();
}

}  // namespace

std::string_view key_type(const AnyPublicKey& key) {
  const auto* point = std::get_if<ec::PublicKey>(&key);
  return point != nullptr ? ec::curve_name(point->curve()) : kRsaType;
}

AnyPublicKey public_part(const AnyPrivateKey& key) {
  return std::visit([](const auto& one) { return AnyPublicKey(one.public_key()); }, key);
}

std::string curve_names(bool (*test)(ec::Curve)) {
  std::string names;
  for (const ec::Curve curve : ec::kCurves) {
    if (test(curve)) names.append(names.empty() ? "" : ", ").append(ec::curve_name(curve));
  }
  return names.replace(names.rfind(','), 1, " or");
}

void refuse_key_type(std::string_view user, std::string_view needed, std::string_view type) {
  refuse(fmt::format("{} needs a key of type {}, not {}", user, needed, type));
}

void KeyOptions::declare_one(Arguments& arguments, const std::string& help, bool required) {
  arguments.value({"--key", "KEY", help, required},
                  [this](const std::string& path) { paths_ = {path}; });
  declare_access(arguments);
}

void KeyOptions::declare_many(Arguments& arguments, const std::string& help) {
  arguments.list({"--key", "KEY", help, true}, paths_);
  declare_access(arguments);
}

void KeyOptions::declare_access(Arguments& arguments) {
  arguments.number({"--key-index", "N", "Which of a file's several keys to take, counting from 0"},
                   index_, 0, kMaxKeyIndex);
  arguments.text({"--pass-file", "FILE", "The key's password is this file's first line"},
                 password_file_);
  arguments.text({"--pass-env", "VAR", "The key's password is in this environment variable"},
                 password_variable_);
}

void KeyOptions::read_given_password() {
  if (password_file_ && password_variable_) refuse("give --pass-file or --pass-env, not both");
  if (password_file_) {
    Lines lines;
    LineReader(*password_file_, "Save the password as UTF-8, or use --pass-env")
        .read(lines, {1, 1});
    password_.emplace().append(lines.size() == 0 ? "" : lines[0]);
  } else if (password_variable_) {
    const char* value = secure_getenv(password_variable_->c_str());
    if (value == nullptr) refuse(fmt::format("--pass-env: {} is not set", *password_variable_));
    password_.emplace().append(value);
  }
}

template <class Key>
Key KeyOptions::load(Key (*loader)(const std::filesystem::path&, const LoadOptions&),
                     const std::string& path) {
  if (!password_) read_given_password();
  const auto password = [&] {
    return password_ ? std::string(password_->view()) : prompt_for_password(path);
  };
  try {
    return loader(path, {.password = password, .index = index_});
  } catch (const Error& error) {
    // The index is the only argument that can be invalid.
    if (error.code() != ErrorCode::invalid_argument) throw;
    refuse(fmt::format("{}; see --key-index", error.what()));
  }
}

AnyPrivateKey KeyOptions::private_key() { return load(load_private_key, paths_.front()); }

std::vector<AnyPublicKey> KeyOptions::public_keys() {
  std::vector<AnyPublicKey> keys;
  keys.reserve(paths_.size());
  for (const std::string& path : paths_) keys.push_back(load(load_public_key, path));
  return keys;
}

std::vector<std::string> KeyOptions::files() const {
  std::vector<std::string> all = paths_;
  if (password_file_) all.push_back(*password_file_);
  return all;
}

}  // namespace residua::cli
