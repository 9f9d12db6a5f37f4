// Byte strings going to the library and coming back.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "containers.hpp"
#include "residua/batch.hpp"
#include "support/require.hpp"

namespace residua::python {

// An option that names something. None asks for the default.
using Name = std::optional<std::string>;

inline const char* c_name(const std::string& name) {
  require_argument(name.find('\0') == std::string::npos, "a name cannot hold a null character");
  return name.c_str();
}
inline const char* or_null(const Name& name) { return name ? c_name(*name) : nullptr; }

inline Bytes view(nb::handle bytes) {
  return {reinterpret_cast<const std::uint8_t*>(PyBytes_AS_STRING(bytes.ptr())),
          static_cast<std::size_t>(PyBytes_GET_SIZE(bytes.ptr()))};
}

template <class Span>
nb::object make_bytes(Span value) {
  return nb::bytes(value.data(), value.size());
}

// A list of bytes; an array with a row for each item; or, alone in a tuple, an array whose rows
// begin with DER signatures.
class Strings {
 public:
  // A slice, as Items takes it. It needs no GIL.
  struct Part {
    const Strings& strings;
    Slice slice;

    [[nodiscard]] std::size_t size() const { return slice.count; }
    Bytes operator[](std::size_t i) const { return strings.item(slice.first + i); }
  };

  // `name` is a plural, for errors.
  Strings(nb::handle items, const char* name);

  [[nodiscard]] std::size_t size() const { return table_ ? table_->rows() : list_.size(); }
  [[nodiscard]] Part part(Slice slice) const { return {*this, slice}; }
  // Throws Error unless there is one of these for each of `count` others.
  void match(std::size_t count, const char* others) const;

 private:
  [[nodiscard]] Bytes item(std::size_t i) const;

  const char* name_;
  nb::list list_;
  std::optional<Table> table_;
  bool der_rows_ = false;
};

// These calls cannot be stopped, so they run in slices of about a tenth of a second's work.
struct Pace {
  const Engine& engine;
  std::size_t items_per_core;
  std::size_t gpu_items;  // tried only once the engine has used a GPU
};

// As run_in_slices() does.
void run_paced(const Pace& pace, std::size_t count, const std::function<void(Slice)>& compute,
               const std::function<void(Slice)>& deliver);

// Both functions run without the GIL.
using Produce = std::function<void(Slice slice, Results& results)>;
using Verify = std::function<void(Slice slice, std::vector<Status>& verdicts)>;

// Returns what Output::finish() does. The library writes an array itself, so `row_bytes` must be
// the length for which `produce` resets its results. Zeros follow a shorter value.
nb::tuple collect(const Pace& pace, std::size_t count, nb::handle allocate, std::size_t row_bytes,
                  const Produce& produce);
// Returns (count, failures).
nb::tuple judge(const Pace& pace, std::size_t count, const Verify& verify);

}  // namespace residua::python
