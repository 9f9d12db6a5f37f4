#include "commands/commands.hpp"
#include "options/common.hpp"
#include "options/jose.hpp"
#include "options/key_options.hpp"

namespace residua::cli {
namespace {

enum class KeyFormat : std::uint8_t { pem, jwk, jwks, point };

class Pubkey final : public Command {
 public:
  void declare(Arguments& arguments) override {
    using enum KeyFormat;
    keys_.declare_many(arguments, "Private keys, public keys or certificates");
    declare_output(arguments, output_);
    arguments.choice(
        "--format", "Format (default: pem)", format_,
        Choices<KeyFormat>{{"pem", pem}, {"jwk", jwk}, {"jwks", jwks}, {"point", point}});
    declare_format(arguments, "--out-format", "Points (default: base64)", Content::binary, out_);
    arguments.flag("--compressed", "Points in their short form", [this] { compressed_ = true; });
    jose_.declare(arguments, "Mark each JWK as a signing key for this algorithm");
  }

  ExitStatus run() override {
    const bool is_jose = format_ == KeyFormat::jwk || format_ == KeyFormat::jwks;
    if (!is_jose && (jose_.algorithm || jose_.key_id)) {
      refuse("--alg and --kid need --format jwk or jwks");
    }
    if (format_ != KeyFormat::point && (out_ || compressed_)) {
      refuse("--out-format and --compressed need --format point");
    }
    const std::vector<AnyPublicKey> keys = keys_.public_keys();
    if (jose_.key_id && keys.size() > 1) refuse("--kid names one key, but several were given");
    Output output(output_.value_or(kStandardStream), keys_.files());
    output.write(formatted(keys));
    output.commit();
    return ExitStatus::done;
  }

 private:
  [[nodiscard]] std::string formatted(const std::vector<AnyPublicKey>& keys) const {
    std::string text;
    for (const AnyPublicKey& key : keys) {
      if (format_ == KeyFormat::pem) {
        text += std::visit([](const auto& one) { return one.pem(); }, key);
      } else if (format_ == KeyFormat::jwks) {
        text += (text.empty() ? "" : ",") + jose_.jwk(key);
      } else {
        text += (format_ == KeyFormat::jwk ? jose_.jwk(key) : point_of(key)) + '\n';
      }
    }
    return format_ == KeyFormat::jwks ? R"({"keys":[)" + text + "]}\n" : text;
  }

  [[nodiscard]] std::string point_of(const AnyPublicKey& key) const {
    const auto* point = std::get_if<ec::PublicKey>(&key);
    if (point == nullptr) refuse_key_type("--format point", curve_names(), key_type(key));
    const Format out = out_.value_or(Format::base64);
    return compressed_ ? encoded(out, point->compressed()) : encoded(out, point->bytes());
  }

  KeyOptions keys_;
  std::optional<std::string> output_;
  KeyFormat format_ = KeyFormat::pem;
  std::optional<Format> out_;
  bool compressed_ = false;
  JoseOptions jose_;
};

}  // namespace

std::unique_ptr<Command> make_pubkey() { return std::make_unique<Pubkey>(); }

}  // namespace residua::cli
