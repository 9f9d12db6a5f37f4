// Proves, from the tables themselves, that the RNS ring is exact for every modulus and operand.
#pragma once

#include "tables/rns_tables.hpp"

namespace residua::tables {

struct RnsBounds {
  const char* failure = nullptr;  // the first condition that does not hold

  // No stored residue exceeds these, and operands up to them are safe.
  Word first_residue = 0;
  Word second_residue = 0;
  // Products lie strictly between -quotient N and 2 quotient N.
  Word quotient = 0;
};

RnsBounds prove_rns_bounds(const RnsTables& tables);

}  // namespace residua::tables
