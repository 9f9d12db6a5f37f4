// --key, and the options that open it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/buffer.hpp"
#include "options/arguments.hpp"
#include "residua/keys.hpp"

namespace residua::cli {

inline constexpr std::string_view kRsaType = "RSA";

// kRsaType, or the name of the curve.
[[nodiscard]] std::string_view key_type(const AnyPublicKey& key);
[[nodiscard]] AnyPublicKey public_part(const AnyPrivateKey& key);
// "p256, p384 or x448": the curves that pass the test.
[[nodiscard]] std::string curve_names(bool (*test)(ec::Curve) = [](ec::Curve) { return true; });
// Throws Error: "<user> needs a key of type <needed>, not <type>".
[[noreturn]] void refuse_key_type(std::string_view user, std::string_view needed,
                                  std::string_view type);

class KeyOptions {
 public:
  void declare_one(Arguments& arguments, const std::string& help, bool required);
  void declare_many(Arguments& arguments, const std::string& help);

  [[nodiscard]] bool given() const { return !paths_.empty(); }
  [[nodiscard]] AnyPrivateKey private_key();
  [[nodiscard]] AnyPublicKey public_key() { return public_keys().front(); }
  [[nodiscard]] std::vector<AnyPublicKey> public_keys();

  // The key and password files, which no output may replace.
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  void declare_access(Arguments& arguments);
  void read_given_password();
  template <class Key>
  Key load(Key (*loader)(const std::filesystem::path&, const LoadOptions&),
           const std::string& path);

  std::vector<std::string> paths_;
  std::optional<std::size_t> index_;
  std::optional<std::string> password_file_;
  std::optional<std::string> password_variable_;
  std::optional<Buffer> password_;
};

}  // namespace residua::cli
