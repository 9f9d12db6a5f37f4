#include "commands/commands.hpp"
#include "options/keyed.hpp"
#include "pipeline/bytes_job.hpp"
#include "residua/ec.hpp"

namespace residua::cli {
namespace {

// Not echoed, as a script could take a blank result for a secret.
constexpr const char* kBlankLine = "the line is blank, but should hold a point";

class Derive final : public Command {
 public:
  void declare(Arguments& arguments) override {
    common_.declare(arguments, kPrivateKeyHelp, "Peers' encoded points, one a line");
    declare_format(arguments, "--in-format", "Points (default: base64)", Content::binary, in_);
    declare_format(arguments, "--out-format", "Secrets (default: base64)", Content::binary, out_);
  }

  ExitStatus run() override {
    const Engine engine(common_.engine);
    const AnyPrivateKey any = common_.key.private_key();
    const auto* key = std::get_if<ec::PrivateKey>(&any);
    if (key == nullptr || !ec::can_derive(key->curve())) {
      refuse_key_type("derive", curve_names(ec::can_derive), key_type(public_part(any)));
    }
    const Format out = out_.value_or(Format::base64);
    const auto derive = [&](Items peers, Results& secrets) {
      ec::derive(engine, *key, peers, secrets);
    };
    return common_.run(
        engine, {.make_job = bytes_job(in_.value_or(Format::base64), out, derive, kBlankLine),
                 .result_bytes = encoded_size(out, ec::curve_size(key->curve())),
                 .advice = kPointAdvice,
                 .secrecy = Secrecy::owner_only});
  }

 private:
  KeyedOptions common_;
  std::optional<Format> in_;
  std::optional<Format> out_;
};

}  // namespace

std::unique_ptr<Command> make_derive() { return std::make_unique<Derive>(); }

}  // namespace residua::cli
