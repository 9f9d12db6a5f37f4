#include "gmp_ecm/save_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <tuple>
#include <utility>

#include "io/input.hpp"
#include "io/report.hpp"

namespace residua::cli::gmp_ecm {
namespace {

// The kind of lock that GMP-ECM takes. A file system without locks still appends.
void set_lock(int descriptor, short type) {
  struct flock whole_file {};
  whole_file.l_type = type;
  fcntl(descriptor, F_SETLKW, &whole_file);
}

bool is_same_regular_file(const std::string& path, const std::string& input) {
  struct stat a {};
  struct stat b {};
  return stat(path.c_str(), &a) == 0 && S_ISREG(a.st_mode) &&
         (input == kStandardStream ? fstat(STDIN_FILENO, &b) : stat(input.c_str(), &b)) == 0 &&
         a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

}  // namespace

SaveFile::SaveFile(std::string path, bool append, const std::string& input)
    : path_(std::move(path)) {
  if (is_same_regular_file(path_, input)) {
    refuse(path_ + " is also the input of this run; save to another file");
  }
  descriptor_ =
      open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | (append ? 0 : O_EXCL), 0666);
  if (descriptor_ >= 0) return;
  if (errno == EEXIST) refuse(path_ + " already exists; choose another name, or use -savea");
  throw_errno("write", path_);
}

SaveFile::~SaveFile() { close(descriptor_); }

void SaveFile::add(std::string_view lines) {
  if (lines.empty()) return;
  set_lock(descriptor_, F_WRLCK);
  write_locked(lines);  // a failure ends the run, and the lock with it
  set_lock(descriptor_, F_UNLCK);
  if (std::time(nullptr) != synced_) sync();
}

void SaveFile::write_locked(std::string_view lines) {
  const off_t start = lseek(descriptor_, 0, SEEK_END);
  char last = '\n';
  const bool unended = start > 0 && pread(descriptor_, &last, 1, start - 1) == 1 && last != '\n';
  const std::string text = std::string(unended ? "\n" : "").append(lines);
  for (std::size_t written = 0; written < text.size();) {
    const ssize_t count = write(descriptor_, text.data() + written, text.size() - written);
    if (count >= 0) {
      written += static_cast<std::size_t>(count);
    } else if (errno != EINTR) {
      const int cause = errno;
      const std::size_t whole_lines = std::string_view(text.data(), written).rfind('\n') + 1;
      // Should this fail too, readers refuse the part of a line that stays.
      std::ignore = ftruncate(descriptor_, start + static_cast<off_t>(whole_lines));
      errno = cause;
      throw_errno("write", path_);
    }
  }
}

void SaveFile::sync() {
  if (fdatasync(descriptor_) != 0 && errno != EINVAL)
    throw_errno("write", path_);  // EINVAL: a pipe
  synced_ = std::time(nullptr);
}

}  // namespace residua::cli::gmp_ecm
