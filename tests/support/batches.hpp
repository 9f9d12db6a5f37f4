// Making batches, and comparing what comes back.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "support/rsa_keys.hpp"

namespace residua::test {

using Batch = std::vector<ByteString>;
using Statuses = std::vector<Status>;

inline constexpr std::array kHashes{Hash::sha1,   Hash::sha224, Hash::sha256,
                                    Hash::sha384, Hash::sha512, Hash::sm3};

inline ByteString copy_of(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

inline mpz_class power(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  mpz_class result;
  mpz_powm(result.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return result;
}

// The same on every run.
class Random {
 public:
  std::size_t below(std::size_t bound) { return generator_() % bound; }

  ByteString bytes(std::size_t size) {
    ByteString result(size);
    for (std::uint8_t& byte : result) byte = static_cast<std::uint8_t>(generator_());
    return result;
  }

  // Of lengths up to `max_size`, the first being that long.
  Batch batch(std::size_t count, std::size_t max_size) {
    Batch result{bytes(max_size)};
    while (result.size() < count) result.push_back(bytes(below(max_size + 1)));
    return result;
  }

 private:
  std::mt19937_64 generator_{20'480'001};  // NOLINT(cert-msc*)
};

template <class Call>
testing::AssertionResult refused(Call call, ErrorCode code, std::string_view phrase) {
  try {
    call();
  } catch (const Error& error) {
    if (error.code() == code && std::string_view(error.what()).find(phrase) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << "refused with code " << static_cast<int>(error.code()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "accepted";
}

struct Outcome {
  explicit Outcome(const Results& results) {
    for (std::size_t i = 0; i < results.size(); ++i) {
      items.push_back(copy_of(results[i]));
      statuses.push_back(results.status(i));
    }
  }

  // For a batch in which no item may fail.
  [[nodiscard]] Batch all_ok() const {
    EXPECT_EQ(statuses, Statuses(items.size(), Status::ok));
    return items;
  }

  Batch items;
  Statuses statuses;
};

}  // namespace residua::test
