// Runs a law at once on a field's elements, where a Formula would record it on slots.
#pragma once

#include "residua/arith/integer/word.hpp"

namespace residua::arith {

// An operand that is known to be 1, and so costs no product.
struct One {};

template <class Element>
class ValueMachine {
 public:
  RESIDUA_INLINE void load(const Element& value) { x_ = value; }
  RESIDUA_INLINE void store(Element& target) const { target = x_; }
  RESIDUA_INLINE void add(const Element& value) { x_ = x_ + value; }
  RESIDUA_INLINE void subtract(const Element& value) { x_ = x_ - value; }
  RESIDUA_INLINE void twice() { x_ = x_ + x_; }
  RESIDUA_INLINE void square() { x_ = squared(x_); }
  template <class Factor>
  RESIDUA_INLINE void multiply(const Factor& factor) {
    x_ = x_ * factor;
  }
  RESIDUA_INLINE void multiply(One /*factor*/) {}
  RESIDUA_INLINE void multiply_difference(const Element& a, const Element& b) { multiply(a - b); }

 private:
  Element x_;
};

}  // namespace residua::arith
