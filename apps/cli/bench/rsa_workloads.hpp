// New keys, and PKCS#1 v1.5 with SHA-256 on random 32-byte messages.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "bench/measure.hpp"
#include "bench/openssl.hpp"

namespace residua::cli {

// `single` is one item a call, and is compared with one OpenSSL thread.
enum class Calls : std::uint8_t { batched, single };

// With several keys, a batch is spread evenly over them, in a random order.
std::unique_ptr<Workload> signing_workload(const Engine& engine, std::vector<KeyPair> keys,
                                           Calls calls);

std::unique_ptr<Workload> verifying_workload(const Engine& engine, KeyPair key);

std::unique_ptr<Workload> keygen_workload(const Engine& engine, unsigned bits);

}  // namespace residua::cli
