// Secret random bytes, from OpenSSL's generator.
#pragma once

#include <cstddef>

namespace residua {

// Throws Error if the generator fails.
void secret_random(void* data, std::size_t bytes);

}  // namespace residua
