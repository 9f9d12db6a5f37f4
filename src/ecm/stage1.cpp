#include "ecm/stage1.hpp"

#include <cmath>
#include <numbers>
#include <primesieve.hpp>

#include "ecm/setup.hpp"
#include "residua/arith/algo/montgomery.hpp"
#include "support/mpz_words.hpp"

namespace residua::ecm {
namespace {

using arith::Formula;
using arith::Slot;
namespace edwards = arith::edwards;
namespace montgomery = arith::montgomery;

mpz_class product_of(std::span<const std::uint64_t> factors) {
  constexpr std::size_t kShort = 16;
  if (const std::size_t half = factors.size() / 2; half >= kShort) {
    return product_of(factors.first(half)) * product_of(factors.subspan(half));
  }
  mpz_class product = 1;
  for (const std::uint64_t factor : factors) product *= factor;
  return product;
}

bool is_set(const mpz_class& n, std::size_t bit) { return mpz_tstbit(n.get_mpz_t(), bit) != 0; }

// An odd digit, and the doublings between it and the next lower digit, or the end.
struct Digit {
  int value;
  unsigned shift;

  // In a table of 1, 3, 5 and so on.
  [[nodiscard]] unsigned entry() const { return static_cast<unsigned>(std::abs(value)) / 2; }
};

// Sliding windows, highest first. Digits are below 2^bits in size, and the first is positive.
std::vector<Digit> recode(const mpz_class& scalar, unsigned bits, bool with_signs) {
  const unsigned window = bits + (with_signs ? 1 : 0);
  const std::size_t length = bit_length(scalar);
  std::vector<Digit> digits;
  bool carry = false;
  for (std::size_t bit = 0, last = 0; bit < length || carry;) {
    if (is_set(scalar, bit) == carry) {
      ++bit;
      continue;
    }
    int value = carry ? 1 : 0;
    for (unsigned i = 0; i < window; ++i) value += is_set(scalar, bit + i) ? 1 << i : 0;
    carry = value >> bits != 0;
    digits.push_back({carry ? value - (1 << window) : value, static_cast<unsigned>(bit - last)});
    last = bit;
    bit += window;
  }
  std::ranges::reverse(digits);
  return digits;
}

// The digit size with the fewest additions, counting the table's 2^(bits - 1).
unsigned best_digit_bits(const mpz_class& scalar, bool with_signs, unsigned max_entries) {
  const auto additions = [&](unsigned bits) {
    return bit_length(scalar) / (bits + (with_signs ? 2 : 1)) + (1U << (bits - 1));
  };
  unsigned bits = 1;
  while (1U << bits <= max_entries && additions(bits + 1) < additions(bits)) ++bits;
  return bits;
}

// The columns hold Z + Y, Z - Y and 2 X, up to a common factor.
void read_edwards_point(Formula& f) {
  const edwards::Point p;
  read(f, p.t, kPointX);
  read(f, p.u, kPointZ);
  read(f, p.x, kPointW);
  f.add(p.z, p.t, p.u);
  f.subtract(p.y, p.t, p.u);
  f.multiply(p.t, p.y, p.x);
  for (const Slot coordinate : std::initializer_list<Slot>{p.x, p.y, p.z}) {
    f.multiply(coordinate, coordinate, p.z);
  }
}

void write_edwards_point(Formula& f) {
  const edwards::Point p;
  f.load(p.z), f.add(p.y), f.write(kPointX.in(f));
  f.load(p.z), f.subtract(p.y), f.write(kPointZ.in(f));
  f.load(p.x), f.add(p.x), f.write(kPointW.in(f));
}

void multiply_on_edwards(Formula& f, const mpz_class& scalar, const backend::Capacity& capacity) {
  constexpr unsigned kEach = edwards::Addend::kSlots;
  f.allocate(edwards::Point::kSlots);
  const edwards::Addend twice(f.allocate(kEach));
  const unsigned spare = std::max(capacity.slots, f.slots()) - f.slots();
  const unsigned bits = best_digit_bits(scalar, true, spare / kEach);
  const unsigned entries = 1U << (bits - 1);
  const Slot table = f.allocate(entries * kEach);
  const auto entry = [&](unsigned index) { return Slot{table.index + index * kEach}; };

  read_edwards_point(f);
  edwards::save_addend(f, edwards::Addend(table));
  for (unsigned index = 1; index < entries; ++index) {
    if (index == 1) {
      edwards::double_point(f);
      edwards::extend(f);
      edwards::save_addend(f, twice);
    }
    edwards::add_point(f, index == 1 ? edwards::Addend(table) : twice, false);
    edwards::extend(f);
    edwards::save_addend(f, edwards::Addend(entry(index)));
  }

  const auto apply = [&](arith::LawCall call) {
    arith::record_law(f, call, capacity.compiles_laws);
  };
  const std::vector<Digit> digits = recode(scalar, bits, true);
  edwards::load_addend(f, edwards::Addend(entry(digits.front().entry())));
  for (std::size_t i = 1; i < digits.size(); ++i) {
    apply({digits[i].value > 0 ? arith::Law::double_and_add : arith::Law::double_and_subtract,
           digits[i - 1].shift, entry(digits[i].entry())});
  }
  if (digits.back().shift > 0) apply({arith::Law::double_only, digits.back().shift, table});
  write_edwards_point(f);
}

void multiply_on_ladder(Formula& f, const mpz_class& scalar) {
  const Slot scratch = f.allocate(montgomery::Laws::kScratchSlots);
  const auto multiple = montgomery::Point::allocate(f);
  const auto next = montgomery::Point::allocate(f);
  const auto base = montgomery::Point::allocate(f);
  const montgomery::Curve curve{f.allocate(), f.allocate()};
  read(f, base.x, kPointX);
  read(f, base.z, kPointZ);
  read(f, curve.numerator, kNumerator);
  read(f, curve.denominator, kDenominator);
  montgomery::Laws(f, scratch, curve)
      .ladder_vartime(multiple, next, base, bit_length(scalar),
                      [&](std::size_t bit) { return is_set(scalar, bit); });
  write(f, kPointX, multiple.x);
  write(f, kPointZ, multiple.z);
}

void raise_to_power(Formula& f, const mpz_class& exponent, const backend::Capacity& capacity) {
  const Slot square = f.allocate();
  const unsigned bits = best_digit_bits(exponent, false, capacity.slots / 2);
  const unsigned entries = 1U << (bits - 1);
  const Slot table = f.allocate(entries);
  const auto entry = [&](unsigned index) { return Slot{table.index + index}; };

  read(f, table, kPointW);
  f.multiply(square, table, table);
  for (unsigned index = 1; index < entries; ++index) {
    f.multiply(entry(index), entry(index - 1), square);
  }
  bool started = false;
  for (const Digit digit : recode(exponent, bits, false)) {
    std::exchange(started, true) ? f.multiply(entry(digit.entry())) : f.load(entry(digit.entry()));
    f.square(digit.shift);
  }
  write_group_element(f);
}

}  // namespace

mpz_class stage1_scalar(std::uint64_t low, std::uint64_t high) {
  std::vector<std::uint64_t> factors;
  primesieve::generate_primes(low + 1, high, &factors);
  primesieve::iterator primes(0, static_cast<std::uint64_t>(std::sqrt(high)));
  for (std::uint64_t p = primes.next_prime(); p * p <= high; p = primes.next_prime()) {
    for (std::uint64_t power = p; power <= high / p; power *= p) {
      if (power * p > low) factors.push_back(p);
    }
  }
  return product_of(factors);
}

Formula stage1_formula(unsigned width, Family family, const mpz_class& scalar,
                       const backend::Capacity& capacity) {
  Formula f(width);
  if (runs_on_ladder(family)) {
    multiply_on_ladder(f, scalar);
  } else if (family == Family::edwards) {
    multiply_on_edwards(f, scalar, capacity);
  } else {
    raise_to_power(f, scalar, capacity);
  }
  return f;
}

double stage1_products(Family family, std::uint64_t length) {
  const double bits = std::numbers::log2e * static_cast<double>(length);
  if (runs_on_ladder(family)) return 2 * montgomery::Laws::kProducts * bits;
  const double additions = bits / std::clamp(0.65 * std::log2(bits + 1), 3.0, 9.5);
  return family == Family::edwards
             ? edwards::kDoublingProducts * bits + edwards::kAdditionProducts * additions
             : bits + additions;
}

}  // namespace residua::ecm
