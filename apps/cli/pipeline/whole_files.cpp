#include "pipeline/whole_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "io/input.hpp"
#include "pipeline/progress.hpp"
#include "residua/rsa.hpp"
#include "support/thread_pool.hpp"

namespace residua::cli {
namespace {

constexpr std::size_t kFilesPerThread = 16;
constexpr std::size_t kReadBytes = std::size_t{128} << 10;

// A copy, never a mapping: Ed25519 hashes a message twice, and a change in between reveals the key.
std::string read_entire(Input& input) {
  std::string text;
  for (std::size_t expected = input.size(); expected <= kMaxEntireFileBytes;) {
    const std::size_t filled = text.size();
    text.resize(expected + kReadBytes);
    expected = filled + input.fill(std::span(text).subspan(filled));
    if (expected < text.size() && expected <= kMaxEntireFileBytes) {
      text.resize(expected);
      return text;
    }
  }
  refuse(fmt::format("{}: Ed25519 needs the whole message in memory, and the limit is {} GiB",
                     input.name(), kMaxEntireFileBytes >> 30));
}

}  // namespace

WholeFiles::WholeFiles(const Streams& streams, const std::optional<std::string>& signature_path,
                       FileReading reading)
    : progress_(streams.progress), reading_(std::move(reading)) {
  if (streams.files.empty()) refuse("--whole needs at least one FILE");
  if (signature_path && streams.files.size() > 1) {
    refuse("with --whole and several files, each signature is in FILE.sig and cannot be named");
  }
  const std::set<std::string> paths(streams.files.begin(), streams.files.end());
  for (const std::string& path : streams.files) {
    if (path == kStandardStream && !signature_path) {
      refuse("with --whole on standard input, the signature's file must be named");
    }
    files_.push_back({path, signature_path.value_or(path + ".sig"), ""});
    if (!signature_path && paths.contains(path + ".sig")) {
      refuse(fmt::format("{0}.sig is the signature of {0}; do not name it as a FILE", path));
    }
  }
}

std::string WholeFiles::message_of(const std::string& path) const {
  if (reading_.way == FileReading::Way::block) return read_block(path);
  Input input(path);
  if (reading_.way == FileReading::Way::entire) return read_entire(input);
  Hasher hasher(reading_.hash);
  hasher.update(reading_.prefix);
  std::string piece(kReadBytes, '\0');
  while (const std::size_t count = input.read(piece)) hasher.update(as_bytes(piece).first(count));
  const std::vector<std::uint8_t> digest = hasher.finish();
  return {digest.begin(), digest.end()};
}

ExitStatus WholeFiles::run(unsigned threads, bool results_on_terminal, const Handler& handle) {
  Progress progress(progress_, results_on_terminal, "file");
  ThreadPool readers(threads);
  const std::size_t most = reading_.way == FileReading::Way::entire ? 1 : kFilesPerThread * threads;
  ExitStatus status = ExitStatus::done;
  for (std::size_t done = 0; done < files_.size();) {
    const std::span group = std::span(files_).subspan(done, std::min(most, files_.size() - done));
    std::vector<std::string> messages(group.size());
    readers.for_each(group.size(), 1, [&](std::size_t i, std::size_t /*count*/) {
      try {
        messages[i] = message_of(group[i].path);
      } catch (const Error& error) {
        group[i].failure = error.what();
      }
    });
    handle(group, messages);
    for (const WholeFile& file : group) {
      if (file.failure.empty()) continue;
      progress.interject(diagnostic(file.failure));
      status = ExitStatus::item_failed;
    }
    done += group.size();
    progress.update(done, static_cast<double>(done) / static_cast<double>(files_.size()));
  }
  progress.finish(files_.size());
  return status;
}

std::string read_block(const std::string& path) {
  std::string block(rsa::kMaxKeyBits / 8 + 1, '\0');
  block.resize(Input(path).fill(block));
  return block;
}

void record_status(WholeFile& file, Status status) {
  if (status != Status::ok && file.failure.empty()) {
    file.failure = fmt::format("{}: {}", file.path, describe(status));
  }
}

}  // namespace residua::cli
