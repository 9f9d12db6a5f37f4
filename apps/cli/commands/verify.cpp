#include <fmt/core.h>

#include <utility>

#include "commands/commands.hpp"
#include "options/keyed.hpp"
#include "pipeline/bytes_job.hpp"
#include "pipeline/whole_files.hpp"
#include "residua/rsa.hpp"

namespace residua::cli {
namespace {

constexpr std::string_view kValid = "ok";
constexpr std::string_view kInvalid = "bad";

using VerifyCall = std::function<void(Items messages, Items signatures, std::vector<Status>&)>;

class VerifyJob final : public Job {
 public:
  VerifyJob(Format messages, Format signatures, VerifyCall call)
      : message_format_(messages), signature_format_(signatures), call_(std::move(call)) {}

  const char* parse(Batch& batch, std::size_t i) override {
    if (const char* failure = batch.decode(0, i, message_format_)) return failure;
    if (batch.decode(1, i, signature_format_) == nullptr) return nullptr;
    return "the signature is not encoded as --signature-format says (base64 by default)";
  }

  void compute(const Batch& batch) override { call_(batch.inputs[0], batch.inputs[1], verdicts_); }

  const char* print(std::size_t i, Buffer& out) const override {
    if (verdicts_[i] == Status::ok) out.append(kValid);
    return failure_of(verdicts_[i]);
  }

 private:
  Format message_format_;
  Format signature_format_;
  VerifyCall call_;
  std::vector<Status> verdicts_;
};

std::vector<std::string> read_signatures(std::span<WholeFile> files) {
  std::vector<std::string> signatures(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    try {
      if (files[i].failure.empty()) signatures[i] = read_block(files[i].signature_path);
    } catch (const Error& error) {
      files[i].failure = error.what();
    }
  }
  return signatures;
}

class Verify final : public Command {
 public:
  void declare(Arguments& arguments) override {
    common_.declare(arguments, kPublicKeyHelp, "Messages, one a line");
    arguments.text({"--signatures", "SIGS", "Signatures, one a line; required without --whole"},
                   signatures_);
    arguments.flag("--whole", "Each FILE is one message, with its raw signature in FILE.sig",
                   [this] { whole_ = true; });
    declare_message_format(arguments, in_);
    declare_format(arguments, "--signature-format", "Signatures (default: base64)", Content::binary,
                   signature_format_);
    declare_signature(arguments, options_);
  }

  ExitStatus run() override {
    if (whole_ && (in_ || signature_format_)) refuse("--whole reads raw bytes, so takes no format");
    if (!whole_ && !signatures_) refuse("--signatures is required, unless --whole is given");
    const Engine engine(common_.engine);
    const rsa::PublicKey key = common_.key.public_key();
    return whole_ ? verify_files(engine, key) : verify_lines(engine, key);
  }

 private:
  [[nodiscard]] ExitStatus verify_lines(const Engine& engine, const rsa::PublicKey& key) const {
    const auto verify = [&](Items messages, Items signatures, std::vector<Status>& verdicts) {
      rsa::verify(engine, key, messages, signatures, verdicts, options_);
    };
    std::vector<Status> none;
    verify(no_items(), no_items(), none);  // checks the options
    const auto make_job = [&] {
      return std::make_unique<VerifyJob>(in_.value_or(default_message_format(options_)),
                                         signature_format_.value_or(Format::base64), verify);
    };
    return common_.run(engine, {.make_job = make_job,
                                .advice = kMessageAdvice,
                                .paired_input = signatures_,
                                .failed_line = kInvalid,
                                .allow_empty = false});
  }

  [[nodiscard]] ExitStatus verify_files(const Engine& engine, const rsa::PublicKey& key) const {
    WholeFiles whole(common_.streams, signatures_, key, options_);
    std::vector<std::string> inputs = common_.key.files();
    for (const WholeFile& file : whole.files()) {
      inputs.insert(inputs.end(), {file.path, file.signature_path});
    }
    Output output(common_.streams.output.value_or(kStandardStream), inputs);
    std::vector<Status> verdicts;
    const auto verify = [&](std::span<WholeFile> files, Items messages) {
      rsa::verify(engine, key, messages, read_signatures(files), verdicts, whole.options());
      for (std::size_t i = 0; i < files.size(); ++i) {
        record_status(files[i], verdicts[i]);
        output.write(fmt::format("{}\n", files[i].failure.empty() ? kValid : kInvalid));
      }
    };
    const ExitStatus status = whole.run(engine.threads(), output.is_terminal(), verify);
    output.commit();
    return status;
  }

  KeyedOptions common_;
  std::optional<std::string> signatures_;
  bool whole_ = false;
  std::optional<Format> in_;
  std::optional<Format> signature_format_;
  rsa::SignatureOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_verify() { return std::make_unique<Verify>(); }

}  // namespace residua::cli
