// Every operation of a field on one pair of elements, wherever the field runs.
#pragma once

#include "residua/arith/field/general_field.hpp"
#include "residua/arith/field/special_prime.hpp"

namespace residua::test {

inline constexpr arith::Word kSmallFactor = 121666;

struct alignas(16) Evaluation {
  arith::FieldInteger x, y;  // given
  arith::FieldInteger same, square, half, scaled, sum, difference, product, mixed;
  arith::Word is_zero, is_odd;
};

template <class F, class E = typename F::Element>
RESIDUA_INLINE void evaluate(const F& field, const E& x, const E& y, Evaluation& e) {
  constexpr int kWords = sizeof(arith::FieldInteger) / sizeof(arith::Word);
  e.same = to_integers(x)[F::kLanes - 1].template part<kWords>();
  e.square = to_integers(squared(x))[0].template part<kWords>();
  e.half = to_integers(halved(x))[0].template part<kWords>();
  e.scaled = to_integers(x * field.small(kSmallFactor))[0].template part<kWords>();
  e.sum = to_integers(x + y)[0].template part<kWords>();
  e.difference = to_integers(x - y)[0].template part<kWords>();
  e.product = to_integers(x * y)[0].template part<kWords>();
  e.mixed = to_integers(halved(x + y + y) * (x - y - y))[0].template part<kWords>();
  e.is_zero = F::lane(is_zero(x), 0);
  e.is_odd = F::lane(is_odd(x), 0);
}

template <class F>
RESIDUA_INLINE void evaluate_integers(const F& field, Evaluation& e) {
  evaluate(field, arith::constant(field, e.x.part<F::kWords>()),
           arith::constant(field, e.y.part<F::kWords>()), e);
}

// The integers are the elements' own words, as conversion would never give those near the radix.
template <class F>
RESIDUA_INLINE void evaluate_words(const F& field, Evaluation& e) {
  evaluate(field, field.table_entry(e.x.word), field.table_entry(e.y.word), e);
}

// The first takes integers. The second takes words, and is false without a GPU.
void evaluate_on_ifma(arith::Prime prime, Evaluation* evaluations, std::size_t count);
bool evaluate_on_gpu(arith::Prime prime, Evaluation* evaluations, std::size_t count);

}  // namespace residua::test
