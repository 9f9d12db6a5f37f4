// The parameter column of a run's curves.
#pragma once

#include "ecm/curves.hpp"
#include "ecm/site.hpp"

namespace residua::ecm {

class Parameters {
 public:
  // Both throw Error for a parameter out of range.
  Parameters(const mpz_class& n, CurveRange curves);
  Parameters(const mpz_class& n, const CurveList& curves);

  [[nodiscard]] Family family() const { return family_; }
  [[nodiscard]] std::size_t count() const { return rows_.count(); }
  [[nodiscard]] const Rows& rows() const { return rows_; }
  // The bound up to which the starting points have been through stage 1.
  [[nodiscard]] std::uint64_t b1_done() const { return b1_done_; }

  [[nodiscard]] arith::Formula setup_formula() const;
  [[nodiscard]] arith::Formula sigma_formula() const;

 private:
  Parameters(const mpz_class& n, Family family, std::size_t count, bool has_x);
  void set(std::size_t row, const mpz_class& parameter, const mpz_class& n);
  void note_scalar(std::size_t row);

  Family family_;
  unsigned width_;
  bool has_x_;
  std::uint64_t b1_done_ = 1;
  Rows rows_;
  std::vector<Word> bits_in_any_;  // of the scalars
  std::vector<Word> bits_in_all_;
};

}  // namespace residua::ecm
