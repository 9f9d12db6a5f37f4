#include "rsa/padding/random.hpp"

#include <openssl/rand.h>
#include <pthread.h>

#include <algorithm>
#include <cstddef>

#include "support/libcrypto.hpp"
#include "support/secret.hpp"

namespace residua::rsa {
namespace {

class Pool {
 public:
  static Pool& of_this_thread() {
    thread_local Pool pool;
    return pool;
  }

  void draw(std::span<std::uint8_t> bytes) {
    while (!bytes.empty()) {
      if (unused_.empty()) refill();
      const auto taken = unused_.first(std::min(bytes.size(), unused_.size()));
      std::ranges::copy(taken, bytes.begin());
      wipe(taken.data(), taken.size());
      bytes = bytes.subspan(taken.size());
      unused_ = unused_.subspan(taken.size());
    }
  }

 private:
  static constexpr int kSize = 8192;

  void refill() {
    // Only the thread that forks lives on in the child, so only its pool needs emptying.
    static const int registration =
        pthread_atfork(nullptr, nullptr, [] { of_this_thread().unused_ = {}; });
    if (registration != 0) throw Error(ErrorCode::internal, "could not register a fork handler");
    storage_.resize(kSize);
    require_libcrypto(RAND_bytes(storage_.data(), kSize) == 1, "generate random bytes");
    unused_ = storage_;
  }

  SecretVector<std::uint8_t> storage_;
  std::span<std::uint8_t> unused_;
};

}  // namespace

void draw_random(std::span<std::uint8_t> bytes) { Pool::of_this_thread().draw(bytes); }

void draw_nonzero_random(std::span<std::uint8_t> bytes) {
  draw_random(bytes);
  // The branch shows only which draws were thrown away, and nothing of those that are kept.
  for (std::uint8_t& byte : bytes) {
    while (byte == 0) draw_random({&byte, 1});
  }
}

}  // namespace residua::rsa
