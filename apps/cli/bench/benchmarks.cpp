#include "bench/benchmarks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "bench/ec_workloads.hpp"
#include "bench/ecm_workload.hpp"
#include "bench/modular_workloads.hpp"
#include "bench/rsa_workloads.hpp"
#include "io/report.hpp"
#include "residua/modular.hpp"

namespace residua::cli {
namespace {

template <std::size_t kKeys = 1, Calls kCalls = Calls::batched>
std::unique_ptr<Workload> rsa_sign(const Engine& engine, unsigned bits) {
  return signing_workload(engine, generate_test_keys(bits, kKeys, engine.threads()), kCalls);
}

std::unique_ptr<Workload> rsa_verify(const Engine& engine, unsigned bits) {
  return verifying_workload(engine, generate_test_keys(bits, 1, engine.threads())[0]);
}

template <std::uint64_t kB1, std::uint64_t kB2 = 0>
std::unique_ptr<Workload> curves(const Engine& engine, unsigned bits) {
  return ecm_workload(engine, bits, {kB1, kB2});
}

template <Powers kKind>
std::unique_ptr<Workload> powers(const Engine& engine, unsigned bits) {
  return power_workload(engine, bits, kKind);
}

// Rows whose names differ only in a number of bits.
struct Family {
  std::string_view prefix;
  std::string_view suffix;
  std::unique_ptr<Workload> (*make)(const Engine&, unsigned bits);
  std::array<unsigned, 4> usual_sizes;  // then zeros
  unsigned min_bits = 0;                // the other sizes that it takes
  unsigned max_bits = 0;
};

constexpr unsigned kMaxBits = modular::kMaxModulusBits;
constexpr std::array kFamilies = {
    Family{"rsa", "-sign", rsa_sign<>, {1024, 2048, 3072, 4096}},
    Family{"rsa", "-sign-mixed", rsa_sign<1000>, {2048}},
    Family{"rsa", "-sign-single", rsa_sign<1, Calls::single>, {2048}},
    Family{"rsa", "-verify", rsa_verify, {2048}},
    Family{"rsa", "-keygen", keygen_workload, {2048}, rsa::kMinGeneratedKeyBits, rsa::kMaxKeyBits},
    Family{"mulmod", "", product_workload, {210, 1024, 2048}, 2, kMaxBits},
    Family{"powmod", "", powers<Powers::public_exponent>, {2048, 4096}, 2, kMaxBits},
    Family{"powmod", "-public", powers<Powers::all_public>, {2048}, 2, kMaxBits},
    Family{"powmod", "-secret", powers<Powers::secret_exponents>, {2048}, 2, kMaxBits},
    Family{"powmod", "-mixed", powers<Powers::mixed>, {1024}, 2, kMaxBits},
    Family{"invmod", "", inverse_workload, {2048}, 2, kMaxBits},
    Family{"isprime", "", primality_workload, {1024}, 2, kMaxBits},
    Family{"ecm", "", curves<8192>, {210}},
    Family{"ecm", "", curves<50'000>, {500, 1000, 2000}},
    Family{"ecm", "-stage2", curves<8192, 1'200'000>, {210}},
};

Benchmark member(const Family& family, unsigned bits) {
  return {fmt::format("{}{}{}", family.prefix, bits, family.suffix),
          [&family, bits](const Engine& engine) { return family.make(engine, bits); }};
}

// Rows whose names differ only in the curve.
struct CurveFamily {
  std::string_view suffix;
  std::unique_ptr<Workload> (*make)(const Engine&, ec::Curve);
  bool (*includes)(ec::Curve);
};

constexpr std::array kCurveFamilies = {
    CurveFamily{"-sign", signing_workload, ec::can_sign},
    CurveFamily{"-verify", verifying_workload, ec::can_sign},
    CurveFamily{"-derive", deriving_workload, ec::can_derive},
};

Benchmark member(const CurveFamily& family, ec::Curve curve) {
  return {fmt::format("{}{}", ec::curve_name(curve), family.suffix),
          [&family, curve](const Engine& engine) { return family.make(engine, curve); }};
}

std::vector<Benchmark> usual_benchmarks() {
  std::vector<Benchmark> usual;
  for (const Family& family : kFamilies) {
    for (const unsigned bits : family.usual_sizes) {
      if (bits != 0) usual.push_back(member(family, bits));
    }
  }
  for (const CurveFamily& family : kCurveFamilies) {
    for (const ec::Curve curve : ec::kCurves) {
      if (family.includes(curve)) usual.push_back(member(family, curve));
    }
  }
  return usual;
}

Benchmark benchmark_named(std::string_view name) {
  for (const Benchmark& benchmark : usual_benchmarks()) {
    if (benchmark.name == name) return benchmark;
  }
  for (const Family& family : kFamilies) {
    if (family.max_bits == 0 || !name.starts_with(family.prefix)) continue;
    unsigned bits = 0;
    const char* end = name.data() + name.size();
    const char* rest = std::from_chars(name.data() + family.prefix.size(), end, bits).ptr;
    if (std::string_view(rest, end) != family.suffix) continue;
    if (bits >= family.min_bits && bits <= family.max_bits) return member(family, bits);
    refuse(fmt::format("{}N{} takes N from {} to {}", family.prefix, family.suffix, family.min_bits,
                       family.max_bits));
  }
  refuse(fmt::format("there is no benchmark '{}'; there are {}", name, benchmark_names()));
}

}  // namespace

std::vector<Benchmark> benchmarks_named(const std::vector<std::string>& names) {
  if (names.empty()) return usual_benchmarks();
  std::vector<Benchmark> chosen(names.size());
  std::ranges::transform(names, chosen.begin(), benchmark_named);
  return chosen;
}

std::string benchmark_names() {
  std::string names;
  for (const Benchmark& benchmark : usual_benchmarks()) names.append(benchmark.name).append(", ");
  return names + "and the keygen and modular ones at any other size";
}

}  // namespace residua::cli
