#include "commands/commands.hpp"
#include "options/keyed.hpp"
#include "pipeline/bytes_job.hpp"
#include "residua/rsa.hpp"

namespace residua::cli {
namespace {

class Decrypt final : public Command {
 public:
  void declare(Arguments& arguments) override {
    common_.declare(arguments, kPrivateKeyHelp, "Ciphertexts, one a line");
    declare_format(arguments, "--in-format", "Ciphertexts (default: base64)", Content::binary, in_);
    declare_format(arguments, "--out-format", "Messages (default: base64)", Content::any, out_);
    declare_encryption(arguments, options_);
  }

  ExitStatus run() override {
    const Engine engine(common_.engine);
    const AnyPrivateKey any = common_.key.private_key();
    const std::string_view type = key_type(public_part(any));
    if (type != kRsaType) refuse_key_type("decrypt", kRsaType, type);
    const auto& key = std::get<rsa::PrivateKey>(any);
    const Format out = out_.value_or(Format::base64);
    const auto decrypt = [&](Items ciphertexts, Results& messages) {
      rsa::decrypt(engine, key, ciphertexts, messages, options_);
    };
    return common_.run(
        engine, {.make_job = bytes_job(in_.value_or(Format::base64), out, decrypt),
                 .result_bytes = encoded_size(out, key.public_key().size()),
                 .advice = "Encode each ciphertext on one line, as --in-format says (base64 -w0)",
                 .secrecy = Secrecy::owner_only});
  }

 private:
  KeyedOptions common_;
  std::optional<Format> in_;
  std::optional<Format> out_;
  rsa::EncryptionOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_decrypt() { return std::make_unique<Decrypt>(); }

}  // namespace residua::cli
