// POSIX files, for checkpoints and the sieve. Failures throw Error(io), naming the path and cause.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace residua::factoring {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

 private:
  int number_;
};

// "cannot <action> <path>: <errno's text>".
[[noreturn]] void throw_file_error(const char* action, const std::string& path);

// Opens for writing, with further flags for open(). A new file is private, as factors may be keys.
Descriptor create_file(const std::string& path, int flags);
// Makes the folder and those above it, where they are missing.
void create_folders(const std::string& path);

// Removes from `bytes` what it writes. False, with errno set, if that is not all.
[[nodiscard]] bool write_all(int descriptor, std::string_view& bytes);
// Appends to `bytes`. True at the end of the input; false, with errno set, otherwise.
[[nodiscard]] bool read_all(int descriptor, std::string& bytes);

// Empty if there is no such file.
std::optional<std::string> read_file(const std::string& path);
// Whatever happens, the path holds either its old bytes or all the new ones. They reach the disk.
void replace_file(const std::string& path, std::string_view bytes);
// Also removes what a killed replace_file() left. Failure is ignored.
void remove_file(const std::string& path);

}  // namespace residua::factoring
