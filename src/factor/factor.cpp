#include "residua/factor.hpp"

#include <array>

#include "residua/error.hpp"

namespace residua {

const char* name_of(FactorMethod method) noexcept {
  constexpr std::array kNames = {"cofactor", "trial_division", "rho",   "p_minus_1",
                                 "ecm",      "sieve",          "batch", "journal"};
  return kNames[static_cast<std::size_t>(method)];
}

const char* name_of(FactorStatus status) noexcept {
  constexpr std::array kNames = {"complete",  "depth_reached", "timed_out",
                                 "needs_nfs", "unfinished",    "failed"};
  return kNames[static_cast<std::size_t>(status)];
}

std::vector<Factorization> factor(const Engine& engine, Items numbers,
                                  const FactorOptions& options) {
  Factorizer factorizer(engine, options);
  factorizer.add(numbers);
  std::vector<Factorization> results;
  results.reserve(numbers.size());
  while (factorizer.busy()) {
    factorizer.work();
    for (Factorization& result : factorizer.take()) results.push_back(std::move(result));
  }
  factorizer.finish();
  return results;
}

Factorization factor(const Engine& engine, std::string_view number, const FactorOptions& options) {
  const std::array one = {number};
  Factorization result = std::move(factor(engine, Items(one), options).front());
  if (result.status == FactorStatus::failed) throw Error(ErrorCode::invalid_argument, result.error);
  return result;
}

}  // namespace residua
