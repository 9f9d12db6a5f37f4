// One curve, or one run of p - 1 or p + 1, by GMP-ECM's library, whose stage 2 takes time about
// the square root of B2. Nothing is printed.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "ecm/curves.hpp"

namespace residua::libecm {

enum class Method : std::uint8_t { ecm, p_minus_1, p_plus_1 };

struct Attempt {
  Method method = Method::ecm;
  // For ECM: suyama, param1 to param3, or coefficient. Empty asks for a random curve of the family
  // that libecm runs fastest on this number.
  std::optional<ecm::Family> family = std::nullopt;
  mpz_class parameter = 0;
  // The base of p - 1 or p + 1, which need one; a starting point; or an earlier Outcome's x.
  std::optional<mpz_class> x = std::nullopt;
  std::uint64_t b1_done = 1;  // x has been through stage 1 up to here
  std::uint64_t b1 = 0;
  // Empty: libecm's choice, about (11 b1 / 6)^1.43 for ECM. Below b1: no stage 2.
  std::optional<mpz_class> b2 = std::nullopt;
  std::optional<mpz_class> b2_min = std::nullopt;  // empty: b1
};

// GMP-ECM's options. 0 and empty leave the choice to libecm.
struct Tuning {
  double max_bytes = 0;       // -maxmem
  unsigned long blocks = 0;   // -k
  int polynomial = 0;         // -power n, or minus the n of -dickson
  int arithmetic = 0;         // an ECM_MOD_ value of ecm.h, or the n of -base2
  bool plain_stage2 = false;  // -nobase2s2
  std::optional<bool> ntt = std::nullopt;
  mpz_class multiplier = 1;  // -go
  std::string tree_file = {};
  std::string checkpoint_file = {};
  // A promise that no other thread is in run(). It allows libecm's quicker stage 2 for divisors of
  // Fermat numbers, which keeps its state in globals.
  bool alone = false;
};

struct Outcome {
  int stage = 0;         // the last to have ended or found the factor: 0, 1 or 2
  mpz_class factor = 1;  // 1 if none; perhaps composite, or n itself
  // What stage 1 has reached, for a later Attempt. Empty if it found the factor.
  std::optional<mpz_class> x = std::nullopt;
  std::uint64_t b1_done = 1;
  bool stopped = false;  // cut short, with no factor

  // What libecm chose. b2 is 0 if the curve's set-up found the factor.
  ecm::Family family = ecm::Family::suyama;
  mpz_class parameter = 0;
  mpz_class b2 = 0;
  std::string polynomial = "x^1";
  double stage1_seconds = 0;
  double stage2_seconds = 0;
};

// Both are called on run()'s thread. What they throw stops the run, and comes out of run().
struct Observer {
  // Asked a few times in stage 2, and at each prime of stage 1; but not in the stage 1 of param1 to
  // param3, nor in p - 1's first, long power.
  std::function<bool()> stop = nullptr;
  // Told as stage 1 starts and ends, with what libecm chose.
  std::function<void(const Outcome&)> progress = nullptr;
};

// False for param1 to param3 with a stage 1 that does not start from the curve's own point.
bool can_run(const Attempt& attempt);

// n is odd and above 1. Throws Error with libecm's reason, such as too little memory. Any number of
// threads may call it at once, provided that nothing else in the process calls libecm.
Outcome run(const mpz_class& n, const Attempt& attempt, const Tuning& tuning = {},
            const Observer& observer = {});

// The B2 that libecm would choose for a curve.
mpz_class default_b2(const mpz_class& n, std::uint64_t b1, const Tuning& tuning = {});

// GMP-ECM's params, by number.
inline constexpr ecm::Family kParams[] = {ecm::Family::suyama, ecm::Family::param1,
                                          ecm::Family::param2, ecm::Family::param3};
// 0 for the other families, which run as param 0 does.
int param_of(ecm::Family family);

// The release of libecm, such as "7.0.5".
const char* version();

}  // namespace residua::libecm
