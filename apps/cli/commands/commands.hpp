// Each command is defined in the file of its name.
#pragma once

#include <memory>

#include "options/arguments.hpp"

namespace residua::cli {

std::unique_ptr<Command> make_sign();
std::unique_ptr<Command> make_verify();
std::unique_ptr<Command> make_jwt();
std::unique_ptr<Command> make_pubkey();
std::unique_ptr<Command> make_keygen();
std::unique_ptr<Command> make_factor();
std::unique_ptr<Command> make_encrypt();
std::unique_ptr<Command> make_decrypt();
std::unique_ptr<Command> make_derive();
std::unique_ptr<Command> make_mod();
std::unique_ptr<Command> make_isprime();
std::unique_ptr<Command> make_info();
std::unique_ptr<Command> make_bench();
std::unique_ptr<Command> make_demo();

// It has GMP-ECM's command line and exit status, not those of the others.
int run_ecm(std::span<const char* const> words);

}  // namespace residua::cli
