// The fields against GMP, on the values where carries and reductions go wrong.
#include <gtest/gtest.h>

#include <vector>

#include "curve/field_checks.hpp"
#include "residua/arith/field/special_field.hpp"

namespace residua::test {
namespace {

using arith::Prime;

// Elements are set directly, as conversion would never give those near the radix.
template <Prime P>
void check_special_field() {
  using Field = arith::SpecialField<P, true>;
  constexpr int kWords = Field::kWords;
  const mpz_class p = prime_of(P);
  const mpz_class radix = mpz_class(1) << Field::kTableForm.radix_bits;
  mpz_class unscale;
  mpz_invert(unscale.get_mpz_t(), radix.get_mpz_t(), p.get_mpz_t());
  std::vector<Sample<Field>> samples;
  for (const mpz_class& n : awkward_integers(p, kWords)) {
    samples.push_back({{words_from<kWords>(n)}, n * unscale});
  }
  check_operations(Field(), p, samples);
  check_field(Field(), p);
}

TEST(SpecialField, P256) { check_special_field<Prime::p256>(); }
TEST(SpecialField, P384) { check_special_field<Prime::p384>(); }
TEST(SpecialField, Secp256k1) { check_special_field<Prime::secp256k1>(); }
TEST(SpecialField, Sm2) { check_special_field<Prime::sm2>(); }
TEST(SpecialField, P25519) { check_special_field<Prime::p25519>(); }
TEST(SpecialField, P448) { check_special_field<Prime::p448>(); }

TEST(GeneralField, MatchesGmp) {
  const auto field_of = [](ec::Curve curve) -> const arith::FieldModulus& {
    return ec::constants_of(curve).field;
  };
  const auto check = [&]<int N>(arith::GeneralField<N> field) {
    check_field(field, from_words(field.modulus().word));
  };
  check(arith::GeneralField<8>(field_of(ec::Curve::p256)));
  check(arith::GeneralField<8>(ec::constants_of(ec::Curve::secp256k1).order));
  check(arith::GeneralField<8>(ec::constants_of(ec::Curve::ed25519).order));
  check(arith::GeneralField<12>(field_of(ec::Curve::p384)));
  check(arith::GeneralField<14>(field_of(ec::Curve::x448)));
}

}  // namespace
}  // namespace residua::test
