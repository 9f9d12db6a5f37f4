// Compiled for AVX-512: see ifma_vector.hpp for what it may call.
#include "backend/cpu/curve_tasks.hpp"
#include "residua/arith/curve/run.hpp"
#include "residua/arith/field/ifma_field.hpp"

namespace residua::cpu {

using arith::Prime;
using arith::ifma::VectorField;

arith::TableForm ifma_table_form(Prime prime) {
  return arith::with_prime(
      prime, []<Prime P>(std::integral_constant<Prime, P>) { return VectorField<P>::kTableForm; });
}

void run_in_ifma_lanes(const arith::curve::TaskLaunch& launch) {
  arith::with_prime(launch.curve.prime, [&]<Prime P>(std::integral_constant<Prime, P>) {
    arith::curve::run_all_in_lanes<arith::curve::shapes_of(P)>(VectorField<P>(), launch);
  });
  arith::ifma::wipe_registers();
}

}  // namespace residua::cpu
