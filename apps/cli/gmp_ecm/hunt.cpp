#include "gmp_ecm/hunt.hpp"

#include <utility>

#include "expression/expression.hpp"
#include "factor/primes.hpp"
#include "gmp_ecm/save_line.hpp"
#include "gmp_ecm/separate.hpp"
#include "io/report.hpp"
#include "residua/error.hpp"

namespace residua::cli::gmp_ecm {
namespace {

mpz_class multiplier_for(const std::string& formula, const mpz_class& n) {
  if (formula.empty()) return 1;
  std::string text;
  for (const char c : formula) {
    text += c == 'N' || c == 'n' ? '(' + n.get_str() + ')' : std::string(1, c);
  }
  mpz_class value = expression::evaluate(text, expression::Dialect::gmp_ecm);
  if (value < 1) refuse("the value of -go must be at least 1");
  return value;
}

}  // namespace

void Session::complain(const std::string& message) {
  transcript.interject(diagnostic(message));
  status |= kError;
}

Hunt::Hunt(Session& session, Number number)
    : session_(session), rest_(std::move(number)), tuning_(session.options.tuning) {
  tuning_.multiplier = multiplier_for(session.options.multiplier, rest_.value);
  over_ = session.options.skip_primes && factoring::is_probable_prime(rest_.value);
  if (!over_) session.transcript.begin_number(rest_);
  session.transcript.flush();
}

void Hunt::finish() {
  if (whole_stage_ != 0) {
    session_.transcript.whole_number(whole_stage_, rest_);
    if (!has_split_) set_find_bits(kCofactorIsPrime);
  }
  session_.transcript.end_number(rest_);
  session_.transcript.flush();
}

void Hunt::set_find_bits(int bits) { session_.status = (session_.status & kError) | bits; }

void Hunt::take_factor(mpz_class factor, const Curve& curve) {
  if (factor == rest_.value) {
    rest_is_prime_ = factoring::is_probable_prime(factor);
    if (!rest_is_prime_) factor = separate(factor, curve, tuning_);
  }
  if (factor == rest_.value) {
    whole_stage_ = curve.outcome.stage;
    over_ = over_ || rest_is_prime_;
    return;
  }
  whole_stage_ = 0;
  has_split_ = true;
  // Shown before the tests for primality, which may be long.
  session_.transcript.factor(curve.outcome.stage, factor);
  session_.transcript.flush();
  rest_.divide(factor);
  rest_is_prime_ = factoring::is_probable_prime(rest_.value);
  over_ = over_ || rest_is_prime_ || session_.options.one_factor;
  const Split split{factor, factoring::is_probable_prime(factor), rest_is_prime_};
  set_find_bits(kProperFactor | (split.factor_is_prime ? kFactorIsPrime : 0) |
                (split.cofactor_is_prime ? kCofactorIsPrime : 0));
  session_.transcript.split(split, rest_);
}

void Hunt::conclude(Curve& curve, const mpz_class& n) {
  Transcript& transcript = session_.transcript;
  const bool found = curve.outcome.factor != 1;
  if (found) transcript.batch_find(curve);
  // A summarised batch tells of all that it found, even with -one.
  if (transcript.summarising() ? rest_is_prime_ : over()) return;
  const mpz_class factor = gcd(curve.outcome.factor, rest_.value);
  curve.spoiled = found && n != rest_.value && (factor == 1 || factor == rest_.value);
  if (curve.spoiled) return;
  transcript.update(curve, rest_);
  if (found) take_factor(factor, curve);
  transcript.end_curve(rest_);
}

void Hunt::take_plain_factor(const mpz_class& factor) {
  Curve none;
  none.outcome.stage = 1;
  if (!session_.options.resume) session_.transcript.update(none, rest_);
  take_factor(factor, none);
  session_.transcript.flush();
}

std::optional<mpz_class> Hunt::divide(const mpz_class& a, const mpz_class& b) {
  mpz_class quotient;
  while (mpz_invert(quotient.get_mpz_t(), b.get_mpz_t(), rest_.value.get_mpz_t()) == 0) {
    const mpz_class before = rest_.value;
    if (!over_) take_plain_factor(gcd(b, before));
    if (rest_.value == before) return std::nullopt;
  }
  quotient *= a;
  mpz_mod(quotient.get_mpz_t(), quotient.get_mpz_t(), rest_.value.get_mpz_t());
  return quotient;
}

void Hunt::save(std::span<Curve> curves) {
  if (!session_.save_file || rest_is_prime_) return;
  std::string lines;
  for (Curve& curve : curves) {
    if (curve.saved || !has_save_line(curve)) continue;
    lines += save_line(rest_, curve);
    curve.saved = true;
  }
  try {
    session_.save_file->add(lines);
  } catch (const Error&) {
    session_.transcript.end_batch();
    session_.transcript.interject(diagnostic("these residues may be missing from the save file:") +
                                  lines);
    throw;
  }
}

}  // namespace residua::cli::gmp_ecm
