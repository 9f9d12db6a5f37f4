// --whole: each file is one message, with its signature in a file beside it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/report.hpp"
#include "pipeline/pipeline.hpp"
#include "residua/hash.hpp"

namespace residua::cli {

// For a scheme that takes no digest.
inline constexpr std::size_t kMaxEntireFileBytes = std::size_t{1} << 30;

// How a file becomes a message.
struct FileReading {
  enum class Way : std::uint8_t {
    digest,  // of `prefix` and the file
    block,   // it is a digest or a raw block already
    entire,
  };
  Way way;
  Hash hash = Hash::sha256;
  std::vector<std::uint8_t> prefix = {};
};

struct WholeFile {
  std::string path;
  std::string signature_path;
  std::string failure;  // names the file; empty if all is well
};

class WholeFiles {
 public:
  // Signs or verifies a group, and records failures. messages[i] belongs to files[i].
  using Handler = std::function<void(std::span<WholeFile> files, Items messages)>;

  // `signature_path` replaces FILE.sig for a single file.
  WholeFiles(const Streams& streams, const std::optional<std::string>& signature_path,
             FileReading reading);

  [[nodiscard]] const std::vector<WholeFile>& files() const { return files_; }

  ExitStatus run(unsigned threads, bool results_on_terminal, const Handler& handle);

 private:
  [[nodiscard]] std::string message_of(const std::string& path) const;

  std::vector<WholeFile> files_;
  std::optional<bool> progress_;
  FileReading reading_;
};

// A file that should be one RSA block or less. A longer one is cut, but is still too long.
[[nodiscard]] std::string read_block(const std::string& path);

// Records a failed status, unless the file has failed already.
void record_status(WholeFile& file, Status status);

}  // namespace residua::cli
