#include "commands/commands.hpp"
#include "options/common.hpp"
#include "options/jose.hpp"
#include "options/key_options.hpp"

namespace residua::cli {
namespace {

enum class KeyFormat : std::uint8_t { pem, jwk, jwks };

class Pubkey final : public Command {
 public:
  void declare(Arguments& arguments) override {
    using enum KeyFormat;
    keys_.declare_many(arguments, "Private keys, public keys or certificates");
    declare_output(arguments, output_);
    arguments.choice("--format", "Format (default: pem)", format_,
                     Choices<KeyFormat>{{"pem", pem}, {"jwk", jwk}, {"jwks", jwks}});
    jose_.declare(arguments, "Mark each JWK as a signing key for this algorithm");
  }

  ExitStatus run() override {
    if (format_ == KeyFormat::pem && (jose_.algorithm || jose_.key_id)) {
      refuse("--alg and --kid need --format jwk or jwks");
    }
    const std::vector<rsa::PublicKey> keys = keys_.public_keys();
    if (jose_.key_id && keys.size() > 1) refuse("--kid names one key, but several were given");
    Output output(output_.value_or(kStandardStream), keys_.files());
    output.write(formatted(keys));
    output.commit();
    return ExitStatus::done;
  }

 private:
  [[nodiscard]] std::string formatted(const std::vector<rsa::PublicKey>& keys) const {
    std::string text;
    for (const rsa::PublicKey& key : keys) {
      if (format_ == KeyFormat::jwks && !text.empty()) text += ',';
      text += format_ == KeyFormat::pem ? key.pem() : jose_.jwk(key);
      if (format_ == KeyFormat::jwk) text += '\n';
    }
    return format_ == KeyFormat::jwks ? R"({"keys":[)" + text + "]}\n" : text;
  }

  KeyOptions keys_;
  std::optional<std::string> output_;
  KeyFormat format_ = KeyFormat::pem;
  JoseOptions jose_;
};

}  // namespace

std::unique_ptr<Command> make_pubkey() { return std::make_unique<Pubkey>(); }

}  // namespace residua::cli
