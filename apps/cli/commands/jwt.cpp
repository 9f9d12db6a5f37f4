#include <algorithm>
#include <utility>

#include "commands/commands.hpp"
#include "io/syntax.hpp"
#include "options/jose.hpp"
#include "options/keyed.hpp"
#include "pipeline/bytes_job.hpp"

namespace residua::cli {
namespace {

class JwtJob final : public Job {
 public:
  // `prefix` is the encoded header and its dot.
  JwtJob(std::string prefix, BytesCall sign) : prefix_(std::move(prefix)), sign_(std::move(sign)) {}

  void begin(const Batch& batch) override {
    const auto length = [&](std::size_t i) {
      return prefix_.size() + encoded_size(Format::base64url, trimmed(batch.inputs[0][i]).size());
    };
    std::size_t total = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) total += length(i);
    text_.clear();
    char* next = text_.extend(total);
    signed_parts_.clear();
    for (std::size_t i = 0; i < batch.size(); ++i) {
      next += signed_parts_.emplace_back(next, length(i)).size();
    }
  }

  const char* parse(Batch& batch, std::size_t i) override {
    const std::string_view claims = trimmed(batch.inputs[0][i]);
    encode(Format::base64url, as_bytes(claims),
           std::ranges::copy(prefix_, signed_parts_[i].data()).out);
    return claims.empty() ? nullptr : claims_failure(claims);
  }

  void compute(const Batch& /*batch*/) override { sign_(signed_parts_, signatures_); }

  const char* print(std::size_t i, Buffer& out) const override {
    if (signed_parts_[i].size() == prefix_.size()) return nullptr;  // a blank line is echoed
    if (const char* failure = failure_of(signatures_.status(i))) return failure;
    out.append({signed_parts_[i].data(), signed_parts_[i].size()});
    out.append(".");
    encode(Format::base64url, signatures_[i], out);
    return nullptr;
  }

 private:
  std::string prefix_;
  BytesCall sign_;
  Buffer text_;
  std::vector<std::span<char>> signed_parts_;  // "header.claims", in text_
  Results signatures_;
};

class Jwt final : public Command {
 public:
  void declare(Arguments& arguments) override {
    common_.declare(arguments, kPrivateKeyHelp, "Claims, one JSON object a line");
    jose_.declare(arguments, "Algorithm (default: what the key implies; RS256 for RSA)");
    options_.declare_deterministic(arguments);
  }

  ExitStatus run() override {
    const Engine engine(common_.engine);
    const AnyPrivateKey key = common_.key.private_key();
    const AnyPublicKey public_key = public_part(key);
    jose_.algorithm_for(public_key).configure(options_);
    const BytesCall sign = signer(engine, key, options_);
    const std::string prefix = encoded(Format::base64url, as_bytes(jose_.header(public_key))) + '.';
    return common_.run(
        engine, {.make_job = [&] { return std::make_unique<JwtJob>(prefix, sign); },
                 .result_bytes = prefix.size() +
                                 encoded_size(Format::base64url, max_signature_size(public_key)),
                 .advice = "Claims are UTF-8 JSON, one object a line"});
  }

 private:
  KeyedOptions common_;
  JoseOptions jose_;
  SignatureOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_jwt() { return std::make_unique<Jwt>(); }

}  // namespace residua::cli
