#include "keyfile/password.hpp"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <openssl/x509.h>

#include "keyfile/der.hpp"

namespace residua::keyfile {
namespace {

// A library context with the legacy provider, so that the application's own never gains weak
// ciphers. It lives as long as the process.
OSSL_LIB_CTX* private_context() {
  static OSSL_LIB_CTX* const context = [] {
    OSSL_LIB_CTX* made = OSSL_LIB_CTX_new();
    require_libcrypto(made != nullptr && OSSL_PROVIDER_load(made, "default") != nullptr,
                      "load its default provider");
    OSSL_PROVIDER_load(made, "legacy");  // If it is absent, only old ciphers fail.
    return made;
  }();
  return context;
}

bool run(const Password::Attempt& attempt, const char* password, std::size_t length) {
  // PEM's decryption takes no context, so this thread's default is swapped for the while.
  const Owned<OSSL_LIB_CTX, OSSL_LIB_CTX_set0_default> restore(
      OSSL_LIB_CTX_set0_default(private_context()));
  ERR_clear_error();
  return attempt(password, static_cast<int>(length));
}

// Whether the last attempt failed for want of an algorithm.
bool algorithm_was_missing() {
  while (const unsigned long error = ERR_get_error()) {
    const int reason = ERR_GET_REASON(error);
    if (reason == ERR_R_UNSUPPORTED || reason == ERR_R_FETCH_FAILED) return true;
    if (ERR_GET_LIB(error) == ERR_LIB_EVP &&
        (reason == EVP_R_UNKNOWN_PBE_ALGORITHM || reason == EVP_R_UNKNOWN_CIPHER ||
         reason == EVP_R_UNSUPPORTED_CIPHER || reason == EVP_R_UNSUPPORTED_PRF ||
         reason == EVP_R_UNSUPPORTED_KEY_DERIVATION_FUNCTION)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void Password::unlock(const Attempt& attempt) {
  if (text_.empty()) {
    if (!source_) {
      throw Error(ErrorCode::password_required, "the key is encrypted and needs a password");
    }
    std::string answer = source_();
    text_.assign(answer.c_str(), answer.c_str() + answer.size() + 1);
    wipe(answer.data(), answer.size());
  }
  if (run(attempt, text_.data(), text_.size() - 1)) return;
  if (algorithm_was_missing()) {
    throw Error(ErrorCode::unsupported_key,
                "the key is encrypted with an algorithm that this system's libcrypto lacks");
  }
  throw Error(ErrorCode::wrong_password, "wrong password");
}

// PKCS#12 derives different keys from no password and from an empty one, and both are in use.
void Password::unlock_perhaps_without(const Attempt& attempt) {
  if (!text_.empty() || !(run(attempt, "", 0) || run(attempt, nullptr, 0))) unlock(attempt);
}

void Password::charge(const ASN1_INTEGER* iterations) {
  std::int64_t count = 1;
  const bool readable = iterations == nullptr || ASN1_INTEGER_get_int64(&count, iterations) == 1;
  if (!readable || count < 0 || count > iterations_left_) {
    throw Error(ErrorCode::unsupported_key, "the file asks for more than " +
                                                std::to_string(kMaxIterations) +
                                                " iterations of password hashing");
  }
  iterations_left_ -= count;
}

void Password::charge(const X509_ALGOR& encryption) {
  if (const auto old_scheme = parameters_of<d2i_PBEPARAM, PBEPARAM_free>(encryption)) {
    charge(old_scheme->iter);
  } else if (const auto pbes2 = parameters_of<d2i_PBE2PARAM, PBE2PARAM_free>(encryption)) {
    // The other derivation is scrypt, whose memory libcrypto limits.
    if (const auto pbkdf2 = parameters_of<d2i_PBKDF2PARAM, PBKDF2PARAM_free>(*pbes2->keyfunc)) {
      charge(pbkdf2->iter);
    }
  }
}

}  // namespace residua::keyfile
