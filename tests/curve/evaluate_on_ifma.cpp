// Compiled for AVX-512, so it calls nothing that another file could share.
#include "curve/evaluate.hpp"
#include "residua/arith/field/ifma_field.hpp"

namespace residua::test {

void evaluate_on_ifma(arith::Prime prime, Evaluation* evaluations, std::size_t count) {
  with_prime(prime, [&]<arith::Prime P>(std::integral_constant<arith::Prime, P>) {
    for (std::size_t i = 0; i < count; ++i)
      evaluate_integers(arith::ifma::VectorField<P>(), evaluations[i]);
  });
}

}  // namespace residua::test
