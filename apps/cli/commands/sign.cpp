#include "commands/commands.hpp"
#include "options/keyed.hpp"
#include "options/signature.hpp"
#include "pipeline/bytes_job.hpp"
#include "pipeline/whole_files.hpp"

namespace residua::cli {
namespace {

class Sign final : public Command {
 public:
  void declare(Arguments& arguments) override {
    common_.declare(arguments, kPrivateKeyHelp, "Messages, one a line");
    arguments.flag("--whole", "Each FILE is one message; write its binary signature to FILE.sig",
                   [this] { whole_ = true; });
    declare_message_format(arguments, in_);
    declare_format(arguments, "--out-format", "Signatures (default: base64)", Content::binary,
                   out_);
    options_.declare(arguments);
    options_.declare_deterministic(arguments);
  }

  ExitStatus run() override {
    if (whole_ && (in_ || out_)) refuse("--whole reads and writes raw bytes, so takes no format");
    const Engine engine(common_.engine);
    const AnyPrivateKey key = common_.key.private_key();
    return whole_ ? sign_files(engine, key) : sign_lines(engine, key);
  }

 private:
  [[nodiscard]] ExitStatus sign_lines(const Engine& engine, const AnyPrivateKey& key) const {
    const Format out = out_.value_or(Format::base64);
    const BytesCall sign = signer(engine, key, options_);
    return common_.run(
        engine, {.make_job = bytes_job(in_.value_or(options_.default_message_format()), out, sign),
                 .result_bytes = encoded_size(out, max_signature_size(public_part(key))),
                 .advice = kMessageAdvice});
  }

  [[nodiscard]] ExitStatus sign_files(const Engine& engine, const AnyPrivateKey& key) {
    WholeFiles whole(common_.streams, common_.streams.output,
                     options_.adapt_to_files(public_part(key)));
    const BytesCall sign = signer(engine, key, options_);
    Results signatures;
    return whole.run(engine.threads(), false, [&](std::span<WholeFile> files, Items messages) {
      sign(messages, signatures);
      for (std::size_t i = 0; i < files.size(); ++i) {
        record_status(files[i], signatures.status(i));
        if (files[i].failure.empty()) save(files[i], signatures[i]);
      }
    });
  }

  void save(const WholeFile& file, Bytes signature) const {
    std::vector<std::string> inputs = common_.key.files();
    inputs.push_back(file.path);
    Output output(file.signature_path, inputs);
    output.write(as_text(signature));
    output.commit();
  }

  KeyedOptions common_;
  bool whole_ = false;
  std::optional<Format> in_;
  std::optional<Format> out_;
  SignatureOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_sign() { return std::make_unique<Sign>(); }

}  // namespace residua::cli
