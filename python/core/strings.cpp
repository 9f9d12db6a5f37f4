#include "strings.hpp"

#include <algorithm>
#include <array>
#include <atomic>

namespace residua::python {
namespace {

nb::object as_bytes_object(nb::handle item) {
  if (PyBytes_Check(item.ptr())) return nb::borrow(item);
  if (PyObject_CheckBuffer(item.ptr()) == 0) return {};
  // A NumPy number is a buffer too.
  const nb::object buffer = nb::module_::import_("builtins").attr("memoryview")(item);
  if (nb::cast<int>(buffer.attr("ndim")) != 1 || nb::cast<int>(buffer.attr("itemsize")) != 1) {
    return {};
  }
  return buffer.attr("tobytes")();
}

// A tag and a length of one byte come first: no curve's signature needs DER's long form.
Bytes der_prefix(Bytes row) {
  if (row.size() < 2 || row[0] == 0) return {};
  return row.first(std::min<std::size_t>(row[1] + 2, row.size()));
}

nb::tuple collect_list(const Pace& pace, std::size_t count, const Produce& produce) {
  std::array<Results, 2> sides;
  Output output(pace.engine, nb::none(), count, 0, make_bytes);
  run_paced(
      pace, count, [&](Slice slice) { produce(slice, sides[slice.side]); },
      [&](Slice slice) {
        const Results& results = sides[slice.side];
        output.deliver(slice, [&](std::size_t i) {
          return Output::Item{std::as_bytes(results[i]), results.status(i)};
        });
      });
  return output.finish();
}

// Zeroes what follows each value, which is all of a failed item's row. Returns whether any failed.
bool pad_rows(const Engine& engine, Results& results) {
  std::atomic<bool> any_failed = false;
  share_rows(engine, results.size(), [&](std::size_t first, std::size_t count) {
    bool failed = false;
    for (std::size_t i = first; i < first + count; ++i) {
      std::ranges::fill(results.buffer(i).subspan(results[i].size()), 0);
      failed |= results.status(i) != Status::ok;
    }
    if (failed) any_failed = true;
  });
  return any_failed;
}

nb::tuple collect_rows(const Pace& pace, const nb::object& array, const Produce& produce) {
  const Table table(array, PyBUF_WRITABLE);
  std::array<Results, 2> sides;
  std::array<bool, 2> any_failed{};
  Failures failures;
  run_paced(
      pace, table.rows(),
      [&](Slice slice) {
        Results& results = sides[slice.side];
        results.write_to({reinterpret_cast<std::uint8_t*>(table.row(slice.first)),
                          slice.count * table.row_bytes()});
        produce(slice, results);
        if (slice.count != 0 && results.buffer(0).size() != table.row_bytes()) {
          throw Error(ErrorCode::internal, "the results are not as long as the array's rows");
        }
        any_failed[slice.side] = pad_rows(pace.engine, results);
      },
      [&](Slice slice) {
        if (!any_failed[slice.side]) return;
        for (std::size_t i = 0; i < slice.count; ++i) {
          failures.note(slice.first + i, sides[slice.side].status(i));
        }
      });
  return failures.beside(array);
}

}  // namespace

Strings::Strings(nb::handle items, const char* name)
    : name_(name), der_rows_(PyTuple_Check(items.ptr())) {
  if (PyList_Check(items.ptr())) {
    list_ = private_copy(items, as_bytes_object, "bytes");
  } else {
    table_.emplace(der_rows_ ? nb::object(items[0]) : nb::borrow(items));
  }
}

void Strings::match(std::size_t count, const char* others) const {
  if (count == size()) return;
  throw Error(ErrorCode::invalid_argument, "there are " + std::to_string(count) + " " + others +
                                               ", but " + std::to_string(size()) + " " + name_);
}

Bytes Strings::item(std::size_t i) const {
  if (!table_) return view(PyList_GET_ITEM(list_.ptr(), i));
  const Bytes row(reinterpret_cast<const std::uint8_t*>(table_->row(i)), table_->row_bytes());
  return der_rows_ ? der_prefix(row) : row;
}

void run_paced(const Pace& pace, std::size_t count, const std::function<void(Slice)>& compute,
               const std::function<void(Slice)>& deliver) {
  run_in_slices({
      .count = count,
      .brief = true,  // if it is one slice
      .slice_length =
          [&] {
            const bool has_gpu = pace.engine.counters().gpu_items != 0;
            return has_gpu ? pace.gpu_items : pace.items_per_core * pace.engine.threads();
          },
      .load = [](Slice /*slice*/) {},
      .compute = [&](Slice slice, const std::stop_token& /*stop*/) { compute(slice); },
      .deliver = deliver,
  });
}

nb::tuple collect(const Pace& pace, std::size_t count, nb::handle allocate, std::size_t row_bytes,
                  const Produce& produce) {
  return allocate.is_none() ? collect_list(pace, count, produce)
                            : collect_rows(pace, allocate(count, row_bytes), produce);
}

nb::tuple judge(const Pace& pace, std::size_t count, const Verify& verify) {
  std::array<std::vector<Status>, 2> sides;
  Failures failures;
  run_paced(
      pace, count, [&](Slice slice) { verify(slice, sides[slice.side]); },
      [&](Slice slice) {
        const std::span verdicts(sides[slice.side]);
        for (std::size_t i = 0; i < verdicts.size(); ++i) {
          if (verdicts[i] != Status::ok) failures.note(slice.first + i, verdicts[i]);
        }
      });
  return failures.beside(nb::int_(count));
}

}  // namespace residua::python
