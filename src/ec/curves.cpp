#include "ec/curves.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <mutex>

#include "tables/curves.hpp"

namespace residua::ec {
namespace {

using arith::Prime;

struct Entry {
  std::array<std::string_view, 4> names;  // in lower case; ours first
  std::size_t size;
  bool derives;
  std::optional<Scheme> scheme;
  Hash hash;
  tables::CurveDefinition definition;
};

// From SP 800-186, SEC 2, GB/T 32918.5, RFC 8032 and RFC 7748, in the order of Curve.
constexpr Entry kEntries[kCurveCount] = {
    {{"p256", "p-256", "prime256v1", "secp256r1"},
     32,
     true,
     Scheme::ecdsa,
     Hash::sha256,
     {Shape::weierstrass, nullptr, Prime::p256, "-3",
      "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
      "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296",
      "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5",
      "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551"}},
    {{"p384", "p-384", "secp384r1"},
     48,
     true,
     Scheme::ecdsa,
     Hash::sha384,
     {Shape::weierstrass, nullptr, Prime::p384, "-3",
      "b3312fa7e23ee7e4988e056be3f82d19181d9c6efe814112"
      "0314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef",
      "aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b98"
      "59f741e082542a385502f25dbf55296c3a545e3872760ab7",
      "3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147c"
      "e9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f",
      "ffffffffffffffffffffffffffffffffffffffffffffffff"
      "c7634d81f4372ddf581a0db248b0a77aecec196accc52973"}},
    {{"secp256k1"},
     32,
     true,
     Scheme::ecdsa_low_s,
     Hash::sha256,
     {Shape::weierstrass, nullptr, Prime::secp256k1, "0", "7",
      "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
      "483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8",
      "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141"}},
    {{"sm2"},
     32,
     false,
     Scheme::sm2,
     Hash::sm3,
     {Shape::weierstrass, nullptr, Prime::sm2, "-3",
      "28e9fa9e9d9f5e344d5a9e4bcf6509a7f39789f515ab8f92ddbcbd414d940e93",
      "32c4ae2c1f1981195f9904466a39c9948fe30bbff2660be1715a4589334c74c7",
      "bc3736a2f4f6779c59bdcee36b692153d0a9877cc62a474002df32e52139f0a0",
      "fffffffeffffffffffffffffffffffff7203df6b21c6052b53bbf40939d54123"}},
    {{"ed25519"},
     32,
     false,
     Scheme::ed25519,
     Hash::sha512,
     {Shape::edwards, nullptr, Prime::p25519, "-1",
      "52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3",
      "216936d3cd6e53fec0a4e231fdd6dc5c692cc7609525a7b2c9562d608f25d51a",
      "6666666666666666666666666666666666666666666666666666666666666658",
      "1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed"}},
    {{"x25519"},
     32,
     true,
     {},
     {},
     {Shape::montgomery, nullptr, Prime::p25519, "1db42", "", "9", "", ""}},
    {{"x448"},
     56,
     true,
     {},
     {},
     {Shape::montgomery, nullptr, Prime::p448, "98aa", "", "5", "", ""}},
};

const Entry& entry_of(Curve curve) { return kEntries[static_cast<std::size_t>(curve)]; }

}  // namespace

std::string_view curve_name(Curve curve) noexcept { return entry_of(curve).names[0]; }
std::size_t curve_size(Curve curve) noexcept { return entry_of(curve).size; }
bool can_sign(Curve curve) noexcept { return entry_of(curve).scheme.has_value(); }
bool can_derive(Curve curve) noexcept { return entry_of(curve).derives; }
Hash default_hash(Curve curve) { return entry_of(curve).hash; }
Scheme scheme_of(Curve curve) { return entry_of(curve).scheme.value(); }

std::optional<Curve> curve_named(std::string_view name) noexcept {
  const auto matches = [&](std::string_view known) {
    return !known.empty() && std::ranges::equal(name, known, {}, [](unsigned char letter) {
      return std::tolower(letter);
    });
  };
  for (const Curve curve : kCurves) {
    if (std::ranges::any_of(entry_of(curve).names, matches)) return curve;
  }
  return {};
}

const Constants& constants_of(Curve curve) {
  static std::once_flag made[kCurveCount];
  static Constants all[kCurveCount];
  const auto index = static_cast<std::size_t>(curve);
  std::call_once(made[index],
                 [&] { all[index] = tables::curve_constants(entry_of(curve).definition); });
  return all[index];
}

}  // namespace residua::ec
