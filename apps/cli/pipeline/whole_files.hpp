// --whole: each file is one message, with its signature in a file beside it.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/report.hpp"
#include "pipeline/pipeline.hpp"
#include "residua/rsa.hpp"

namespace residua::cli {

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
             const rsa::PublicKey& key, const rsa::SignatureOptions& options);

  // The options that suit the messages that the handler gets.
  [[nodiscard]] const rsa::SignatureOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<WholeFile>& files() const { return files_; }

  ExitStatus run(unsigned threads, bool results_on_terminal, const Handler& handle);

 private:
  [[nodiscard]] std::string message_of(const std::string& path) const;

  std::vector<WholeFile> files_;
  std::optional<bool> progress_;
  std::optional<Hash> hash_;  // unset when a file is a digest or a raw block already
  rsa::SignatureOptions options_;
};

// A file that should be one RSA block or less. A longer one is cut, but is still too long.
[[nodiscard]] std::string read_block(const std::string& path);

// Records a failed status, unless the file has failed already.
void record_status(WholeFile& file, Status status);

}  // namespace residua::cli
