#include "containers.hpp"

#include <algorithm>
#include <string>

#include "engine/runtime.hpp"

namespace residua::python {
namespace {

// Rows that a thread copies at a time. Their pages are fresh, so it is worth sharing the faults.
constexpr std::size_t kRowGrain = 4096;

}  // namespace

void share_rows(const Engine& engine, std::size_t count,
                const std::function<void(std::size_t first, std::size_t count)>& body) {
  engine.runtime().pool().for_each(count, kRowGrain, body);
}

Table::Table(nb::handle array, int flags) {
  if (PyObject_GetBuffer(array.ptr(), &buffer_, flags | PyBUF_C_CONTIGUOUS) != 0) {
    throw nb::python_error();
  }
  if (buffer_.ndim != 2) {
    PyBuffer_Release(&buffer_);
    throw nb::type_error("an array must have two dimensions");
  }
}

nb::list private_copy(nb::handle items, nb::object coerce(nb::handle item), const char* wanted) {
  auto copy = nb::steal<nb::list>(PySequence_List(items.ptr()));
  if (!copy.is_valid()) throw nb::python_error();
  for (std::size_t i = 0; i < copy.size(); ++i) {
    const nb::handle item = PyList_GET_ITEM(copy.ptr(), i);
    const nb::object accepted = coerce(item);
    if (!accepted.is_valid()) {
      const std::string type = Py_TYPE(item.ptr())->tp_name;
      throw nb::type_error(
          ("item " + std::to_string(i) + " is " + type + ", not " + wanted).c_str());
    }
    if (!accepted.is(item)) copy[i] = accepted;
  }
  return copy;
}

Output::Output(const Engine& engine, nb::handle allocate, std::size_t count, std::size_t row_bytes,
               nb::object (*convert)(Bytes))
    : engine_(engine),
      convert_(convert),
      results_(allocate.is_none() ? nb::list() : allocate(count, row_bytes)) {
  if (!allocate.is_none()) table_.emplace(results_, PyBUF_WRITABLE);
}

void Output::deliver(Slice slice, const std::function<Item(std::size_t)>& item) {
  for (std::size_t i = 0; i < slice.count; ++i) {
    const auto [value, status] = item(i);
    const bool succeeded = failures_.note(slice.first + i, status);
    if (!table_) nb::borrow<nb::list>(results_).append(succeeded ? convert_(value) : nb::none());
    check_signals_now_and_then(i);
  }
  if (!table_) return;

  const std::size_t length = table_->row_bytes();
  const auto copy_rows = [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      const Bytes value = item(i).value;
      std::byte* row = table_->row(slice.first + i);
      std::fill(std::copy_n(value.data(), std::min(value.size(), length), row), row + length,
                std::byte{});
    }
  };
  run_here([&] { share_rows(engine_, slice.count, copy_rows); });
}

}  // namespace residua::python
