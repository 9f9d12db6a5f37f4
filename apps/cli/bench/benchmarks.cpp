#include "bench/benchmarks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bench/ecm_workload.hpp"
#include "bench/rsa_workloads.hpp"
#include "io/report.hpp"

namespace residua::cli {
namespace {

template <unsigned kBits, std::size_t kKeys = 1, Calls kCalls = Calls::batched>
std::unique_ptr<Workload> rsa_sign(const Engine& engine) {
  return signing_workload(engine, generate_test_keys(kBits, kKeys, engine.threads()), kCalls);
}

template <unsigned kBits>
std::unique_ptr<Workload> rsa_verify(const Engine& engine) {
  return verifying_workload(engine, generate_test_keys(kBits, 1, engine.threads())[0]);
}

template <unsigned kBits, std::uint64_t kB1, std::uint64_t kB2 = 0>
std::unique_ptr<Workload> curves(const Engine& engine) {
  return ecm_workload(engine, kBits, {kB1, kB2});
}

constexpr std::array kBenchmarks = {
    Benchmark{"rsa1024-sign", rsa_sign<1024>},
    Benchmark{"rsa2048-sign", rsa_sign<2048>},
    Benchmark{"rsa2048-sign-mixed", rsa_sign<2048, 1000>},
    Benchmark{"rsa2048-sign-single", rsa_sign<2048, 1, Calls::single>},
    Benchmark{"rsa3072-sign", rsa_sign<3072>},
    Benchmark{"rsa4096-sign", rsa_sign<4096>},
    Benchmark{"rsa2048-verify", rsa_verify<2048>},
    Benchmark{"ecm210", curves<210, 8192>},
    Benchmark{"ecm500", curves<500, 50'000>},
    Benchmark{"ecm1000", curves<1000, 50'000>},
    Benchmark{"ecm2000", curves<2000, 50'000>},
    Benchmark{"ecm210-stage2", curves<210, 8192, 1'200'000>},
};

}  // namespace

std::vector<Benchmark> benchmarks_named(const std::vector<std::string>& names) {
  if (names.empty()) return {kBenchmarks.begin(), kBenchmarks.end()};
  std::vector<Benchmark> chosen;
  for (const std::string_view name : names) {
    const auto* found = std::ranges::find(kBenchmarks, name, &Benchmark::name);
    if (found == kBenchmarks.end()) {
      refuse(fmt::format("there is no benchmark '{}'; there are {}", name, benchmark_names()));
    }
    chosen.push_back(*found);
  }
  return chosen;
}

std::string benchmark_names() {
  std::string names;
  for (const Benchmark& benchmark : kBenchmarks) {
    names.append(names.empty() ? "" : ", ").append(benchmark.name);
  }
  return names;
}

}  // namespace residua::cli
