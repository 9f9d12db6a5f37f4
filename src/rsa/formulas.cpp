#include "rsa/formulas.hpp"

#include <algorithm>

#include "residua/arith/algo/power.hpp"

namespace residua::rsa {
namespace {

using arith::Factor;
using arith::Formula;
using arith::Integer;
using arith::kRecordColumn;
using arith::Slot;
using arith::Word;
using backend::ColumnRole;
using backend::Stage;

constexpr unsigned kModulusIndex = 0;
constexpr unsigned kFirstPrimeIndex = 1;

Integer whole(unsigned column, const KeyShape& shape) { return {column, 0, shape.modulus_width}; }

Integer exponent_beside_prime(const KeyShape& shape) {
  return {kRecordColumn, shape.prime_width, shape.exponent_words};
}

// x^d = (x r^e)^(d - 1) x r^(e - 1) modulo a prime. The long power sees only x r^e, which is
// random, and no inverse of r is needed.
Stage blinded_power(const KeyGroup& keys, unsigned window) {
  const unsigned width = keys.shape.prime_width;
  Formula f(width);
  const Slot table = f.allocate(arith::table_slots(window));
  const Slot unblinder = f.allocate();
  const Slot r = table;  // free until the table is built

  std::vector<Word> any_less_one = keys.exponent_any;
  any_less_one[0] &= ~Word{1};  // e is odd

  arith::read_wide(f, whole(kInputColumn, keys.shape), table);
  f.store(unblinder);
  f.read({kBlindingColumn, 0, width}, Factor{0});
  f.store(r);
  arith::power_vartime(f, r, exponent_beside_prime(keys.shape), {any_less_one, keys.exponent_all});
  f.multiply(unblinder);
  f.store(unblinder);
  f.multiply(r);
  arith::power(f, {kRecordColumn, 0, width}, keys.prime_bits, window, table);
  f.multiply(unblinder);
  f.write({kResidueColumn, 0, width});
  return {std::move(f), kFirstPrimeIndex, keys.shape.primes};
}

Stage recombination(const KeyShape& shape) {
  Formula f(shape.modulus_width);
  arith::add_up(f, shape.primes, f.allocate(), [&](unsigned i) {
    f.read({kResidueColumn, i * shape.prime_width, shape.prime_width}, Factor{i});
  });
  f.write(whole(kResultColumn, shape));
  return {std::move(f), kModulusIndex, 1};
}

// Reads the finished result and the original input afresh. Agreeing modulo every prime is agreeing
// modulo n, at half the cost.
Stage check(const KeyGroup& keys) {
  Formula f(keys.shape.prime_width);
  const Slot result = f.allocate();
  const Slot offset = f.allocate();
  arith::read_wide(f, whole(kInputColumn, keys.shape), offset);
  f.store(offset);
  f.set_one();
  f.subtract(offset);
  f.store(offset);
  arith::read_wide(f, whole(kResultColumn, keys.shape), result);
  f.store(result);
  arith::power_vartime(f, result, exponent_beside_prime(keys.shape),
                       {keys.exponent_any, keys.exponent_all});
  f.add(offset);
  f.write({kProofColumn, 0, keys.shape.prime_width});
  return {std::move(f), kFirstPrimeIndex, keys.shape.primes};
}

}  // namespace

KeyGroup::KeyGroup(const PublicNumbers& numbers, std::span<const PrimeNumbers> primes)
    : shape(numbers, primes),
      exponent_any(shape.exponent_words),
      exponent_all(shape.exponent_words, ~Word{0}) {
  include(numbers, primes);
}

void KeyGroup::include(const PublicNumbers& numbers, std::span<const PrimeNumbers> primes) {
  for (const PrimeNumbers& prime : primes) prime_bits = std::max(prime_bits, prime.bits);
  for (unsigned i = 0; i < shape.exponent_words; ++i) {
    const Word word = i < numbers.e.size() ? numbers.e[i] : 0;
    exponent_any[i] |= word;
    exponent_all[i] &= word;
  }
}

void KeyGroup::include(const KeyGroup& other) {
  prime_bits = std::max(prime_bits, other.prime_bits);
  for (unsigned i = 0; i < shape.exponent_words; ++i) {
    exponent_any[i] |= other.exponent_any[i];
    exponent_all[i] &= other.exponent_all[i];
  }
}

backend::Pipeline public_pipeline(const KeyGroup& keys) {
  const KeyShape& shape = keys.shape;
  Formula f(shape.modulus_width);
  const Slot base = f.allocate();
  f.read(whole(kInputColumn, shape), Factor{0});
  f.store(base);
  arith::power_vartime(f, base, {kRecordColumn, 0, shape.exponent_words},
                       {keys.exponent_any, keys.exponent_all});
  f.write(whole(kResultColumn, shape));

  backend::Pipeline pipeline;
  pipeline.moduli = shape.moduli();
  pipeline.columns = {{ColumnRole::input, shape.modulus_width},
                      {ColumnRole::output, shape.modulus_width}};
  pipeline.stages.push_back({std::move(f), kModulusIndex, 1});
  return pipeline;
}

backend::Pipeline check_pipeline(const KeyGroup& keys) {
  const KeyShape& shape = keys.shape;
  backend::Pipeline pipeline;
  pipeline.moduli = shape.moduli();
  pipeline.columns = {{ColumnRole::input, shape.modulus_width},
                      {ColumnRole::input, shape.modulus_width},
                      {ColumnRole::output, shape.prime_width, shape.primes}};
  pipeline.stages.push_back(check(keys));
  return pipeline;
}

backend::Pipeline private_pipeline(const KeyGroup& keys, unsigned window) {
  const KeyShape& shape = keys.shape;
  backend::Pipeline pipeline = check_pipeline(keys);
  pipeline.columns[kResultColumn].role = ColumnRole::output;
  pipeline.columns.push_back({ColumnRole::random, shape.prime_width});
  pipeline.columns.push_back({ColumnRole::scratch, shape.prime_width, shape.primes});
  pipeline.stages.insert(pipeline.stages.begin(),
                         {blinded_power(keys, window), recombination(shape)});
  return pipeline;
}

bool proof_holds(const KeyShape& shape, const Word* proof) {
  Word difference = 0;
  for (unsigned prime = 0; prime < shape.primes; ++prime, proof += shape.prime_width) {
    difference |= proof[0] ^ 1U;
    for (unsigned i = 1; i < shape.prime_width; ++i) difference |= proof[i];
  }
  // Without a fault this is always true, so it says nothing of the key.
  return declassified(arith::Mask::equal(difference, 0).bits) != 0;
}

}  // namespace residua::rsa
