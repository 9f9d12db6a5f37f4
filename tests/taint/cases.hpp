// The groups of cases, and the rings that they run on.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "residua/arith/algo/formula.hpp"
#include "tables/record.hpp"

namespace residua::taint {

struct RingUnderTest {
  std::string name;
  tables::RecordForm (*form)(unsigned width);
  std::vector<unsigned> widths;  // enough to reach each of the ring's code paths
  void (*run)(const arith::Launch&);
};

// Encodes the moduli, then runs one item with a plane for each, on the columns that `launch` names.
void run_formula(const RingUnderTest& ring, const arith::Formula& formula,
                 tables::ModulusShape shape, std::span<const tables::Modulus> moduli,
                 arith::Launch launch);

void check_natural();
void check_gcd();
// Every kind of step, and the leaky controls that use the ring's output.
void check_ring(const RingUnderTest& ring);

void check_modular();
void check_curves();

void check_key_consistency();
void check_key_generation();
void check_rsa(const RingUnderTest& ring);
void check_padding();

}  // namespace residua::taint
