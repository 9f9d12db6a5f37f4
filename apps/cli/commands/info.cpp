#include <fmt/core.h>
#include <openssl/crypto.h>

#include "bench/table.hpp"
#include "commands/commands.hpp"
#include "options/common.hpp"
#include "options/key_options.hpp"
#include "pipeline/whole_files.hpp"
#include "residua/modular.hpp"

namespace residua::cli {
namespace {

class Info final : public Command {
 public:
  void declare(Arguments& arguments) override { declare_engine(arguments, engine_); }

  ExitStatus run() override {
    const Engine engine(engine_);
    print(fmt::format("residua {} with {}\n{}", version(), OpenSSL_version(OPENSSL_VERSION),
                      device_table(engine)));
    print(fmt::format("curves  sign with {}; derive with {}\n", curve_names(ec::can_sign),
                      curve_names(ec::can_derive)));
    print(fmt::format("limits  RSA keys of {} to {} bits, key files of {} MiB, lines of {} MiB\n",
                      rsa::kMinKeyBits, rsa::kMaxKeyBits, rsa::kMaxKeyFileBytes >> 20,
                      kMaxLineBytes >> 20));
    print(fmt::format("        moduli of {} bits, operands and exponents of {} bits\n",
                      modular::kMaxModulusBits, modular::kMaxOperandBits));
    print(fmt::format("        whole files of {} GiB with ed25519\n", kMaxEntireFileBytes >> 30));
    return ExitStatus::done;
  }

 private:
  EngineOptions engine_;
};

}  // namespace

std::unique_ptr<Command> make_info() { return std::make_unique<Info>(); }

}  // namespace residua::cli
