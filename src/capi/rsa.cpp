#include "residua/rsa.hpp"

#include "capi/items.hpp"
#include "capi/keys.hpp"
#include "capi/option_names.hpp"

namespace residua::capi {
namespace {

rsa::SignatureOptions convert(const residua_signature_options* options) {
  const residua_signature_options given = read_options(options);
  rsa::SignatureOptions chosen = signature_options(given.padding, given.hash, given.mgf1_hash);
  if (given.salt_length != nullptr) chosen.salt_length = *given.salt_length;
  chosen.prehashed = given.prehashed;
  return chosen;
}

rsa::EncryptionOptions convert(const residua_encryption_options* options) {
  const residua_encryption_options given = read_options(options);
  return encryption_options(given.padding, given.hash, given.mgf1_hash,
                            view(given.label, given.label_length, "the label"));
}

}  // namespace
}  // namespace residua::capi

namespace capi = residua::capi;
namespace rsa = residua::rsa;
using capi::Batch;
using capi::KeyList;
using capi::required;
using residua::Items;
using residua::Results;

residua_status residua_rsa_generate(const residua_engine* engine, residua_key** keys, size_t count,
                                    const residua_generate_options* options) {
  return capi::create_keys(keys, count, [&] {
    const residua_generate_options given = capi::read_options(options);
    rsa::GenerateOptions chosen;
    if (given.bits != 0) chosen.bits = given.bits;
    if (given.exponent != 0) chosen.exponent = given.exponent;
    chosen.stop = capi::token_of(given.stop);
    return rsa::generate(required(engine, "the engine"), count, chosen);
  });
}

residua_status residua_rsa_sign(const residua_engine* engine, residua_results* signatures,
                                residua_key* const* keys, size_t key_count,
                                const residua_items* messages,
                                const residua_signature_options* options) {
  return capi::fill(signatures, [&](Results& results) {
    rsa::sign(required(engine, "the engine"), KeyList<rsa::PrivateKey>(keys, key_count).view(),
              Batch(messages, "the messages", &results).view(), results, capi::convert(options));
  });
}

residua_status residua_rsa_verify(const residua_engine* engine, residua_status* verdicts,
                                  residua_key* const* keys, size_t key_count,
                                  const residua_items* messages, const residua_items* signatures,
                                  const residua_signature_options* options) {
  return capi::judge(verdicts, messages, signatures, [&](Items texts, Items proofs, auto& found) {
    rsa::verify(required(engine, "the engine"), KeyList<rsa::PublicKey>(keys, key_count).view(),
                texts, proofs, found, capi::convert(options));
  });
}

residua_status residua_rsa_encrypt(const residua_engine* engine, residua_results* ciphertexts,
                                   residua_key* const* keys, size_t key_count,
                                   const residua_items* messages,
                                   const residua_encryption_options* options) {
  return capi::fill(ciphertexts, [&](Results& results) {
    rsa::encrypt(required(engine, "the engine"), KeyList<rsa::PublicKey>(keys, key_count).view(),
                 Batch(messages, "the messages", &results).view(), results, capi::convert(options));
  });
}

residua_status residua_rsa_decrypt(const residua_engine* engine, residua_results* messages,
                                   residua_key* const* keys, size_t key_count,
                                   const residua_items* ciphertexts,
                                   const residua_encryption_options* options) {
  return capi::fill(messages, [&](Results& results) {
    rsa::decrypt(required(engine, "the engine"), KeyList<rsa::PrivateKey>(keys, key_count).view(),
                 Batch(ciphertexts, "the ciphertexts", &results).view(), results,
                 capi::convert(options));
  });
}
