#include <nanobind/stl/string.h>

#include <string>
#include <vector>

#include "bindings.hpp"
#include "calls.hpp"
#include "residua/error.hpp"

namespace residua::python {
namespace {

// Python names statuses and codes by their positions.
static_assert(static_cast<int>(Status::malformed_signature) == 13);
static_assert(static_cast<int>(ErrorCode::device_failed) == 13);

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    // As bytes, since it may quote a path that is not UTF-8.
    const nb::object raised =
        nb::module_::import_("residua._errors")
            .attr("from_library")(static_cast<int>(error.code()), nb::bytes(error.what()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

void make_engine(SharedEngine* self, const std::string& device, unsigned threads) {
  SharedEngine engine;
  run_here([&] {
    engine.pointer = std::make_shared<Engine>(EngineOptions{.device = device, .threads = threads});
  });
  new (self) SharedEngine(std::move(engine));
}

nb::list devices(const SharedEngine& engine) {
  std::vector<DeviceInfo> found;
  run_here([&] { found = engine->devices(); });
  nb::list list;
  for (const DeviceInfo& info : found) list.append(nb::make_tuple(info.id, info.name, info.detail));
  return list;
}

std::string why_no_gpu(const SharedEngine& engine) {
  std::string why;
  run_here([&] { why = engine->why_no_gpu(); });
  return why;
}

nb::tuple counters(const SharedEngine& engine) {
  Counters totals;
  run_here([&] { totals = engine->counters(); });
  return nb::make_tuple(totals.cpu_items, totals.gpu_items, totals.faults, totals.gpu_errors,
                        totals.last_gpu_error);
}

void bind(nb::module_& core) {
  // Daemon threads and other libraries' arrays may rightly hold objects until the very end.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  watch_forks();

  core.def("version", version);
  core.def("describe", [](std::uint8_t status) { return describe(static_cast<Status>(status)); });
  nb::class_<SharedEngine>(core, "Engine")
      .def("__init__", make_engine)
      .def("threads", [](const SharedEngine& engine) { return engine->threads(); })
      .def("devices", devices)
      .def("why_no_gpu", why_no_gpu)
      .def("counters", counters);

  bind_modular(core);
  bind_residues(core);
  bind_keys(core);
  bind_rsa(core);
  bind_ec(core);
  bind_factor(core);
}

}  // namespace
}  // namespace residua::python

NB_MODULE(_core, core) { residua::python::bind(core); }  // NOLINT
