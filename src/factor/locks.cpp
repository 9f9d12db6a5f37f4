#include "factor/locks.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace residua::factoring {
namespace {

// Every user of the file shares this byte, so one that can lock it alone is the last.
constexpr off_t kPresence = 0;

off_t byte_of(std::uint64_t key) { return static_cast<off_t>(key >> 2) + 1; }

// These locks belong to the open file, so they also keep two runs in one process apart.
bool set_lock(const Descriptor& file, off_t byte, short type, int command = F_OFD_SETLK) {
  struct flock range {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = byte;
  range.l_len = 1;
  return fcntl(file.get(), command, &range) == 0;
}

}  // namespace

Locks::~Locks() {
  // A file with content is somebody else's.
  if (file_.is_open() && set_lock(file_, kPresence, F_WRLCK) &&
      lseek(file_.get(), 0, SEEK_END) == 0) {
    unlink(path_.c_str());
  }
}

void Locks::open_file() {
  while (!file_.is_open()) {
    Descriptor file = create_file(path_, 0);
    struct stat status {};
    if (!set_lock(file, kPresence, F_RDLCK, F_OFD_SETLKW) || fstat(file.get(), &status) != 0) {
      throw_file_error("lock", path_);
    }
    if (status.st_nlink != 0) file_ = std::move(file);  // else its last user has just removed it
  }
}

bool Locks::try_lock(std::uint64_t key) {
  open_file();
  if (set_lock(file_, byte_of(key), F_WRLCK)) return true;
  if (errno != EAGAIN && errno != EACCES) throw_file_error("lock", path_);
  return false;
}

void Locks::unlock(std::uint64_t key) {
  if (file_.is_open()) set_lock(file_, byte_of(key), F_UNLCK);
}

}  // namespace residua::factoring
