#include "support/random.hpp"

#include <openssl/rand.h>

#include "residua/error.hpp"
#include "support/secret.hpp"

namespace residua {

void secret_random(void* data, std::size_t bytes) {
  if (RAND_priv_bytes_ex(nullptr, static_cast<unsigned char*>(data), bytes, 0) != 1) {
    throw Error(ErrorCode::internal, "OpenSSL's random generator failed");
  }
  classify(data, bytes);
}

}  // namespace residua
