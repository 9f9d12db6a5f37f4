#include "io/input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "io/report.hpp"

namespace residua::cli {

Input::Input(const std::string& path)
    : name_(path == kStandardStream ? "standard input" : path),
      descriptor_(path == kStandardStream ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                          : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw_errno("read", name_);
  struct stat status {};
  if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
    size_ = static_cast<std::uint64_t>(status.st_size);
  }
}

Input::~Input() { close(descriptor_); }

bool Input::ready(std::chrono::milliseconds timeout) const {
  pollfd request{.fd = descriptor_, .events = POLLIN, .revents = 0};
  return size_ != 0 || poll(&request, 1, static_cast<int>(timeout.count())) > 0;
}

std::size_t Input::read(std::span<char> space) {
  while (true) {
    const ssize_t count = ::read(descriptor_, space.data(), space.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR && errno != EAGAIN) throw_errno("read", name_);
    static_cast<void>(ready(std::chrono::seconds(1)));
  }
}

std::size_t Input::fill(std::span<char> space) {
  std::size_t filled = 0;
  while (filled < space.size()) {
    const std::size_t count = read(space.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

}  // namespace residua::cli
