#include "commands/commands.hpp"
#include "options/keyed.hpp"
#include "pipeline/bytes_job.hpp"
#include "residua/rsa.hpp"

namespace residua::cli {
namespace {

class Encrypt final : public Command {
 public:
  void declare(Arguments& arguments) override {
    common_.declare(arguments, kPublicKeyHelp, "Messages, one a line");
    declare_format(arguments, "--in-format", "Messages (default: text; base64 for raw blocks)",
                   Content::any, in_);
    declare_format(arguments, "--out-format", "Ciphertexts (default: base64)", Content::binary,
                   out_);
    declare_encryption(arguments, options_);
  }

  ExitStatus run() override {
    const Engine engine(common_.engine);
    const AnyPublicKey any = common_.key.public_key();
    if (key_type(any) != kRsaType) refuse_key_type("encrypt", kRsaType, key_type(any));
    const auto& key = std::get<rsa::PublicKey>(any);
    const bool raw = options_.padding == rsa::EncryptionPadding::none;
    const Format in = in_.value_or(raw ? Format::base64 : Format::text);
    const Format out = out_.value_or(Format::base64);
    const auto encrypt = [&](Items messages, Results& ciphertexts) {
      rsa::encrypt(engine, key, messages, ciphertexts, options_);
    };
    return common_.run(
        engine,
        {.make_job = bytes_job(in, out, encrypt),
         .result_bytes = encoded_size(out, key.size()),
         .advice = "Encode binary messages, one a line, and use --in-format hex or base64"});
  }

 private:
  KeyedOptions common_;
  std::optional<Format> in_;
  std::optional<Format> out_;
  rsa::EncryptionOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_encrypt() { return std::make_unique<Encrypt>(); }

}  // namespace residua::cli
