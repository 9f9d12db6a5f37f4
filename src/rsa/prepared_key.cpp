#include "rsa/prepared_key.hpp"

#include <algorithm>

#include "residua/arith/ring/ring.hpp"

namespace residua::rsa {
namespace {

using tables::Natural;

// Garner's step for prime i moves a sum towards that prime's residue by the weight `step`, which is
// 1 modulo the prime and 0 modulo the earlier ones. Unrolled, each residue has one weight.
std::vector<Natural> recombination_weights(const PublicNumbers& numbers,
                                           std::span<const PrimeNumbers> primes) {
  const Natural n_plus_one = tables::add(numbers.n, Natural{1});
  std::vector<Natural> weights;
  Natural earlier{1};
  for (const PrimeNumbers& prime : primes) {
    Natural step = tables::resized(tables::multiply(earlier, prime.coefficient), numbers.n.size());
    const Natural rest = tables::subtract(n_plus_one, step);
    for (Natural& weight : weights) {
      weight = tables::remainder(tables::multiply(weight, rest), numbers.n, numbers.bits);
    }
    weights.push_back(std::move(step));
    earlier = tables::multiply(earlier, prime.prime);
  }
  return weights;
}

}  // namespace

KeyShape::KeyShape(const PublicNumbers& numbers, std::span<const PrimeNumbers> key_primes)
    : modulus_width(arith::width_for_bits(numbers.bits)),
      primes(static_cast<unsigned>(key_primes.size())),
      exponent_words(numbers.e.size() == 1 ? 1 : modulus_width) {
  for (const PrimeNumbers& prime : key_primes) {
    prime_width = std::max(prime_width, arith::width_for_bits(prime.bits));
  }
}

std::vector<tables::ModulusShape> KeyShape::moduli() const {
  if (primes == 0) return {{modulus_width, 1, exponent_words}};
  std::vector<tables::ModulusShape> shapes(1 + primes,
                                           {prime_width, pieces(), prime_width + exponent_words});
  shapes[0] = {modulus_width, primes, 0, true};
  return shapes;
}

std::vector<tables::Modulus> key_moduli(const PublicNumbers& numbers,
                                        std::span<const PrimeNumbers> primes) {
  if (primes.empty()) return {{numbers.n, numbers.bits, {Natural{1}}, numbers.e}};

  const KeyShape shape(numbers, primes);
  std::vector<Natural> piece_weights;
  for (unsigned piece = 0; piece < shape.pieces(); ++piece) {
    piece_weights.push_back(tables::power_of_two(piece * shape.prime_width * arith::kWordBits));
  }
  std::vector<tables::Modulus> moduli;
  moduli.push_back({numbers.n, numbers.bits, recombination_weights(numbers, primes), {}});
  for (const PrimeNumbers& prime : primes) {
    Natural integers =
        tables::resized(tables::subtract(prime.exponent, Natural{1}), shape.prime_width);
    integers.insert(integers.end(), numbers.e.begin(), numbers.e.end());
    moduli.push_back({prime.prime, prime.bits, piece_weights, std::move(integers)});
  }
  return moduli;
}

const backend::Moduli& LazyPreparedKey::get(const PublicNumbers& numbers,
                                            std::span<const PrimeNumbers> primes) const {
  std::call_once(once_, [&] {
    moduli_ = std::make_unique<const backend::Moduli>(key_moduli(numbers, primes));
  });
  return *moduli_;
}

}  // namespace residua::rsa
