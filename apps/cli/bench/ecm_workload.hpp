// Edwards curves on a product of two random primes of equal length.
#pragma once

#include <memory>

#include "bench/measure.hpp"
#include "ecm/curves.hpp"

namespace residua::cli {

std::unique_ptr<Workload> ecm_workload(const Engine& engine, unsigned bits, ecm::Bounds bounds);

}  // namespace residua::cli
