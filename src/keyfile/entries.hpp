// Splitting a key file into the keys and certificates that it holds, of any algorithm.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "keyfile/der.hpp"
#include "keyfile/password.hpp"
#include "residua/batch.hpp"

namespace residua::keyfile {

struct Entry {
  enum class Kind : std::uint8_t { private_key, public_key, certificate };

  Kind kind;
  SecretBytes der;
  std::string pem_headers;  // name the cipher, if the PEM block itself is encrypted
  bool from_pkcs12 = false;
};

// In the file's order; never empty. Only PKCS#12 needs the password at this stage. Throws Error.
std::vector<Entry> split_entries(Bytes file_contents, Password& password);

// Whether a decryption gave a private key, and not the noise of a wrong password.
bool looks_decrypted(Bytes der);

// A private key's DER, decrypted if need be. Throws Error.
SecretBytes unlocked(const Entry& private_key, Password& password);

}  // namespace residua::keyfile
