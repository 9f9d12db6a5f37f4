#include "ecm/pairs.hpp"

#include <algorithm>
#include <numeric>
#include <primesieve.hpp>

namespace residua::ecm {

Pairs::Pairs(PrimeRange range, unsigned spacing)
    : spacing_(spacing),
      first_giant_(std::max<std::uint64_t>(giant_of(range.low + 1), 1)),
      end_giant_(std::max(giant_of(range.high), first_giant_) + 1) {
  for (unsigned j = 0; j <= spacing / 2; ++j) {
    ranks_.push_back(std::gcd(j, spacing) == 1 ? static_cast<int>(babies_++) : -1);
  }
  wanted_.resize((end_giant_ - first_giant_) * babies_);

  // Highest first, since a pair that a high prime needs may hold a multiple of a low one.
  std::vector<std::uint64_t> primes;
  primesieve::generate_primes(range.low + 1, range.high, &primes);
  std::ranges::reverse(primes);
  for (const std::uint64_t prime : primes) {
    std::uint8_t* pair = pair_of(prime);
    if (pair != nullptr && *pair == 0 && !covers_a_multiple(prime, range.high)) *pair = 1;
  }
}

std::uint8_t* Pairs::pair_of(std::uint64_t number) {
  const std::uint64_t giant = giant_of(number);
  const std::uint64_t centre = giant * spacing_;
  const int baby = ranks_[std::max(centre, number) - std::min(centre, number)];
  if (giant < first_giant_ || baby < 0) return nullptr;
  return &wanted_[(giant - first_giant_) * babies_ + static_cast<unsigned>(baby)];
}

bool Pairs::covers_a_multiple(std::uint64_t prime, std::uint64_t limit) {
  for (std::uint64_t multiple = 5 * prime; multiple <= limit; multiple += 2 * prime) {
    const std::uint8_t* pair = pair_of(multiple);
    if (pair != nullptr && *pair != 0) return true;
  }
  return false;
}

}  // namespace residua::ecm
