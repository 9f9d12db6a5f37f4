#include <array>
#include <csignal>
#include <exception>
#include <new>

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
    CommandEntry{"pubkey", "Print public keys as PEM, JWK or a JWK set", make_pubkey},
    CommandEntry{"encrypt", "Encrypt each line", make_encrypt},
    CommandEntry{"decrypt", "Decrypt each line", make_decrypt},
    CommandEntry{"factor", "Factor numbers or expressions into primes", make_factor},
    CommandEntry{"info", "Show the version, the devices and the limits", make_info},
    CommandEntry{"bench", "Measure rates beside OpenSSL's", make_bench},
    CommandEntry{"demo", "Sign and verify with a new key, and show the rates", make_demo},
};

ExitStatus run(int argc, const char* const* argv) {
  try {
    prepare_process_for_output();
    const std::unique_ptr<Command> command = parse_command_line(kCommands, argc, argv);
    return command ? command->run() : ExitStatus::done;
  } catch (const ClosedPipe&) {
    // Secrets have been wiped by now. End as other filters do, which shells do not remark on.
    static_cast<void>(std::signal(SIGPIPE, SIG_DFL));
    static_cast<void>(std::raise(SIGPIPE));
  } catch (const WrongResult& error) {
    write_stderr(diagnostic(std::string("wrong result: ") + error.what()));
    return ExitStatus::item_failed;
  } catch (const std::bad_alloc&) {
    write_stderr(diagnostic("out of memory"));
  } catch (const std::exception& error) {
    write_stderr(diagnostic(error.what()));
  }
  return ExitStatus::could_not_run;
}

}  // namespace
}  // namespace residua::cli

int main(int argc, char** argv) { return static_cast<int>(residua::cli::run(argc, argv)); }
