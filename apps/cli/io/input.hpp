// A file, or standard input, open for reading.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace residua::cli {

// As a path: standard input or standard output.
inline constexpr const char* kStandardStream = "-";

class Input {
 public:
  explicit Input(const std::string& path);  // throws Error
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  [[nodiscard]] const std::string& name() const { return name_; }
  // The length of a regular file, else 0.
  [[nodiscard]] std::uint64_t size() const { return size_; }

  // Whether read() would return at once, after waiting at most `timeout`.
  [[nodiscard]] bool ready(std::chrono::milliseconds timeout) const;
  // Waits for at least one byte. Returns 0 at the end.
  std::size_t read(std::span<char> space);
  // Reads until `space` is full or the input ends.
  std::size_t fill(std::span<char> space);

 private:
  std::string name_;
  int descriptor_;
  std::uint64_t size_ = 0;
};

}  // namespace residua::cli
