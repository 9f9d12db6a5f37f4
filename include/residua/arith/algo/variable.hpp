// Formulas written as expressions. Every value gets a slot, and long sums are shortened as needed.
// That costs more steps than code written for the accumulator, so it suits what runs once.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "residua/arith/algo/formula.hpp"

namespace residua::arith {

// Lends slots to variables, and must outlive them.
class SlotPool {
 public:
  explicit SlotPool(Formula& f) : formula_(f) {}
  SlotPool(const SlotPool&) = delete;
  SlotPool& operator=(const SlotPool&) = delete;

  [[nodiscard]] Formula& formula() const { return formula_; }

  class Loan {
   public:
    explicit Loan(SlotPool& pool) : pool_(pool), slot_(pool.take()) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() { pool_.free_.push_back(slot_); }

    [[nodiscard]] SlotPool& pool() const { return pool_; }
    [[nodiscard]] Slot slot() const { return slot_; }

   private:
    SlotPool& pool_;
    Slot slot_;
  };

 private:
  Slot take() {
    if (free_.empty()) return formula_.allocate();
    const Slot slot = free_.back();
    free_.pop_back();
    return slot;
  }

  Formula& formula_;
  std::vector<Slot> free_;
};

// An immutable value. Copies share its slot.
class Variable {
 public:
  // What x holds now: a sum of `terms` products.
  explicit Variable(SlotPool& pool, unsigned terms = 1)
      : loan_(std::make_shared<const SlotPool::Loan>(pool)), terms_(terms) {
    pool.formula().store(slot());
  }
  static Variable one(SlotPool& pool) {
    pool.formula().set_one();
    return Variable(pool);
  }
  static Variable read(SlotPool& pool, Integer source, Factor factor) {
    pool.formula().read(source, factor);
    return Variable(pool);
  }
  void write(Integer target) const { loaded().write(target); }

  friend Variable operator+(Variable a, Variable b) {
    make_room(a, b);
    a.loaded().add(b.slot());
    return Variable(a.pool(), a.terms_ + b.terms_);
  }
  friend Variable operator-(Variable a, Variable b) {
    make_room(a, b);
    a.loaded().subtract(b.slot());
    return Variable(a.pool(), a.terms_ + b.terms_);
  }
  friend Variable operator*(const Variable& a, const Variable& b) {
    if (a.loan_ == b.loan_) {
      a.loaded().square();
    } else {
      a.loaded().multiply(b.slot());
    }
    return Variable(a.pool());
  }
  // By doubling and adding.
  friend Variable operator*(std::int64_t count, const Variable& a) {
    if (count == 0) return a - Variable(a);
    const auto size = static_cast<std::uint64_t>(count < 0 ? -count : count);
    Variable sum = a;
    for (std::uint64_t bit = std::bit_floor(size) / 2; bit != 0; bit /= 2) {
      sum = sum + sum;
      if ((size & bit) != 0) sum = sum + a;
    }
    return count < 0 ? a - Variable(a) - sum : sum;
  }

  // `other` in the lanes where the one-bit digit is set.
  [[nodiscard]] Variable or_if(Digit bit, const Variable& other) const {
    loaded().select(other.slot(), bit);
    return Variable(pool(), std::max(terms_, other.terms_));
  }

 private:
  [[nodiscard]] Slot slot() const { return loan_->slot(); }
  [[nodiscard]] SlotPool& pool() const { return loan_->pool(); }
  [[nodiscard]] Formula& loaded() const {
    pool().formula().load(slot());
    return pool().formula();
  }

  // A product with 1 makes a sum one term.
  static void make_room(Variable& a, Variable& b) {
    const bool same = a.loan_ == b.loan_;
    while (a.terms_ + b.terms_ > kMaxSumTerms) {
      Variable& longer = a.terms_ >= b.terms_ ? a : b;
      longer = one(a.pool()) * longer;
      if (same) b = a;
    }
  }

  std::shared_ptr<const SlotPool::Loan> loan_;
  unsigned terms_;
};

}  // namespace residua::arith
