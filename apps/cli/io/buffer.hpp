// A growing run of characters whose memory is reused, and wiped when released.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "support/secret.hpp"

namespace residua::cli {

class Buffer {
 public:
  [[nodiscard]] char* data() { return storage_.data(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t capacity() const { return storage_.size(); }
  [[nodiscard]] std::string_view view() const { return {storage_.data(), size_}; }

  // Adds `count` characters for the caller to fill. Earlier pointers become invalid.
  char* extend(std::size_t count) {
    if (size_ + count > storage_.size()) storage_.resize(size_ + count);
    size_ += count;
    return storage_.data() + size_ - count;
  }
  void append(std::string_view text) { std::ranges::copy(text, extend(text.size())); }
  void truncate(std::size_t size) { size_ = size; }
  void clear() { size_ = 0; }

 private:
  SecretVector<char> storage_;
  std::size_t size_ = 0;
};

}  // namespace residua::cli
