// The part that all commands with a key and an input of lines share.
#pragma once

#include <string>

#include "options/arguments.hpp"
#include "options/common.hpp"
#include "options/key_options.hpp"
#include "pipeline/pipeline.hpp"
#include "residua/engine.hpp"

namespace residua::cli {

inline constexpr const char* kPrivateKeyHelp = "A private key";
inline constexpr const char* kPublicKeyHelp = "A public key, a certificate or a private key";
inline constexpr const char* kPointAdvice =
    "Encode each point on one line, as `residua pubkey --format point` does";

struct KeyedOptions {
  void declare(Arguments& arguments, const std::string& key_help, const std::string& file_help,
               bool needs_key = true) {
    key.declare_one(arguments, key_help, needs_key);
    declare_streams(arguments, streams, file_help);
    declare_engine(arguments, engine);
  }

  [[nodiscard]] ExitStatus run(const Engine& running, Plan plan) const {
    plan.threads = running.threads();
    plan.keep = key.files();
    const ExitStatus status = run_pipeline(streams, plan);
    warn_of_faults(running);
    return status;
  }

  KeyOptions key;
  Streams streams;
  EngineOptions engine;
};

}  // namespace residua::cli
