// From a task's kind to its code, for host and device.
#pragma once

#include "residua/arith/curve/multiply.hpp"
#include "residua/arith/curve/signatures.hpp"

namespace residua::arith::curve {

// A task that runs_in_lanes(), on one item for each lane. The Montgomery shape has only one.
template <TaskKind Kind, Shape S, class SecretLookup, Field F>
RESIDUA_INLINE void run_in_lanes(const Rows<F>& rows) {
  using Lookup = std::conditional_t<Kind == TaskKind::multiply_base_vartime, IndexedLookupVartime,
                                    SecretLookup>;
  if constexpr (S == Shape::montgomery) {
    multiply_montgomery(rows);
  } else if constexpr (S == Shape::edwards) {
    if constexpr (Kind == TaskKind::decode) {
      decode_edwards(rows.cold());
    } else if constexpr (Kind == TaskKind::multiply_point) {
      multiply_edwards(rows);
    } else {
      multiply_base<EdwardsGroup, Lookup>(rows);
    }
  } else if constexpr (Kind == TaskKind::decode) {
    decode_weierstrass(rows.cold());
  } else if constexpr (Kind == TaskKind::multiply_point) {
    multiply_weierstrass(rows);
  } else {
    multiply_base<WeierstrassGroup, Lookup>(rows);
  }
}

// Any later kind of task, on every `stride`th item from `first`. The widest curve does not sign.
template <int N>
RESIDUA_INLINE void run_on_general_field(const TaskLaunch& launch, unsigned first,
                                         unsigned stride) {
  const TaskKind kind = launch.task.kind;
  if (kind == TaskKind::invert_coordinate || kind == TaskKind::invert_scalar) {
    const bool is_scalar = kind == TaskKind::invert_scalar;
    return invert_all<N>(launch.place(launch.task.source), launch.place(launch.task.target),
                         is_scalar ? launch.curve.order : launch.curve.field,
                         {first, stride, launch.items});
  }
  RESIDUA_ROLLED
  for (unsigned item = first; item < launch.items; item += stride) {
    const GeneralRows<N> rows(GeneralField<N>(launch.curve.field), launch, item);
    if (kind == TaskKind::make_affine) make_affine(rows);
    if constexpr (N < kMaxFieldWords) {
      const GeneralRows<N> scalars(GeneralField<N>(launch.curve.order), launch, item);
      if (kind == TaskKind::recode_secret) recode_secret(scalars);
      if (kind == TaskKind::prepare_nonce) prepare_nonce(scalars);
      if (kind == TaskKind::finish_signature) finish_signature(scalars);
      if (kind == TaskKind::prepare_scalars) prepare_scalars(scalars);
      if (kind == TaskKind::compare) compare(rows, scalars);
    }
  }
}

constexpr unsigned bit_of(Shape shape) { return 1U << static_cast<unsigned>(shape); }

// The shapes of the curves on a special prime.
constexpr unsigned shapes_of(Prime prime) {
  if (prime == Prime::p448) return bit_of(Shape::montgomery);
  if (prime == Prime::p25519) return bit_of(Shape::edwards) | bit_of(Shape::montgomery);
  return bit_of(Shape::weierstrass);
}

// Calls body(constant), where the constant's type names the curve's words.
template <class Body>
auto with_words(unsigned words, Body body) {
  if (words == 8) return body(std::integral_constant<int, 8>());
  if (words == 12) return body(std::integral_constant<int, 12>());
  return body(std::integral_constant<int, kMaxFieldWords>());
}

// Calls body.template operator()<Kind, S>() for a task that runs_in_lanes(), in one of the Shapes.
template <unsigned Shapes, class Body>
void with_lane_task(TaskKind kind, Shape shape, Body body) {
  const auto in_shape = [&]<Shape S>() {
    if constexpr ((Shapes & bit_of(S)) != 0) {
      if (shape != S) return;
      if (kind == TaskKind::multiply_point) body.template operator()<TaskKind::multiply_point, S>();
      if constexpr (S != Shape::montgomery) {
        if (kind == TaskKind::decode) body.template operator()<TaskKind::decode, S>();
        if (kind == TaskKind::multiply_base) body.template operator()<TaskKind::multiply_base, S>();
        if (kind == TaskKind::multiply_base_vartime) {
          body.template operator()<TaskKind::multiply_base_vartime, S>();
        }
      }
    }
  };
  in_shape.template operator()<Shape::weierstrass>();
  in_shape.template operator()<Shape::edwards>();
  in_shape.template operator()<Shape::montgomery>();
}

// On the host: a task that runs_in_lanes(), for all items. Only one lane can take variable time.
template <unsigned Shapes, Field F>
void run_all_in_lanes(const F& field, const TaskLaunch& launch) {
  with_lane_task<Shapes>(launch.task.kind, launch.curve.shape, [&]<TaskKind Kind, Shape S>() {
    if constexpr (Kind != TaskKind::multiply_base_vartime || F::kLanes == 1) {
      for (unsigned first = 0; first < launch.items; first += F::kLanes) {
        run_in_lanes<Kind, S, MaskedLookup>(Rows<F>(field, launch, first));
      }
    }
  });
}

}  // namespace residua::arith::curve
