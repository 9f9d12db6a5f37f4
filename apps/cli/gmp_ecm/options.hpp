// GMP-ECM's command line. Its long options have one dash, which CLI11 cannot read.
#pragma once

#include <span>
#include <string>

#include "gmp_ecm/curve.hpp"
#include "residua/engine.hpp"

namespace residua::cli::gmp_ecm {

// Who runs the stages.
enum class Route : std::uint8_t {
  batch,  // ecm::Run runs both
  split,  // ecm::Run runs stage 1, and libecm stage 2
  libecm,
};

inline constexpr std::size_t kMaxBatchCurves = std::size_t{1} << 22;

struct Options {
  // The method, the bounds, and any family or first sigma. A sigma of 0 is left to chance.
  libecm::Attempt attempt;
  std::optional<mpq_class> x0;
  std::optional<mpq_class> coefficient;
  std::string multiplier;  // an expression, in which N is the number
  libecm::Tuning tuning;

  std::uint64_t curves = 1;
  double b1_step = 0;
  bool one_factor = false;
  bool skip_primes = false;

  bool gpu = false;
  std::size_t gpu_curves = 0;  // 0: as many as fill the device
  EngineOptions engine;
  std::optional<Route> route;

  std::string input = "-";
  bool resume = false;  // the input is a save file
  std::string save;
  bool append = false;
  std::string checkpoint;

  int verbosity = 1;
  bool timestamp = false;
  std::optional<bool> progress;

  // Whether residues are written anywhere.
  [[nodiscard]] bool keeps_residues() const { return !save.empty() || !checkpoint.empty(); }
};

// Empty after an option such as -h, which it answers. Throws Error for a wrong command line.
std::optional<Options> parse_options(std::span<const char* const> words);

}  // namespace residua::cli::gmp_ecm
