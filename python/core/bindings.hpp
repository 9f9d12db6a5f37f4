// The parts of residua._core. Its stub, _core.pyi, gives their types.
#pragma once

#include <nanobind/nanobind.h>

namespace residua::python {

void bind_modular(nanobind::module_& core);
void bind_residues(nanobind::module_& core);
void bind_keys(nanobind::module_& core);
void bind_rsa(nanobind::module_& core);
void bind_ec(nanobind::module_& core);
void bind_factor(nanobind::module_& core);

}  // namespace residua::python
