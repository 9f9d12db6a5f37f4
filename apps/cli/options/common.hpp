// Groups of options that several commands share.
#pragma once

#include <optional>
#include <string>

#include "io/encoding.hpp"
#include "options/arguments.hpp"
#include "pipeline/pipeline.hpp"
#include "residua/engine.hpp"
#include "residua/rsa.hpp"

namespace residua::cli {

void declare_engine(Arguments& arguments, EngineOptions& options);
// Tells of hardware trouble that the engine worked around.
void warn_of_faults(const Engine& engine);

void declare_header(Arguments& arguments, bool& has_header);
void declare_output(Arguments& arguments, std::optional<std::string>& path);
void declare_progress(Arguments& arguments, std::optional<bool>& progress);
void declare_streams(Arguments& arguments, Streams& streams, const std::string& file_help);

// Signatures and ciphertexts are never text.
enum class Content : std::uint8_t { any, binary };
void declare_format(Arguments& arguments, const std::string& name, const std::string& help,
                    Content content, std::optional<Format>& format);

template <class Target>
void declare_hash(Arguments& arguments, const std::string& name, const std::string& help,
                  Target& target) {
  Choices<Hash> hashes;
  for (const Hash one :
       {Hash::sha256, Hash::sha1, Hash::sha224, Hash::sha384, Hash::sha512, Hash::sm3}) {
    hashes.emplace_back(hash_name(one), one);
  }
  arguments.choice(name, help, target, hashes);
}

void declare_encryption(Arguments& arguments, rsa::EncryptionOptions& options);

}  // namespace residua::cli
