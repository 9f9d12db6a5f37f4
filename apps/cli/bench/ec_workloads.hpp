// Signatures and key agreement on a curve.
#pragma once

#include <memory>

#include "bench/measure.hpp"
#include "residua/ec.hpp"

namespace residua::cli {

// With one key.
std::unique_ptr<Workload> signing_workload(const Engine& engine, ec::Curve curve);
// With a different key for each item, given as an uncompressed point.
std::unique_ptr<Workload> verifying_workload(const Engine& engine, ec::Curve curve);
// With one private key, and a different peer for each item, given in the same way.
std::unique_ptr<Workload> deriving_workload(const Engine& engine, ec::Curve curve);

}  // namespace residua::cli
