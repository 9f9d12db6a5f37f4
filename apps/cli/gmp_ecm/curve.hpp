// One curve, or one run of p - 1 or p + 1, on its way through the stages.
#pragma once

#include <string>
#include <vector>

#include "libecm/libecm.hpp"

namespace residua::cli::gmp_ecm {

using ecm::Family;
using libecm::Method;

struct Curve {
  libecm::Attempt attempt;  // what was asked for; with no family, any curve will do
  libecm::Outcome outcome;  // how far it has come, in libecm or in a batch
  bool started = false;     // the outcome's family, parameter and B2 are known
  // It found only factors that others had found first, so it has yet to try the cofactor.
  bool spoiled = false;
  bool saved = false;
  std::size_t index = 0;  // in its batch
  int lines_shown = 0;

  // What a save file says of it.
  mpz_class x0 = 0;
  std::string origin;
  std::string comment;

  // Forgets all progress.
  void restart();
  // The attempt, with the curve that was chosen for it.
  [[nodiscard]] libecm::Attempt named_attempt() const;
  // The same, from the residue that it has reached, if any.
  [[nodiscard]] libecm::Attempt remaining_attempt() const;
};

using Curves = std::vector<Curve>;

// "ECM", "P-1" or "P+1".
const char* method_name(Method method);

// Throws Error unless the family has a curve with this parameter, for GMP-ECM too.
void check_parameter(Family family, const mpz_class& parameter);

// The bounds for ecm::Run. A B2 that is unset or beyond its reach gives no stage 2.
ecm::Bounds bounds_of(const libecm::Attempt& attempt);

}  // namespace residua::cli::gmp_ecm
