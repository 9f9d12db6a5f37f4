#include <fmt/core.h>

#include <utility>

#include "commands/commands.hpp"
#include "options/keyed.hpp"
#include "options/signature.hpp"
#include "pipeline/bytes_job.hpp"
#include "pipeline/whole_files.hpp"

namespace residua::cli {
namespace {

constexpr std::string_view kValid = "ok";
constexpr std::string_view kInvalid = "bad";
constexpr const char* kSignatureAdvice =
    "Use --whole for a binary signature, or encode each on one line, as --signature-format says";

// The inputs of a batch.
enum : std::uint8_t { kMessages, kSignatures, kPoints };

struct Formats {
  Format messages;
  Format signatures;
  std::optional<Format> points;  // if there are any
};

using BatchCall = std::function<void(const std::vector<Lines>& inputs, std::vector<Status>&)>;

class VerifyJob final : public Job {
 public:
  VerifyJob(Formats formats, BatchCall call) : formats_(formats), call_(std::move(call)) {}

  const char* parse(Batch& batch, std::size_t i) override {
    if (const char* failure = batch.decode(kMessages, i, formats_.messages)) return failure;
    if (batch.decode(kSignatures, i, formats_.signatures) != nullptr) {
      return "the signature is not encoded as --signature-format says (base64 by default)";
    }
    if (formats_.points && batch.decode(kPoints, i, *formats_.points) != nullptr) {
      return "the point is not encoded as --point-format says (base64 by default)";
    }
    return nullptr;
  }

  void compute(const Batch& batch) override { call_(batch.inputs, verdicts_); }

  const char* print(std::size_t i, Buffer& out) const override {
    if (verdicts_[i] == Status::ok) out.append(kValid);
    return failure_of(verdicts_[i]);
  }

 private:
  Formats formats_;
  BatchCall call_;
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

ec::Curve signing_curve(const std::string& name) {
  const std::optional<ec::Curve> curve = ec::curve_named(name);
  if (curve && ec::can_sign(*curve)) return *curve;
  refuse(fmt::format("--curve takes {}, not '{}'", curve_names(ec::can_sign), name));
}

class Verify final : public Command {
 public:
  void declare(Arguments& arguments) override {
    common_.declare(arguments, kPublicKeyHelp, "Messages, one a line", false);
    arguments.text({"--signatures", "SIGS", "Signatures, one a line; required without --whole"},
                   signatures_);
    arguments.flag("--whole", "Each FILE is one message, with its binary signature in FILE.sig",
                   [this] { whole_ = true; });
    declare_message_format(arguments, in_);
    declare_format(arguments, "--signature-format", "Signatures (default: base64)", Content::binary,
                   signature_format_);
    arguments.text({"--points", "FILE", "In place of --key: an encoded public key for each line"},
                   points_);
    arguments.value({"--curve", "NAME", "The points' curve: " + curve_names(ec::can_sign)},
                    [this](const std::string& name) { curve_ = signing_curve(name); });
    declare_format(arguments, "--point-format", "Points (default: base64)", Content::binary,
                   point_format_);
    options_.declare(arguments);
  }

  ExitStatus run() override {
    if (whole_ && (in_ || signature_format_)) refuse("--whole reads raw bytes, so takes no format");
    if (!whole_ && !signatures_) refuse("--signatures is required, unless --whole is given");
    if (common_.key.given() == points_.has_value()) refuse("give either --key or --points");
    if (!points_ && (curve_ || point_format_)) refuse("--curve and --point-format need --points");
    if (points_ && whole_) refuse("--points is for lines, so does not go with --whole");
    if (points_ && !curve_) refuse("--points needs --curve");
    const Engine engine(common_.engine);
    if (curve_) return verify_with_points(engine, *curve_);
    const AnyPublicKey key = common_.key.public_key();
    return whole_ ? verify_files(engine, key) : verify_with_key(engine, key);
  }

 private:
  [[nodiscard]] ExitStatus verify_with_key(const Engine& engine, const AnyPublicKey& key) const {
    const VerifyCall verify = verifier(engine, key, options_);
    const auto call = [&](const std::vector<Lines>& inputs, std::vector<Status>& verdicts) {
      verify(inputs[kMessages], inputs[kSignatures], verdicts);
    };
    return verify_lines(engine, call, max_signature_size(key));
  }

  [[nodiscard]] ExitStatus verify_with_points(const Engine& engine, ec::Curve curve) const {
    const ec::SignatureOptions options = options_.for_curve(curve);
    const auto call = [&](const std::vector<Lines>& inputs, std::vector<Status>& verdicts) {
      ec::verify(engine, curve, inputs[kPoints], inputs[kMessages], inputs[kSignatures], verdicts,
                 options);
    };
    std::vector<Status> none;
    call(std::vector<Lines>(kPoints + 1), none);  // checks the options
    return verify_lines(engine, call, max_signature_size(curve));
  }

  [[nodiscard]] ExitStatus verify_lines(const Engine& engine, const BatchCall& call,
                                        std::size_t signature_size) const {
    Formats formats{in_.value_or(options_.default_message_format()),
                    signature_format_.value_or(Format::base64), std::nullopt};
    std::vector<PairedInput> paired;
    if (signatures_) paired.push_back({*signatures_, kSignatureAdvice});
    if (points_) {
      paired.push_back({*points_, kPointAdvice});
      formats.points = point_format_.value_or(Format::base64);
    }
    return common_.run(engine,
                       {.make_job = [&] { return std::make_unique<VerifyJob>(formats, call); },
                        .result_bytes = encoded_size(formats.signatures, signature_size),
                        .advice = kMessageAdvice,
                        .paired_inputs = paired,
                        .failed_line = kInvalid,
                        .allow_empty = false});
  }

  [[nodiscard]] ExitStatus verify_files(const Engine& engine, const AnyPublicKey& key) {
    WholeFiles whole(common_.streams, signatures_, options_.adapt_to_files(key));
    const VerifyCall call = verifier(engine, key, options_);
    std::vector<std::string> inputs = common_.key.files();
    for (const WholeFile& file : whole.files()) {
      inputs.insert(inputs.end(), {file.path, file.signature_path});
    }
    Output output(common_.streams.output.value_or(kStandardStream), inputs);
    std::vector<Status> verdicts;
    const auto verify = [&](std::span<WholeFile> files, Items messages) {
      call(messages, read_signatures(files), verdicts);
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
  std::optional<std::string> points_;
  std::optional<ec::Curve> curve_;
  std::optional<Format> point_format_;
  SignatureOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_verify() { return std::make_unique<Verify>(); }

}  // namespace residua::cli
