#include "options/common.hpp"

#include <fmt/core.h>

namespace residua::cli {
namespace {

constexpr unsigned kMaxThreads = 1024;

}  // namespace

void declare_engine(Arguments& arguments, EngineOptions& options) {
  arguments.text({"--device", "NAME", "auto (the default), cpu, gpu or gpu:N"}, options.device);
  arguments.number({"--threads", "N", "CPU threads (default: all cores)"}, options.threads, 1,
                   kMaxThreads);
}

void warn_of_faults(const Engine& engine) {
  const Counters counters = engine.counters();
  if (counters.gpu_errors != 0) {
    write_stderr(diagnostic("warning: work moved to another device after a GPU error: " +
                            counters.last_gpu_error));
  }
  if (counters.faults != 0) {
    write_stderr(diagnostic(
        fmt::format("warning: results withheld for failing their check: {}; suspect the hardware",
                    counters.faults)));
  }
}

void declare_header(Arguments& arguments, bool& has_header) {
  arguments.flag("--header", "Skip the input's first line", [&has_header] { has_header = true; });
}

void declare_output(Arguments& arguments, std::optional<std::string>& path) {
  arguments.text({"-o,--output", "FILE", "Write here instead of to standard output"}, path);
}

void declare_progress(Arguments& arguments, std::optional<bool>& progress) {
  arguments.flag("--progress", "Show progress even if standard error is not a terminal",
                 [&progress] { progress = true; });
  arguments.flag("--no-progress", "Never show progress", [&progress] { progress = false; });
}

void declare_streams(Arguments& arguments, Streams& streams, const std::string& file_help) {
  arguments.list({"FILE", "", file_help + " (default: standard input)"}, streams.files);
  declare_output(arguments, streams.output);
  declare_progress(arguments, streams.progress);
}

void declare_format(Arguments& arguments, const std::string& name, const std::string& help,
                    Content content, std::optional<Format>& format) {
  Choices<Format> formats = {{"text", Format::text},
                             {"hex", Format::hex},
                             {"base64", Format::base64},
                             {"base64url", Format::base64url},
                             {"cloudfront", Format::cloudfront}};
  if (content == Content::binary) formats.erase(formats.begin());
  arguments.choice(name, help, format, formats);
}

void declare_encryption(Arguments& arguments, rsa::EncryptionOptions& options) {
  using enum rsa::EncryptionPadding;
  arguments.choice(
      "--padding", "Padding (default: oaep)", options.padding,
      Choices<rsa::EncryptionPadding>{{"oaep", oaep}, {"pkcs1", pkcs1}, {"none", none}});
  declare_hash(arguments, "--hash", "OAEP's hash (default: sha256)", options.hash);
  declare_hash(arguments, "--mgf1-hash", "The mask's hash (default: as --hash)", options.mgf1_hash);
  arguments.value({"--label", "HEX", "OAEP's label (default: none)"}, [&options](std::string hex) {
    const Decoded label = decode_in_place(Format::hex, hex);
    if (label.failure != nullptr) refuse(fmt::format("--label is {}", label.failure));
    options.label.assign(hex.data(), hex.data() + label.size);
  });
}

}  // namespace residua::cli
