// Python's lists and arrays, as the inputs and outputs of a batch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "calls.hpp"
#include "residua/error.hpp"

namespace residua::python {

// Shares light work on `count` rows among the engine's threads. Call it without the GIL.
void share_rows(const Engine& engine, std::size_t count,
                const std::function<void(std::size_t first, std::size_t count)>& body);

// A contiguous array of two dimensions, held for as long as this lasts.
class Table {
 public:
  explicit Table(nb::handle array, int flags = 0);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table() { PyBuffer_Release(&buffer_); }

  [[nodiscard]] std::size_t rows() const { return static_cast<std::size_t>(buffer_.shape[0]); }
  [[nodiscard]] std::size_t row_bytes() const {
    return static_cast<std::size_t>(buffer_.shape[1] * buffer_.itemsize);
  }
  [[nodiscard]] std::byte* row(std::size_t i) const {
    return static_cast<std::byte*>(buffer_.buf) + i * row_bytes();
  }

 private:
  Py_buffer buffer_;
};

// A copy of a list that no other thread can change, so its immutable items may be read without the
// GIL. `coerce` returns the item itself, a replacement, or an invalid object to refuse it.
nb::list private_copy(nb::handle items, nb::object coerce(nb::handle item), const char* wanted);

// Which items failed, as a list of (index, status).
class Failures {
 public:
  // Returns whether the item succeeded.
  bool note(std::size_t item, Status status) {
    if (status != Status::ok) list_.append(nb::make_tuple(item, static_cast<int>(status)));
    return status == Status::ok;
  }
  [[nodiscard]] nb::tuple beside(nb::handle results) const {
    return nb::make_tuple(results, list_);
  }

 private:
  nb::list list_;
};

// Collects results in a list, with None for a failed item, or in an array, with zeros.
class Output {
 public:
  using Bytes = std::span<const std::byte>;
  struct Item {
    Bytes value;
    Status status;
  };

  // `allocate` is None for a list of what `convert` makes, or else makes the array from its counts
  // of rows and of bytes in a row.
  Output(const Engine& engine, nb::handle allocate, std::size_t count, std::size_t row_bytes,
         nb::object (*convert)(Bytes value));

  // Slices come in order, and count their items from 0. Zeros that end a value need not fit a row.
  void deliver(Slice slice, const std::function<Item(std::size_t)>& item);
  // (results, failures)
  [[nodiscard]] nb::tuple finish() const { return failures_.beside(results_); }

 private:
  const Engine& engine_;
  nb::object (*convert_)(Bytes);
  nb::object results_;
  std::optional<Table> table_;
  Failures failures_;
};

// A loop over items that holds the GIL calls this for each.
inline void check_signals_now_and_then(std::size_t item) {
  constexpr std::size_t kInterval = 1U << 14;
  if (item % kInterval == kInterval - 1) check_signals();
}

}  // namespace residua::python
