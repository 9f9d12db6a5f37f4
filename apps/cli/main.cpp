#include <array>
#include <csignal>
#include <exception>
#include <new>
#include <optional>

#include "bench/measure.hpp"
#include "commands/commands.hpp"
#include "io/output.hpp"
#include "io/report.hpp"

namespace residua::cli {
namespace {

constexpr std::array kCommands = {
    CommandEntry{"sign", "Sign each line, or whole files", make_sign},
    CommandEntry{"verify", "Check signatures of lines, or of whole files", make_verify},
    CommandEntry{"jwt", "Turn each line of JSON claims into a signed token", make_jwt},
    CommandEntry{"pubkey", "Print public keys as PEM, JWK, a JWK set or points", make_pubkey},
    CommandEntry{"keygen", "Make private keys: RSA, or on a curve", make_keygen},
    CommandEntry{"encrypt", "Encrypt each line with RSA", make_encrypt},
    CommandEntry{"decrypt", "Decrypt each line with RSA", make_decrypt},
    CommandEntry{"derive", "Agree on a secret with each line's public value", make_derive},
    CommandEntry{"mod", "Modular sums, products, powers, inverses or random values", make_mod},
    CommandEntry{"isprime", "Test each line's number for primality", make_isprime},
    CommandEntry{"factor", "Factor numbers or expressions into primes", make_factor},
    CommandEntry{"ecm", "Look for factors, with GMP-ECM's interface", nullptr},  // see ecm_words()
    CommandEntry{"info", "Show the version, the devices and the limits", make_info},
    CommandEntry{"bench", "Measure rates beside OpenSSL's and GMP's", make_bench},
    CommandEntry{"demo", "Sign, verify and factor, and show the rates", make_demo},
};

using Words = std::span<const char* const>;

// What follows `residua ecm`, or a program named residua-ecm or ecm. Empty for other commands.
std::optional<Words> ecm_words(Words words) {
  if (words.empty()) return std::nullopt;
  std::string_view program = words[0];
  program.remove_prefix(program.rfind('/') + 1);
  if (program == "residua-ecm" || program == "ecm") return words.subspan(1);
  if (words.size() > 1 && words[1] == std::string_view("ecm")) return words.subspan(2);
  return std::nullopt;
}

int run(int argc, const char* const* argv) {
  const std::optional<Words> for_ecm = ecm_words({argv, argv + argc});
  try {
    prepare_process_for_output();
    if (for_ecm) return run_ecm(*for_ecm);
    const std::unique_ptr<Command> command = parse_command_line(kCommands, argc, argv);
    return static_cast<int>(command ? command->run() : ExitStatus::done);
  } catch (const ClosedPipe&) {
    // Secrets have been wiped by now. End as other filters do, which shells do not remark on.
    static_cast<void>(std::signal(SIGPIPE, SIG_DFL));
    static_cast<void>(std::raise(SIGPIPE));
  } catch (const WrongResult& error) {
    write_stderr(diagnostic(std::string("wrong result: ") + error.what()));
    return static_cast<int>(ExitStatus::item_failed);
  } catch (const std::bad_alloc&) {
    write_stderr(diagnostic("out of memory"));
  } catch (const std::exception& error) {
    write_stderr(diagnostic(error.what()));
  }
  // To GMP-ECM's callers, 2 would mean a factor.
  return for_ecm ? 1 : static_cast<int>(ExitStatus::could_not_run);
}

}  // namespace
}  // namespace residua::cli

int main(int argc, char** argv) { return residua::cli::run(argc, argv); }
