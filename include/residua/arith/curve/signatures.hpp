// The arithmetic on scalars around a signature's multiplications. With e the digest, d the secret,
// k the nonce and x the abscissa of k G:
//
//   ECDSA    r = x          s = (e + r d) / k
//   SM2      r = e + x      s = (k - r d) / (1 + d)
//   Ed25519  r = k G        s = k + e d, where e hashes r too
#pragma once

#include "residua/arith/algo/weierstrass.hpp"
#include "residua/arith/curve/results.hpp"
#include "residua/arith/curve/scalar.hpp"

namespace residua::arith::curve {

// In these tasks, `scalars` is modulo n.

template <int N>
RESIDUA_INLINE GeneralElement<N> load_wide(const GeneralRows<N>& scalars, Cell cell) {
  const GeneralField<N>& field = scalars.field();
  return scalars.load(cell) +
         field.from_integer(load_words<N>(scalars.at(cell) + N)) * field.radix();
}

template <int N>
RESIDUA_INLINE void store_recoded(const GeneralRows<N>& scalars, Cell cell, const Words<N>& scalar,
                                  unsigned window) {
  store_words(scalars.at(cell), recoded(scalar, scalars.field().modulus(), window));
}

// For a key agreement.
template <int N>
RESIDUA_INLINE void recode_secret(const GeneralRows<N>& scalars) {
  store_recoded(scalars, Cell::point_scalar, load_words<N>(scalars.at(Cell::secret)),
                kWeierstrassWindow);
}

template <int N>
RESIDUA_INLINE void prepare_nonce(const GeneralRows<N>& scalars) {
  const Words<N> nonce = to_integer(load_wide(scalars, Cell::wide_nonce));
  store_words(scalars.at(Cell::nonce), nonce);
  store_recoded(scalars, Cell::base_scalar, nonce, scalars.task().base_window);
  if (scalars.task().scheme == Scheme::sm2) {
    scalars.store(Cell::divisor, scalars.load(Cell::secret) + scalars.one());
  }
}

// After make_affine(), whose outcome it keeps unless it finds worse.
template <int N>
RESIDUA_INLINE void finish_signature(const GeneralRows<N>& scalars) {
  const Scheme scheme = scalars.task().scheme;
  const auto secret = scalars.load(Cell::secret);
  const auto nonce = scalars.load(Cell::nonce);
  Words<N> r = load_words<N>(scalars.at(Cell::result_x));
  Words<N> s;
  Word outcome = *scalars.at(Cell::outcome);
  if (scheme == Scheme::ed25519) {
    s = to_integer(nonce + load_wide(scalars, Cell::digest) * secret);
  } else {
    const bool is_sm2 = scheme == Scheme::sm2;
    const auto digest = scalars.load(Cell::digest);
    auto first = scalars.field().from_integer(r);
    if (is_sm2) first = first + digest;
    const auto product = first * secret;
    const auto numerator = is_sm2 ? nonce - product : digest + product;
    const auto second = numerator * scalars.load(Cell::reciprocal);
    const auto divisor = is_sm2 ? secret + scalars.one() : nonce;
    outcome = outcome_if(is_zero(second * divisor - numerator), outcome, Outcome::fault);

    Word is_void = is_zero(nonce) | is_zero(first) | is_zero(second);
    if (is_sm2) is_void |= is_zero(first + nonce);
    outcome = outcome_if(~is_void, outcome, Outcome::needs_another_nonce);
    r = to_integer(first);
    s = to_integer(second);
    if (scheme == Scheme::ecdsa_low_s) {
      Words<N> negated = scalars.field().modulus();
      subtract_words<N>(negated, s);
      s = select(less(negated, s), negated, s);
    }
  }
  if (scalars.task().confirms) {
    const Mask agrees =
        equal(r, load_words<N>(scalars.at(Cell::r))) & equal(s, load_words<N>(scalars.at(Cell::s)));
    outcome = outcome_if(agrees.bits, outcome, Outcome::fault);
  }
  store_words(scalars.at(Cell::r), r);
  store_words(scalars.at(Cell::s), s);
  *scalars.at(Cell::outcome) = concluded(scalars.task(), outcome);
}

// The two scalars of a verification. r and s are in range.
template <int N>
RESIDUA_INLINE void prepare_scalars(const GeneralRows<N>& scalars) {
  const Scheme scheme = scalars.task().scheme;
  auto for_base = scalars.load(Cell::s);
  if (scheme == Scheme::ed25519) {
    scalars.store(Cell::point_scalar, load_wide(scalars, Cell::digest));
  } else {
    auto for_point = scalars.load(Cell::r);
    if (scheme == Scheme::sm2) {
      for_point = for_point + for_base;
    } else {
      const auto reciprocal = scalars.load(Cell::reciprocal);
      for_base = scalars.load(Cell::digest) * reciprocal;
      for_point = for_point * reciprocal;
    }
    store_recoded(scalars, Cell::point_scalar, to_integer(for_point), kWeierstrassWindow);
  }
  store_recoded(scalars, Cell::base_scalar, to_integer(for_base), scalars.task().base_window);
}

// Whether the two products sum to a point whose abscissa gives r. It needs no inversion, as only
// two integers below p can have a given residue modulo n.
template <int N>
RESIDUA_INLINE Word sum_matches(const GeneralRows<N>& rows, const GeneralRows<N>& scalars) {
  const auto point_at = [&](Cell x) {
    // Unconverted: that only scales all three coordinates.
    const auto raw = [&](Cell cell) { return rows.field().table_entry(rows.at(cell)); };
    return weierstrass::Projective<GeneralElement<N>>{raw(x), raw(x + 1), raw(x + 2)};
  };
  const auto b = rows.constant(rows.curve().b);
  const auto product = point_at(Cell::product_x);
  const auto sum = weierstrass::add({rows.constant(rows.curve().a), b + b + b}, product,
                                    point_at(Cell::other_x));

  Words<N> x = load_words<N>(rows.at(Cell::r));
  if (rows.task().scheme == Scheme::sm2) {
    x = to_integer(scalars.load(Cell::r) - scalars.load(Cell::digest));
  }
  Word matches = 0;
  Word overflow = 0;
  RESIDUA_ROLLED
  for (int i = 0; i < 2; ++i) {
    matches |= is_zero(rows.field().from_integer(x) * sum.z - sum.x) &
               less(x, rows.field().modulus()).bits & (overflow - 1);
    overflow = add_words<N>(x, scalars.field().modulus());
  }
  // The point's product is neutral only if r + s = n, which SM2 refuses.
  return matches & ~is_zero(sum.z) & ~is_zero(product.z);
}

// A sound outcome stays so only for a valid signature.
template <int N>
RESIDUA_INLINE void compare(const GeneralRows<N>& rows, const GeneralRows<N>& scalars) {
  const Word matches =
      rows.task().scheme == Scheme::ed25519
          ? equal(load_words<N>(rows.at(Cell::result_x)), load_words<N>(rows.at(Cell::r))).bits
          : sum_matches(rows, scalars);
  Word& outcome = *rows.at(Cell::outcome);
  outcome = concluded(rows.task(), outcome_if(matches | ~Mask::equal(outcome, kSound).bits, outcome,
                                              Outcome::mismatch));
}

}  // namespace residua::arith::curve
