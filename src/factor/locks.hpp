// Locks on any number of keys, as bytes of one file. The system drops them when a process dies.
#pragma once

#include <cstdint>
#include <string>

#include "factor/file.hpp"

namespace residua::factoring {

class Locks {
 public:
  explicit Locks(std::string path) : path_(std::move(path)) {}
  Locks(const Locks&) = delete;
  Locks& operator=(const Locks&) = delete;
  // Removes the file, unless another run has it open.
  ~Locks();

  // False if another run holds the key. The first call makes the file, or throws Error(io).
  [[nodiscard]] bool try_lock(std::uint64_t key);
  void unlock(std::uint64_t key);

 private:
  void open_file();

  std::string path_;
  Descriptor file_;
};

}  // namespace residua::factoring
