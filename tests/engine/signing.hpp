// Batches of raw private operations whose answers GMP checks.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "support/rsa_keys.hpp"

namespace residua::test {

// Item i is the number i + 2, with a key drawn from `keys`.
class RawBatch {
 public:
  RawBatch(const std::vector<const RsaKey*>& keys, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const RsaKey& key = *keys[(i * 2654435761U >> 7) % keys.size()];
      keys_.push_back(&key);
      private_keys_.push_back(key.private_key);
      blocks_.push_back(to_bytes(input(i), key.public_key.size()));
    }
  }

  static mpz_class input(std::size_t item) { return item + 2; }

  [[nodiscard]] Results sign(const Engine& engine) const {
    rsa::SignatureOptions options;
    options.padding = rsa::SignaturePadding::none;
    Results results;
    rsa::sign(engine, private_keys_, blocks_, results, options);
    return results;
  }

  // result^e - input, which is 0 modulo n for a right result.
  [[nodiscard]] mpz_class error(std::size_t item, const mpz_class& result) const {
    const RsaNumbers& key = keys_[item]->numbers;
    mpz_class power;
    mpz_powm(power.get_mpz_t(), result.get_mpz_t(), key.e.get_mpz_t(), key.n.get_mpz_t());
    return power - input(item);
  }

  void expect_right(const Results& results) const {
    ASSERT_EQ(results.size(), blocks_.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      ASSERT_EQ(results.status(i), Status::ok) << "item " << i;
      ASSERT_EQ(error(i, from_bytes(results[i])), 0) << "item " << i;
    }
  }

  void sign_and_check(const Engine& engine) const { expect_right(sign(engine)); }

 private:
  std::vector<const RsaKey*> keys_;
  std::vector<rsa::PrivateKey> private_keys_;
  std::vector<ByteString> blocks_;
};

// Keys of one shape.
inline std::vector<const RsaKey*> small_keys(unsigned count) {
  std::vector<const RsaKey*> keys;
  for (unsigned seed = 0; seed < count; ++seed) keys.push_back(&rsa_key(1024, seed));
  return keys;
}

inline EngineOptions on_device(const char* device) {
  EngineOptions options;
  options.device = device;
  return options;
}

}  // namespace residua::test
