#include <fmt/core.h>

#include "bench/ec_workloads.hpp"
#include "bench/openssl.hpp"
#include "bench/rsa_workloads.hpp"
#include "bench/table.hpp"
#include "commands/commands.hpp"
#include "factor/text.hpp"
#include "options/common.hpp"
#include "residua/factor.hpp"

namespace residua::cli {
namespace {

constexpr Seconds kTimeForEachRate{0.5};

void show_one_signature(const Engine& engine, const KeyPair& key) {
  const std::vector<std::string> messages = {"Pay Bob 10 euros", "Pay Bob 99 euros"};
  Results signatures;
  rsa::sign(engine, key.ours, std::span(messages).first(1), signatures);
  const std::vector<Bytes> first_signature(messages.size(), signatures[0]);
  std::vector<Status> verdicts;
  rsa::verify(engine, key.ours.public_key(), messages, first_signature, verdicts);
  if (verdicts[0] != Status::ok || verdicts[1] == Status::ok ||
      !openssl_accepts(key.theirs, as_bytes(messages[0]), signatures[0])) {
    throw WrongResult("the sample signature did not verify as it should");
  }
  print(
      fmt::format("\nWith a new RSA-2048 key:\n"
                  "  sign    \"{0}\"  {2:.40}...\n"
                  "  verify  \"{0}\"  ok, and OpenSSL agrees\n"
                  "  verify  \"{1}\"  bad, as it should be\n\n",
                  messages[0], messages[1], encoded(Format::base64, signatures[0])));
}

void show_rate(const Engine& engine, const char* what, Workload& workload) {
  const Measurement row = measure(engine, workload, {kTimeForEachRate, false});
  print(fmt::format("{:>12} {}/s on {}: {:.1f} times OpenSSL's {} on {} thread{}\n",
                    rate_text(row.per_second), what, row.device,
                    row.per_second / row.peer_per_second, rate_text(row.peer_per_second),
                    engine.threads(), engine.threads() == 1 ? "" : "s"));
}

// The eighth Fermat number.
void show_factors(const Engine& engine) {
  constexpr const char* kNumber = "2^256+1";
  const Factorization result = factor(engine, kNumber);
  print(fmt::format("\nFactored into primes in {:.0f} ms:\n  {}: {}\n", 1000 * result.seconds,
                    kNumber, factors_text(result, true)));
}

class Demo final : public Command {
 public:
  void declare(Arguments& arguments) override { declare_engine(arguments, engine_); }

  ExitStatus run() override {
    const Engine engine(engine_);
    print(device_table(engine));
    const std::vector<KeyPair> keys = generate_test_keys(2048, 1, engine.threads());
    show_one_signature(engine, keys[0]);
    show_rate(engine, "signatures", *signing_workload(engine, keys, Calls::batched));
    show_rate(engine, "verifications", *verifying_workload(engine, keys[0]));
    print("\nWith a new P-256 key:\n");
    show_rate(engine, "signatures", *signing_workload(engine, ec::Curve::p256));
    show_factors(engine);
    print(
        "\nNext: residua sign --key key.pem messages.txt, residua factor '2^211-1', residua "
        "bench\n");
    return ExitStatus::done;
  }

 private:
  EngineOptions engine_;
};

}  // namespace

std::unique_ptr<Command> make_demo() { return std::make_unique<Demo>(); }

}  // namespace residua::cli
