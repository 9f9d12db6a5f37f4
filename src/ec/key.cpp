// Keys from their bytes, and new ones.
#include <algorithm>

#include "ec/job.hpp"
#include "ec/key_data.hpp"
#include "engine/runtime.hpp"
#include "hash/digest.hpp"
#include "support/random.hpp"
#include "support/require.hpp"
#include "tables/natural.hpp"

namespace residua::ec {
namespace {

using Scalar = arith::Words<arith::kMaxFieldWords>;
using PointBuffer = std::array<std::uint8_t, kMaxPublicKeyBytes>;

[[noreturn]] void refuse_faulty() { throw Error(ErrorCode::internal, describe(Status::fault)); }

// For single keys, whose callers name no engine. It starts no thread.
engine::Runtime& lone_runtime() {
  static const Engine& engine = *new Engine({.device = "cpu", .threads = 1});
  return engine.runtime();
}

class PublicKeyJob final : public CurveJob {
 public:
  PublicKeyJob(Curve curve, std::span<const std::shared_ptr<PrivateKeyData>> keys)
      : CurveJob(public_key_program(constants_of(curve))), keys_(keys) {}

  Fill fill(std::size_t item, Row row) override {
    if (curve().shape == Shape::montgomery) {
      put_words(row, Cell::secret, keys_[item]->scalar);
      put_words(row, Cell::given_x, curve().generator_x);
    } else {
      put_words(row, Cell::wide_nonce, keys_[item]->scalar);
      std::fill_n(start(row, Cell::wide_nonce) + curve().words, curve().words, 0);
    }
    return Fill::ready;
  }

  bool drain(std::size_t item, Row row) override {
    if (outcome(row) != Outcome::good) return false;
    PointBuffer point;
    const std::size_t size =
        write_point(curve(), integer(row, Cell::result_x), integer(row, Cell::result_y), point);
    declassify(point.data(), size);  // It is the public key.
    keys_[item]->set_public_key({point.data(), size});
    return true;
  }

  void give_up(std::size_t /*item*/) override { refuse_faulty(); }

 private:
  std::span<const std::shared_ptr<PrivateKeyData>> keys_;
};

// One point. `size` stays 0 unless it is good.
class DecodingJob final : public CurveJob {
 public:
  DecodingJob(Curve curve, Bytes encoded)
      : CurveJob(decoding_program(constants_of(curve))), encoded_(encoded) {}

  Fill fill(std::size_t /*item*/, Row row) override {
    return put_point(row, encoded_) ? Fill::ready : Fill::finished;
  }

  bool drain(std::size_t /*item*/, Row row) override {
    if (outcome(row) != Outcome::good) return outcome(row) == Outcome::bad_point;
    // An Ed25519 key is hashed as it was given.
    const Cell first = curve().shape == Shape::edwards ? Cell::given_y : Cell::point_x;
    size = write_point(curve(), integer(row, first), integer(row, Cell::point_y), point);
    return true;
  }

  void give_up(std::size_t /*item*/) override { refuse_faulty(); }

  PointBuffer point{};
  std::size_t size = 0;

 private:
  Bytes encoded_;
};

// SM2 divides by 1 + d, so it excludes n - 1 too.
bool is_valid_secret(Curve curve, Bytes secret) {
  const Constants& constants = constants_of(curve);
  if (constants.shape != Shape::weierstrass) return true;
  Scalar scalar;
  tables::from_big_endian(secret, scalar.word);
  Scalar limit = constants.order.value.part<arith::kMaxFieldWords>();
  if (curve == Curve::sm2) --limit[0];
  const arith::Mask is_valid = arith::limbs_less(scalar.word, limit.word, constants.words) &
                               ~arith::limbs_equal(scalar.word, Scalar{}.word, constants.words);
  wipe(scalar.word, sizeof scalar);
  return declassified(is_valid.bits) != 0;  // One that is not is refused or drawn again.
}

// RFC 7748, section 5: a multiple of the cofactor, with its top bit set.
void clamp(Scalar& scalar, unsigned bits, Word cofactor) {
  const Word top = 1U << (bits - 1) % arith::kWordBits;
  Word& last = scalar.word[(bits - 1) / arith::kWordBits];
  scalar[0] &= ~(cofactor - 1);
  last = top | (last & (top - 1));
}

}  // namespace

PrivateKeyData::PrivateKeyData(Curve curve, Bytes secret_bytes) : public_key(curve, {}) {
  std::ranges::copy(secret_bytes, secret.begin());
  if (constants_of(curve).shape == Shape::weierstrass) {
    tables::from_big_endian(secret_bytes, scalar.word);
    return;
  }
  hash::DigestBuffer expanded{};
  if (curve == Curve::ed25519) {
    const Bytes digest = hash::secret_digest(Hash::sha512, {secret_bytes}, expanded);
    std::memcpy(nonce_seed.word, &digest[sizeof nonce_seed], sizeof nonce_seed);
    secret_bytes = digest.first(secret_bytes.size());
  }
  std::memcpy(scalar.word, secret_bytes.data(), secret_bytes.size());
  wipe(expanded.data(), expanded.size());
  clamp(scalar, curve == Curve::x448 ? 448 : 255, curve == Curve::x448 ? 4 : 8);
}

PrivateKeyData::~PrivateKeyData() {
  wipe(scalar.word, sizeof scalar);
  wipe(nonce_seed.word, sizeof nonce_seed);
  wipe(secret.data(), secret.size());
}

const LibraryKey& PrivateKeyData::library_key(const PrivateKey& key) const {
  std::call_once(library_key_made_, [&] { library_key_ = std::make_unique<LibraryKey>(key); });
  return *library_key_;
}

PublicKey::PublicKey(Curve curve, Bytes checked_point) noexcept
    : curve_(curve), size_(static_cast<std::uint8_t>(checked_point.size())) {
  std::ranges::copy(checked_point, bytes_.begin());
}

PublicKey PublicKey::from_bytes(Curve curve, Bytes encoded_point) {
  if (constants_of(curve).shape == Shape::montgomery) {
    if (encoded_point.size() == curve_size(curve)) return {curve, encoded_point};
  } else {
    DecodingJob job(curve, encoded_point);
    lone_runtime().run(job, {0, 1});
    if (job.size != 0) return {curve, {job.point.data(), job.size}};
  }
  throw Error(ErrorCode::malformed_key, "the public key's " + std::to_string(encoded_point.size()) +
                                            " bytes do not encode a finite point on " +
                                            std::string(curve_name(curve)));
}

PrivateKey PrivateKey::from_bytes(Curve curve, Bytes secret) {
  const auto refuse = [&](const std::string& rule) {
    throw Error(ErrorCode::malformed_key,
                "a private key on " + std::string(curve_name(curve)) + " " + rule);
  };
  if (secret.size() != curve_size(curve)) {
    refuse("has " + std::to_string(curve_size(curve)) + " bytes, not " +
           std::to_string(secret.size()));
  }
  if (!is_valid_secret(curve, secret)) {
    refuse(std::string("must be above 0 and below the group's order") +
           (curve == Curve::sm2 ? " less 1" : ""));
  }
  const auto data = std::make_shared<PrivateKeyData>(curve, secret);
  PublicKeyJob job(curve, {&data, 1});
  lone_runtime().run(job, {0, 1});
  return PrivateKey(data);
}

const PublicKey& PrivateKey::public_key() const noexcept { return data_->public_key; }
Bytes PrivateKey::secret() const noexcept { return {data_->secret.data(), curve_size(curve())}; }

std::vector<PrivateKey> generate(const Engine& engine, Curve curve, std::size_t count) {
  constexpr std::size_t kGrain = 1024;
  require_argument(count <= kMaxGeneratedKeys, "at most 100000000 keys can be made in one call");
  const std::size_t size = curve_size(curve);
  std::vector<std::shared_ptr<PrivateKeyData>> made(count);
  engine.runtime().pool().for_each(count, kGrain, [&](std::size_t first, std::size_t some) {
    SecretVector<std::uint8_t> secrets(some * size);
    secret_random(secrets.data(), secrets.size());
    for (std::size_t i = 0; i < some; ++i) {
      const std::span secret(&secrets[i * size], size);
      while (!is_valid_secret(curve, secret)) secret_random(secret.data(), size);
      made[first + i] = std::make_shared<PrivateKeyData>(curve, secret);
    }
  });
  PublicKeyJob job(curve, made);
  engine.runtime().run(job, {0, count});

  std::vector<PrivateKey> keys;
  keys.reserve(count);
  for (std::shared_ptr<PrivateKeyData>& data : made) keys.emplace_back(std::move(data));
  return keys;
}

}  // namespace residua::ec
