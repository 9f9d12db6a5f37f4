// Batches of byte strings, going in and coming out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

#include "residua/error.hpp"

namespace residua {

using Bytes = std::span<const std::uint8_t>;

inline Bytes as_bytes(std::string_view text) noexcept {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

// Any array-like whose elements are strings of bytes: std::vector<std::string>, Results, ...
template <class T>
concept ByteStrings = requires(const T& strings, std::size_t i) {
  std::size(strings);
  std::size(strings[i]);
  requires sizeof(*std::data(strings[i])) == 1;
};

// A view of a batch. It copies nothing, so the source must outlive it.
class Items {
 public:
  template <ByteStrings Strings>
  Items(const Strings& strings) noexcept  // NOLINT(google-explicit-constructor)
      : source_(&strings),
        count_(std::size(strings)),
        fetch_([](const void* source, std::size_t i) {
          const auto& item = (*static_cast<const Strings*>(source))[i];
          return Bytes(reinterpret_cast<const std::uint8_t*>(std::data(item)), std::size(item));
        }) {}

  // `count` items of `length` bytes each, back to back.
  Items(const std::uint8_t* data, std::size_t count, std::size_t length) noexcept
      : source_(data), count_(count), length_(length) {}

  [[nodiscard]] std::size_t size() const noexcept { return count_; }
  [[nodiscard]] bool views(const void* source) const noexcept { return source == source_; }
  Bytes operator[](std::size_t i) const {
    if (fetch_ != nullptr) return fetch_(source_, i);
    return {static_cast<const std::uint8_t*>(source_) + i * length_, length_};
  }

 private:
  const void* source_;
  std::size_t count_;
  std::size_t length_ = 0;
  Bytes (*fetch_)(const void*, std::size_t) = nullptr;
};

// One key for a whole batch, or one for each item. A view, like Items.
template <class Key>
class Keys {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Keys(const Key& key) noexcept : keys_(&key, 1), shared_(true) {}
  Keys(std::span<const Key> keys) noexcept : keys_(keys) {}
  Keys(const std::vector<Key>& keys) noexcept : keys_(keys) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] bool shared() const noexcept { return shared_; }
  [[nodiscard]] std::span<const Key> all() const noexcept { return keys_; }
  const Key& operator[](std::size_t item) const noexcept { return keys_[shared_ ? 0 : item]; }

 private:
  std::span<const Key> keys_;
  bool shared_ = false;
};

// A byte string and a status for each item; a failed item's string is empty. Passing the same
// object to one call after another reuses its memory, which is wiped on release.
class Results {
 public:
  Results() noexcept;
  Results(Results&& other) noexcept;
  Results& operator=(Results&& other) noexcept;
  Results(const Results&) = delete;
  Results& operator=(const Results&) = delete;
  ~Results();

  [[nodiscard]] std::size_t size() const noexcept { return count_; }
  Bytes operator[](std::size_t i) const noexcept {
    return {bytes_ + i * stride_, entries_[i].length};
  }
  [[nodiscard]] Status status(std::size_t i) const noexcept { return entries_[i].status; }
  [[nodiscard]] std::size_t failures() const noexcept;

  // Later calls write into `memory`, a row of their longest possible result for each item, and
  // throw Error if it is too small. It stays the caller's, to keep alive and to wipe.
  void write_to(std::span<std::uint8_t> memory) noexcept;

  // For producers. After reset(), threads may fill distinct items at once.
  void reset(std::size_t count, std::size_t max_length);
  std::span<std::uint8_t> buffer(std::size_t i) noexcept { return {bytes_ + i * stride_, stride_}; }
  void finish(std::size_t i, Status status, std::size_t length) noexcept {
    entries_[i] = {static_cast<std::uint16_t>(length), status};
  }

 private:
  struct Entry {
    std::uint16_t length;
    Status status;
  };
  void release() noexcept;

  std::unique_ptr<std::uint8_t[]> owned_;
  std::uint8_t* bytes_ = nullptr;
  bool borrowed_ = false;
  std::vector<Entry> entries_;
  std::size_t capacity_ = 0;
  std::size_t count_ = 0;
  std::size_t stride_ = 0;
};

}  // namespace residua
