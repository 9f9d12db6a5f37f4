// Which giant and baby steps stage 2 must compare. The giant k and the baby j stand for k D + j and
// k D - j, and so for every prime that divides either.
#pragma once

#include <vector>

#include "ecm/stage2.hpp"

namespace residua::ecm {

class Pairs {
 public:
  // Covers the primes in the range, but for those below D / 2 and those that divide D.
  Pairs(PrimeRange range, unsigned spacing);

  // At least one giant, and none is 0.
  [[nodiscard]] std::uint64_t first_giant() const { return first_giant_; }
  [[nodiscard]] std::uint64_t end_giant() const { return end_giant_; }
  // Of a j that is prime to D and at most D / 2, among such numbers; -1 for another.
  [[nodiscard]] int rank(unsigned j) const { return ranks_[j]; }
  [[nodiscard]] bool has(std::uint64_t giant, unsigned rank) const {
    return wanted_[(giant - first_giant_) * babies_ + rank] != 0;
  }

 private:
  [[nodiscard]] std::uint64_t giant_of(std::uint64_t number) const {
    return (number + spacing_ / 2) / spacing_;
  }
  // Null if no pair stands for the number.
  std::uint8_t* pair_of(std::uint64_t number);
  bool covers_a_multiple(std::uint64_t prime, std::uint64_t limit);

  unsigned spacing_;
  unsigned babies_ = 0;
  std::uint64_t first_giant_;
  std::uint64_t end_giant_;
  std::vector<int> ranks_;
  std::vector<std::uint8_t> wanted_;
};

}  // namespace residua::ecm
