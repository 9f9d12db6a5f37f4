// The options of signatures, and the library calls that they lead to for each type of key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "options/arguments.hpp"
#include "pipeline/bytes_job.hpp"
#include "pipeline/whole_files.hpp"
#include "residua/keys.hpp"

namespace residua::cli {

// What the user chose, before the type of the key is known.
struct SignatureOptions : rsa::SignatureOptions {
  // All but --deterministic, which is for signing alone.
  void declare(Arguments& arguments);
  void declare_deterministic(Arguments& arguments);

  // Each throws Error for an option that belongs to another type of key.
  [[nodiscard]] rsa::SignatureOptions for_rsa() const;
  [[nodiscard]] ec::SignatureOptions for_curve(ec::Curve curve) const;

  [[nodiscard]] Format default_message_format() const;
  // Says how a file becomes a message for this key, and changes the options to suit such messages.
  FileReading adapt_to_files(const AnyPublicKey& key);

  bool deterministic = false;
  std::optional<ec::SignatureFormat> form;
  std::optional<std::string> sm2_identity;
};

// --in-format for sign and verify.
void declare_message_format(Arguments& arguments, std::optional<Format>& format);
inline constexpr const char* kMessageAdvice =
    "Use --whole to treat a file as one message, or --in-format hex or base64 for encoded lines";

using VerifyCall = std::function<void(Items messages, Items signatures, std::vector<Status>&)>;

// Each throws Error unless the options suit the key. The engine and the key must outlive the call.
[[nodiscard]] BytesCall signer(const Engine& engine, const AnyPrivateKey& key,
                               const SignatureOptions& options);
[[nodiscard]] VerifyCall verifier(const Engine& engine, const AnyPublicKey& key,
                                  const SignatureOptions& options);

[[nodiscard]] std::size_t max_signature_size(ec::Curve curve);
[[nodiscard]] std::size_t max_signature_size(const AnyPublicKey& key);

}  // namespace residua::cli
