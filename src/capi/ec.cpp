#include "residua/ec.hpp"

#include <algorithm>
#include <optional>

#include "capi/items.hpp"
#include "capi/keys.hpp"
#include "capi/option_names.hpp"

namespace residua::capi {
namespace {

std::optional<ec::Curve> optional_curve(const char* name) {
  return name != nullptr ? ec::curve_named(name) : std::nullopt;
}

ec::Curve required_curve(const char* name) { return curve_from(&required(name, "the curve")); }

ec::SignatureOptions convert(const residua_ec_signature_options* options) {
  const residua_ec_signature_options given = read_options(options);
  std::optional<Bytes> identity;
  if (given.sm2_identity != nullptr) {
    identity = view(given.sm2_identity->data, given.sm2_identity->length, "the SM2 identity");
  }
  return curve_options(given.hash, given.format, given.prehashed, given.deterministic, identity);
}

residua_status encode_keys(residua_results* output, residua_key* const* keys, std::size_t count,
                           KeyBytes form) {
  return fill(output, [&](Results& results) {
    const std::span given = required(keys, count, "the keys");
    results.reset(count, ec::kMaxPublicKeyBytes);
    for (std::size_t i = 0; i < count; ++i) {
      with_bytes(required(given[i], "a key"), form, [&](Bytes bytes) { store(results, i, bytes); });
    }
  });
}

}  // namespace
}  // namespace residua::capi

namespace capi = residua::capi;
namespace ec = residua::ec;
using capi::Batch;
using capi::KeyBytes;
using capi::KeyList;
using capi::required;
using capi::required_curve;
using residua::Items;
using residua::Results;

// Names are views of literals, so a null character follows them.
const char* residua_curve_name(size_t index) {
  return index < std::size(ec::kCurves) ? ec::curve_name(ec::kCurves[index]).data() : nullptr;
}

size_t residua_curve_size(const char* curve) {
  const std::optional<ec::Curve> named = capi::optional_curve(curve);
  return named ? ec::curve_size(*named) : 0;
}

bool residua_curve_can_sign(const char* curve) {
  const std::optional<ec::Curve> named = capi::optional_curve(curve);
  return named && ec::can_sign(*named);
}

bool residua_curve_can_derive(const char* curve) {
  const std::optional<ec::Curve> named = capi::optional_curve(curve);
  return named && ec::can_derive(*named);
}

residua_status residua_ec_generate(const residua_engine* engine, residua_key** keys, size_t count,
                                   const char* curve) {
  return capi::create_keys(keys, count, [&] {
    return ec::generate(required(engine, "the engine"), required_curve(curve), count);
  });
}

residua_status residua_ec_public_key(residua_key** key, const char* curve, const void* point,
                                     size_t length) {
  return capi::create(key, [&] {
    return ec::PublicKey::from_bytes(required_curve(curve), capi::view(point, length, "the point"));
  });
}

residua_status residua_ec_private_key(residua_key** key, const char* curve, const void* secret,
                                      size_t length) {
  return capi::create(key, [&] {
    return ec::PrivateKey::from_bytes(required_curve(curve),
                                      capi::view(secret, length, "the secret"));
  });
}

residua_status residua_ec_public_bytes(residua_results* points, residua_key* const* keys,
                                       size_t key_count, bool compressed) {
  return capi::encode_keys(points, keys, key_count,
                           compressed ? KeyBytes::compressed_point : KeyBytes::point);
}

residua_status residua_ec_private_bytes(residua_results* secrets, residua_key* const* keys,
                                        size_t key_count) {
  return capi::encode_keys(secrets, keys, key_count, KeyBytes::secret);
}

residua_status residua_ec_sign(const residua_engine* engine, residua_results* signatures,
                               residua_key* const* keys, size_t key_count,
                               const residua_items* messages,
                               const residua_ec_signature_options* options) {
  return capi::fill(signatures, [&](Results& results) {
    ec::sign(required(engine, "the engine"), KeyList<ec::PrivateKey>(keys, key_count).view(),
             Batch(messages, "the messages", &results).view(), results, capi::convert(options));
  });
}

residua_status residua_ec_verify(const residua_engine* engine, residua_status* verdicts,
                                 residua_key* const* keys, size_t key_count,
                                 const residua_items* messages, const residua_items* signatures,
                                 const residua_ec_signature_options* options) {
  return capi::judge(verdicts, messages, signatures, [&](Items texts, Items proofs, auto& found) {
    capi::verify_on_curves(required(engine, "the engine"), keys, key_count, texts, proofs, found,
                           capi::convert(options));
  });
}

residua_status residua_ec_verify_points(const residua_engine* engine, residua_status* verdicts,
                                        const char* curve, const residua_items* points,
                                        const residua_items* messages,
                                        const residua_items* signatures,
                                        const residua_ec_signature_options* options) {
  return capi::judge(verdicts, messages, signatures, [&](Items texts, Items proofs, auto& found) {
    ec::verify(required(engine, "the engine"), required_curve(curve),
               Batch(points, "the points").view(), texts, proofs, found, capi::convert(options));
  });
}

residua_status residua_ec_derive(const residua_engine* engine, residua_results* secrets,
                                 residua_key* const* keys, size_t key_count,
                                 const residua_items* peers) {
  return capi::fill(secrets, [&](Results& results) {
    ec::derive(required(engine, "the engine"), KeyList<ec::PrivateKey>(keys, key_count).view(),
               Batch(peers, "the peers", &results).view(), results);
  });
}

residua_status residua_ec_signature_hash(const char** hash, const char* curve,
                                         const residua_ec_signature_options* options) {
  return capi::guarded([&] {
    required(hash, "the address for the hash") =
        hash_name(ec::signature_hash(required_curve(curve), capi::convert(options))).data();
  });
}

residua_status residua_ec_sm2_identity_hash(const residua_key* key, uint8_t* digest,
                                            const residua_ec_signature_options* options) {
  return capi::guarded([&] {
    const auto& signer = required(key, "the key").as<ec::PublicKey>();
    std::ranges::copy(ec::sm2_identity_hash(signer, capi::convert(options)),
                      &required(digest, "the digest"));
  });
}
