// The password of one key file, and the setting in which libcrypto uses it.
#pragma once

#include <openssl/asn1.h>

#include <cstdint>
#include <functional>
#include <string>

#include "support/secret.hpp"

namespace residua::keyfile {

// For all the key derivations in one file. Real files ask for under two million.
inline constexpr std::int64_t kMaxIterations = 20'000'000;

class Password {
 public:
  // Returns whether the password, which can be null, decrypted what it was meant to.
  using Attempt = std::function<bool(const char* password, int length)>;

  explicit Password(const std::function<std::string()>& source) : source_(source) {}

  // Runs `attempt` with the password, which is asked for once. Old ciphers such as RC2 and DES are
  // available to it. Throws Error if there is no password or the attempt fails.
  void unlock(const Attempt& attempt);
  // The same, but until a password has been asked for, tries first without one.
  void unlock_perhaps_without(const Attempt& attempt);

  // Count a derivation against kMaxIterations before it runs, and throw Error past that.
  void charge(const ASN1_INTEGER* iterations);
  void charge(const X509_ALGOR& encryption);

 private:
  const std::function<std::string()>& source_;
  SecretVector<char> text_;  // ends in a NUL; empty until asked for
  std::int64_t iterations_left_ = kMaxIterations;
};

}  // namespace residua::keyfile
