// A save file, which only ever grows, by whole lines.
#pragma once

#include <ctime>
#include <string>
#include <string_view>

namespace residua::cli::gmp_ecm {

class SaveFile {
 public:
  // Throws Error if the file exists and may not be appended to, or if it is `input`.
  SaveFile(std::string path, bool append, const std::string& input);
  SaveFile(const SaveFile&) = delete;
  SaveFile& operator=(const SaveFile&) = delete;
  ~SaveFile();

  // Several processes may share a file. Throws Error, leaving the lines that fitted.
  void add(std::string_view lines);
  // Throws Error unless the disk has all that was added. add() does it once a second at most.
  void sync();

 private:
  void write_locked(std::string_view lines);

  std::string path_;
  int descriptor_;
  std::time_t synced_ = std::time(nullptr);
};

}  // namespace residua::cli::gmp_ecm
