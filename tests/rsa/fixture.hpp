// What the RSA tests share.
#pragma once

#include <cstddef>
#include <optional>

#include "residua/rsa.hpp"
#include "support/backends.hpp"
#include "support/batches.hpp"

namespace residua::test {

// Options that name one field; GCC warns about partial initialisers.
inline rsa::SignatureOptions signing(rsa::SignaturePadding padding, std::optional<Hash> hash = {}) {
  rsa::SignatureOptions options;
  options.padding = padding;
  options.hash = hash;
  return options;
}

inline rsa::EncryptionOptions encrypting(rsa::EncryptionPadding padding, Hash hash = Hash::sha256) {
  rsa::EncryptionOptions options;
  options.padding = padding;
  options.hash = hash;
  return options;
}

// The four operations on the back end under test, with results that are easy to compare.
class RsaTest : public BackendTest {
 protected:
  Outcome sign(Keys<rsa::PrivateKey> keys, const Batch& messages,
               const rsa::SignatureOptions& options = {}) {
    rsa::sign(engine(), keys, messages, results_, options);
    return Outcome(results_);
  }
  Statuses verify(Keys<rsa::PublicKey> keys, const Batch& messages, const Batch& signatures,
                  const rsa::SignatureOptions& options = {}) {
    rsa::verify(engine(), keys, messages, signatures, verdicts_, options);
    return verdicts_;
  }
  Outcome encrypt(Keys<rsa::PublicKey> keys, const Batch& messages,
                  const rsa::EncryptionOptions& options = {}) {
    rsa::encrypt(engine(), keys, messages, results_, options);
    return Outcome(results_);
  }
  Outcome decrypt(Keys<rsa::PrivateKey> keys, const Batch& ciphertexts,
                  const rsa::EncryptionOptions& options = {}) {
    rsa::decrypt(engine(), keys, ciphertexts, results_, options);
    return Outcome(results_);
  }

  static std::size_t batch_size(std::size_t usual) { return GetParam().slow ? 2 : usual; }
  static Statuses all(const Batch& batch, Status status) { return Statuses(batch.size(), status); }

  Random random;

 private:
  // Reused from call to call, as callers do.
  Results results_;
  Statuses verdicts_;
};

#define RESIDUA_ON_EVERY_BACKEND(Fixture) \
  INSTANTIATE_TEST_SUITE_P(Backends, Fixture, testing::ValuesIn(all_backends()), backend_name)

}  // namespace residua::test
