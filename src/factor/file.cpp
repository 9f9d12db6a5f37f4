#include "factor/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "residua/error.hpp"

namespace residua::factoring {
namespace {

std::string draft_of(const std::string& path) { return path + ".new"; }

}  // namespace

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

void throw_file_error(const char* action, const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(ErrorCode::io, std::string("cannot ") + action + ' ' + path + ": " + cause);
}

Descriptor create_file(const std::string& path, int flags) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | flags, 0600));
  if (!file.is_open()) throw_file_error("write", path);
  return file;
}

void create_folders(const std::string& path) {
  for (std::size_t end = 0; (end = path.find('/', end + 1)) != std::string::npos;) {
    const std::string folder = path.substr(0, end);
    if (access(folder.c_str(), F_OK) != 0 && mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) {
      throw_file_error("create", folder);
    }
  }
}

bool write_all(int descriptor, std::string_view& bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

bool read_all(int descriptor, std::string& bytes) {
  char piece[1 << 16];
  while (true) {
    const ssize_t count = read(descriptor, piece, sizeof piece);
    if (count == 0 || (count < 0 && errno != EINTR)) return count == 0;
    if (count > 0) bytes.append(piece, static_cast<std::size_t>(count));
  }
}

std::optional<std::string> read_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file.is_open() && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  struct stat status {};
  if (!file.is_open() || fstat(file.get(), &status) != 0) throw_file_error("read", path);
  if (!S_ISREG(status.st_mode)) throw Error(ErrorCode::io, path + " is not a regular file");
  std::string bytes;
  if (!read_all(file.get(), bytes)) throw_file_error("read", path);
  return bytes;
}

void replace_file(const std::string& path, std::string_view bytes) {
  const std::string draft = draft_of(path);
  const Descriptor file = create_file(draft, O_TRUNC);
  if (write_all(file.get(), bytes) && fsync(file.get()) == 0 &&
      std::rename(draft.c_str(), path.c_str()) == 0) {
    const std::string folder = path.substr(0, path.rfind('/') + 1) + '.';
    fsync(Descriptor(open(folder.c_str(), O_RDONLY | O_CLOEXEC)).get());  // not all systems can
    return;
  }
  const int cause = errno;
  unlink(draft.c_str());
  errno = cause;
  throw_file_error("write", path);
}

void remove_file(const std::string& path) {
  unlink(path.c_str());
  unlink(draft_of(path).c_str());
}

}  // namespace residua::factoring
