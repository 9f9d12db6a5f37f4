#include <algorithm>

#include "curve/evaluate.hpp"
#include "residua/arith/field/special_field.hpp"

namespace residua::test {
namespace {

template <arith::Prime P>
__global__ void evaluate_all(Evaluation* evaluations) {
  evaluate_words(arith::SpecialField<P, true>(), evaluations[blockIdx.x]);
}

}  // namespace

bool evaluate_on_gpu(arith::Prime prime, Evaluation* evaluations, std::size_t count) {
  Evaluation* shared = nullptr;
  if (cudaMallocManaged(&shared, count * sizeof(Evaluation)) != cudaSuccess) return false;
  std::copy_n(evaluations, count, shared);
  with_prime(prime, [&]<arith::Prime P>(std::integral_constant<arith::Prime, P>) {
    evaluate_all<P><<<static_cast<unsigned>(count), 1>>>(shared);
  });
  cudaDeviceSynchronize();
  std::copy_n(shared, count, evaluations);
  cudaFree(shared);
  return true;
}

}  // namespace residua::test
