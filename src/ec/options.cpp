#include "ec/options.hpp"

#include <algorithm>

#include "ec/curves.hpp"
#include "hash/digest.hpp"
#include "support/require.hpp"
#include "tables/natural.hpp"

namespace residua::ec {

Hash signature_hash(Curve curve, const SignatureOptions& options) {
  const auto require = [&](bool holds, std::string_view rule) {
    if (holds) return;
    refuse_argument("a key on " + std::string(curve_name(curve)) + " " + std::string(rule));
  };
  require(can_sign(curve), "is for key agreement, and makes no signatures");
  const Hash hash = options.hash.value_or(default_hash(curve));
  require(curve != Curve::sm2 || hash == default_hash(curve), "takes no hash but sm3");
  require(curve != Curve::ed25519 || hash == default_hash(curve), "takes no hash but sha512");
  require(curve != Curve::ed25519 || !options.prehashed, "signs whole messages, not digests");
  require(curve == Curve::sm2 || !options.sm2_identity, "takes no SM2 identity");
  require_argument(!options.sm2_identity || options.sm2_identity->size() <= kMaxSm2IdentityBytes,
                   "an SM2 identity may have at most 8190 bytes");
  return hash;
}

std::string sm2_identity_prefix(const SignatureOptions& options) {
  const std::string identity = options.sm2_identity.value_or("1234567812345678");
  const std::size_t bits = 8 * identity.size();
  std::string prefix =
      std::string{static_cast<char>(bits >> 8U), static_cast<char>(bits)} + identity;
  const Constants& curve = constants_of(Curve::sm2);
  for (const arith::FieldInteger& number :
       {curve.a, curve.b, curve.generator_x, curve.generator_y}) {
    std::array<std::uint8_t, 32> bytes{};
    tables::to_big_endian(number.word, bytes);
    prefix.append(bytes.begin(), bytes.end());
  }
  return prefix;
}

std::array<std::uint8_t, 32> sm2_identity_hash(const PublicKey& key,
                                               const SignatureOptions& options) {
  require_argument(key.curve() == Curve::sm2, "only an SM2 key has an identity hash");
  hash::DigestBuffer buffer;
  const Bytes digest =
      hash::digest(signature_hash(Curve::sm2, options),
                   {as_bytes(sm2_identity_prefix(options)), key.bytes().subspan(1)}, buffer);
  std::array<std::uint8_t, 32> result{};
  std::ranges::copy(digest, result.begin());
  return result;
}

}  // namespace residua::ec
