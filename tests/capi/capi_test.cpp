#include <gtest/gtest.h>

#include <array>
#include <memory>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "residua/keys.hpp"
#include "residua/residua.h"

namespace {

using Words = std::vector<std::uint32_t>;
using Strings = std::vector<std::string>;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Calls `make` with the address for a handle.
template <class T, class Make>
Owned<T> own(void (*release)(T*), Make make) {
  T* handle = nullptr;
  EXPECT_EQ(make(&handle), RESIDUA_OK) << residua_last_error();
  return {handle, release};
}

void expect_failure(residua_status status, residua_status expected, const std::string& message) {
  EXPECT_EQ(status, expected);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, message, residua_last_error());
}

// A word for each item.
struct Column {
  Column(std::initializer_list<std::uint32_t> values) : words(values) {}
  operator const residua_integers*() const { return &view; }  // NOLINT(google-explicit-constructor)

  Words words;
  residua_integers view{.count = words.size(), .words = words.data(), .width = 1};
};

struct Batch {
  explicit Batch(Strings items) : strings(std::move(items)) {
    for (const std::string& text : strings) list.push_back({text.data(), text.size()});
    view = {.count = list.size(), .list = list.data()};
  }
  operator const residua_items*() const { return &view; }  // NOLINT(google-explicit-constructor)

  Strings strings;
  std::vector<residua_bytes> list;
  residua_items view{};
};

class CApi : public testing::Test {
 protected:
  [[nodiscard]] Words low_words() const {
    Words words;
    for (std::size_t i = 0; i < residua_numbers_count(numbers); ++i) {
      residua_integer value;
      residua_numbers_get(numbers, &value, i);
      words.push_back(value.words[0]);
    }
    return words;
  }

  [[nodiscard]] Strings strings() const {
    Strings all;
    for (std::size_t i = 0; i < residua_results_count(results); ++i) {
      residua_bytes value;
      residua_results_get(results, &value, i);
      all.emplace_back(static_cast<const char*>(value.data), value.length);
    }
    return all;
  }

  static Owned<residua_modulus> modulus(std::uint32_t word) {
    const residua_integer value{&word, 1, false};
    return own(residua_modulus_free, [&](auto made) { return residua_modulus_new(made, &value); });
  }

  [[nodiscard]] Owned<residua_key> generate() const {
    return own(residua_key_free,
               [&](auto made) { return residua_rsa_generate(engine, made, 1, nullptr); });
  }

  [[nodiscard]] Owned<residua_key> generate(const char* curve) const {
    return own(residua_key_free,
               [&](auto made) { return residua_ec_generate(engine, made, 1, curve); });
  }

  Owned<residua_engine> engine_ =
      own(residua_engine_free, [](auto made) { return residua_engine_new(made, nullptr); });
  Owned<residua_numbers> numbers_ = own(residua_numbers_free, residua_numbers_new);
  Owned<residua_results> results_ = own(residua_results_free, residua_results_new);
  const residua_engine* engine = engine_.get();
  residua_numbers* numbers = numbers_.get();
  residua_results* results = results_.get();
};

TEST_F(CApi, ComputesEachOperation) {
  const Column a{7, 100, 0};
  const Column b{5, 3, 9};
  const Column n{101};
  ASSERT_EQ(residua_mod_add(engine, numbers, a, b, n, nullptr), RESIDUA_OK);
  EXPECT_EQ(low_words(), (Words{12, 2, 9}));
  ASSERT_EQ(residua_mod_sub(engine, numbers, a, b, n, nullptr), RESIDUA_OK);
  EXPECT_EQ(low_words(), (Words{2, 97, 92}));
  ASSERT_EQ(residua_mod_mul(engine, numbers, a, b, Column{6, 7, 8}, nullptr), RESIDUA_OK);
  EXPECT_EQ(low_words(), (Words{5, 6, 0}));
  ASSERT_EQ(residua_mod_pow(engine, numbers, a, b, n, nullptr), RESIDUA_OK);
  EXPECT_EQ(low_words(), (Words{41, 100, 0}));
  ASSERT_EQ(residua_mod_inv(engine, numbers, b, n, nullptr), RESIDUA_OK);
  EXPECT_EQ(low_words(), (Words{81, 34, 45}));
  ASSERT_EQ(residua_mod_product(engine, numbers, b, modulus(101).get(), nullptr), RESIDUA_OK);
  EXPECT_EQ(low_words(), Words{34});

  ASSERT_EQ(residua_mod_random(engine, numbers, 200, Column{2}, nullptr), RESIDUA_OK);
  const Words bits = low_words();
  EXPECT_EQ(std::set(bits.begin(), bits.end()), (std::set{0U, 1U}));
}

TEST_F(CApi, TakesListsAndPreparedModuli) {
  const Words words{1, 1};
  const std::array<residua_integer, 3> list{
      {{words.data(), 2, false}, {words.data(), 1, true}, {}}};
  const residua_integers values{.count = 3, .list = list.data()};
  const auto prepared = modulus(1000);
  const residua_integers moduli{.modulus = prepared.get()};
  ASSERT_EQ(residua_mod_mul(engine, numbers, &values, Column{2}, &moduli, nullptr), RESIDUA_OK);
  EXPECT_EQ(low_words(), (Words{594, 998, 0}));
}

TEST_F(CApi, ReportsFailedItems) {
  expect_failure(residua_mod_inv(engine, numbers, Column{3, 2, 3}, Column{10, 10, 0}, nullptr),
                 RESIDUA_ITEMS_FAILED, "item 1: the value has no inverse");
  EXPECT_EQ(low_words(), (Words{7, 0, 0}));
  residua_integer value;
  EXPECT_EQ(residua_numbers_get(numbers, &value, 0), RESIDUA_OK);
  EXPECT_EQ(residua_numbers_get(numbers, &value, 1), RESIDUA_NO_INVERSE);
  expect_failure(residua_numbers_get(numbers, &value, 2), RESIDUA_BAD_MODULUS, "modulus");
  expect_failure(residua_numbers_get(numbers, &value, 3), RESIDUA_INVALID_ARGUMENT, "no item 3");
}

TEST_F(CApi, RefusesBadArgumentsAndLeavesNoOldResults) {
  const Column one{1};
  const auto expect_refused = [&](const residua_integers* a, const std::string& message) {
    expect_failure(residua_mod_add(engine, numbers, a, Column{1, 2}, one, nullptr),
                   RESIDUA_INVALID_ARGUMENT, message);
    EXPECT_EQ(residua_numbers_count(numbers), 0);
  };
  ASSERT_EQ(residua_mod_add(engine, numbers, one, one, one, nullptr), RESIDUA_OK);
  residua_integer result;
  residua_numbers_get(numbers, &result, 0);
  const residua_integers in_output{.count = 1, .list = &result};
  expect_refused(&in_output, "results");
  const residua_integers both{.count = 1, .words = one.words.data(), .width = 1, .list = &result};
  expect_refused(&both, "only one of");
  const residua_integers no_words{.count = 2, .width = 1};
  expect_refused(&no_words, "null pointer");
  expect_refused(nullptr, "null pointer for the first operands");
  expect_refused(Column{1, 2, 3}, "3");
  expect_failure(residua_mod_add(nullptr, numbers, one, one, one, nullptr),
                 RESIDUA_INVALID_ARGUMENT, "engine");
}

TEST_F(CApi, TakesOptionsOfOtherVersions) {
  struct {
    residua_engine_options known{.size = sizeof(residua_engine_options) + 8, .device = "tpu"};
    std::uint64_t newer = 1;
  } options;
  residua_engine* made = nullptr;
  const auto make = [&] { return residua_engine_new(&made, &options.known); };
  expect_failure(make(), RESIDUA_INVALID_ARGUMENT, "a field that version");
  options.newer = 0;
  expect_failure(make(), RESIDUA_INVALID_ARGUMENT, "unknown device");
  options.known.size = 0;
  expect_failure(make(), RESIDUA_INVALID_ARGUMENT, "sizeof");
  EXPECT_EQ(made, nullptr);
  options.known.size = offsetof(residua_engine_options, device);
  EXPECT_EQ(make(), RESIDUA_OK);
  residua_engine_free(made);

  options.known = {.size = sizeof options.known, .device = "gpu:999"};
  expect_failure(make(), RESIDUA_NO_DEVICE, "gpu:999");
}

TEST_F(CApi, KeepsAMessageForEachThread) {
  residua_stop_request(nullptr);
  std::thread([] { EXPECT_STREQ(residua_last_error(), ""); }).join();
  EXPECT_STREQ(residua_last_error(), "a null pointer for the stop");
}

TEST_F(CApi, StopsOnRequest) {
  const auto stop = own(residua_stop_free, residua_stop_new);
  ASSERT_EQ(residua_stop_request(stop.get()), RESIDUA_OK);
  const residua_generate_options options{.size = sizeof options, .stop = stop.get()};
  residua_key* key = nullptr;
  EXPECT_EQ(residua_rsa_generate(engine, &key, 1, &options), RESIDUA_STOPPED);

  const Words words(64 * 1000, ~0U);
  const residua_integers many{.count = 1000, .words = words.data(), .width = 64};
  const residua_mod_options stopped{.size = sizeof stopped, .stop = stop.get()};
  EXPECT_EQ(residua_mod_pow(engine, numbers, &many, &many, &many, &stopped), RESIDUA_STOPPED);
}

TEST_F(CApi, TestsPrimes) {
  using Verdicts = std::array<residua_primality, 3>;
  Verdicts verdicts{};
  ASSERT_EQ(residua_is_prime(engine, verdicts.data(), Column{1, 65537, 561}, nullptr), RESIDUA_OK);
  EXPECT_EQ(verdicts, (Verdicts{RESIDUA_NEITHER, RESIDUA_PRIME, RESIDUA_COMPOSITE}));

  const Words words(513, 1);
  const residua_integers huge{.count = 1, .words = words.data(), .width = words.size()};
  expect_failure(residua_is_prime(engine, verdicts.data(), &huge, nullptr), RESIDUA_ITEMS_FAILED,
                 "16384");
  EXPECT_EQ(verdicts[0], RESIDUA_UNTESTED);
}

TEST_F(CApi, ChainsResidues) {
  const auto make = [](auto function, auto... inputs) {
    return own(residua_residues_free, [&](auto made) { return function(made, inputs...); });
  };
  const auto x = own(residua_residues_free, [&](auto made) {
    return residua_residues_new(engine, made, Column{2, 3, 104}, modulus(101).get());
  });
  const auto square = make(residua_residues_mul, x.get(), x.get());
  const auto cube = make(residua_residues_pow, x.get(), Column{3}, nullptr);
  const auto sum = make(residua_residues_add, square.get(), cube.get());
  const auto difference = make(residua_residues_sub, sum.get(), x.get());
  EXPECT_EQ(residua_residues_count(difference.get()), 3);
  ASSERT_EQ(residua_residues_read(difference.get(), numbers), RESIDUA_OK);
  EXPECT_EQ(low_words(), (Words{10, 33, 33}));

  const auto inverse = make(residua_residues_inv, make(residua_residues_product, x.get()).get());
  ASSERT_EQ(residua_residues_read(inverse.get(), numbers), RESIDUA_OK);
  EXPECT_EQ(low_words(), Words{73});

  std::size_t gpus = 0;
  ASSERT_EQ(residua_engine_gpus(engine, &gpus), RESIDUA_OK);
  residua_device_array array;
  ASSERT_EQ(residua_residues_to_device(square.get(), &array),
            gpus != 0 ? RESIDUA_OK : RESIDUA_NO_DEVICE);
  if (gpus == 0) return;
  const auto back = own(residua_residues_free, [&](auto made) {
    return residua_residues_from_device(engine, made, &array, modulus(5).get());
  });
  ASSERT_EQ(residua_residues_read(back.get(), numbers), RESIDUA_OK);
  EXPECT_EQ(low_words(), (Words{4, 4, 4}));
}

TEST_F(CApi, SignsAsTheCppApiDoes) {
  const auto first = generate();
  const auto second = generate();
  const std::array keys{first.get(), second.get()};
  EXPECT_EQ(residua_key_bits(keys[0]), 2048);
  std::vector<residua::rsa::PrivateKey> same_keys;
  for (const residua_key* key : keys) {
    ASSERT_EQ(residua_key_private_pem(key, results), RESIDUA_OK);
    same_keys.push_back(residua::rsa::PrivateKey::parse(residua::as_bytes(strings()[0])));
  }

  const Batch messages({"first", ""});
  const std::size_t no_salt = 0;
  const residua_signature_options options{sizeof options, "pss", "sha384", "sha1", false, &no_salt};
  ASSERT_EQ(residua_rsa_sign(engine, results, keys.data(), 2, messages, &options), RESIDUA_OK);
  const Batch signatures(strings());
  residua::Results expected;
  residua::rsa::sign(
      residua::Engine(), same_keys, messages.strings, expected,
      {residua::rsa::SignaturePadding::pss, residua::Hash::sha384, residua::Hash::sha1, 0});
  for (const std::size_t i : {0, 1}) {
    EXPECT_EQ(signatures.strings[i], std::string(expected[i].begin(), expected[i].end()));
  }

  EXPECT_EQ(residua_rsa_verify(engine, nullptr, keys.data(), 2, messages, signatures, &options),
            RESIDUA_OK);
  std::array<residua_status, 2> verdicts{};
  expect_failure(
      residua_rsa_verify(engine, verdicts.data(), keys.data(), 1, messages, signatures, &options),
      RESIDUA_ITEMS_FAILED, "item 1");
  EXPECT_EQ(verdicts[0], RESIDUA_OK);
  EXPECT_NE(verdicts[1], RESIDUA_OK);
  expect_failure(residua_rsa_verify(engine, nullptr, keys.data(), 1, Batch({}), Batch({}), nullptr),
                 RESIDUA_INVALID_ARGUMENT, "nothing to verify");
  const residua_signature_options md5{.size = sizeof md5, .hash = "md5"};
  expect_failure(residua_rsa_sign(engine, results, keys.data(), 1, messages, &md5),
                 RESIDUA_INVALID_ARGUMENT, "unknown hash \"md5\"");
}

TEST_F(CApi, EncryptsWithAPublicKey) {
  const auto key = generate();
  ASSERT_EQ(residua_key_public_pem(key.get(), results), RESIDUA_OK);
  const std::string pem = strings()[0];
  residua_key* refused = nullptr;
  EXPECT_EQ(residua_key_parse(&refused, pem.data(), pem.size(), nullptr),
            RESIDUA_PRIVATE_KEY_REQUIRED);
  expect_failure(residua_key_load(&refused, "absent.pem", nullptr), RESIDUA_IO_ERROR, "absent.pem");
  const residua_key_options public_only{.size = sizeof public_only, .public_only = true};
  const auto half = own(residua_key_free, [&](auto made) {
    return residua_key_parse(made, pem.data(), pem.size(), &public_only);
  });
  residua_key* const public_key = half.get();
  residua_key* const private_key = key.get();

  const residua_items messages{.count = 2, .data = "onetwo", .length = 3};
  const residua_encryption_options options{.size = sizeof options, .label = "x", .label_length = 1};
  ASSERT_EQ(residua_rsa_encrypt(engine, results, &public_key, 1, &messages, &options), RESIDUA_OK);
  const Batch ciphertexts(strings());
  residua_bytes first;
  residua_results_get(results, &first, 0);
  const residua_items in_output{.count = 1, .list = &first};
  expect_failure(residua_rsa_decrypt(engine, results, &private_key, 1, &in_output, &options),
                 RESIDUA_INVALID_ARGUMENT, "lies in the output");

  ASSERT_EQ(residua_rsa_decrypt(engine, results, &private_key, 1, ciphertexts, &options),
            RESIDUA_OK);
  EXPECT_EQ(strings(), (Strings{"one", "two"}));
  EXPECT_EQ(residua_rsa_decrypt(engine, results, &private_key, 1, ciphertexts, nullptr),
            RESIDUA_ITEMS_FAILED);
  EXPECT_EQ(residua_results_get(results, &first, 0), RESIDUA_DECRYPTION_FAILED);
  EXPECT_EQ(residua_rsa_decrypt(engine, results, &public_key, 1, ciphertexts, &options),
            RESIDUA_PRIVATE_KEY_REQUIRED);
}

TEST_F(CApi, MovesKeysOfEachCurveThroughBytesAndFiles) {
  std::string abilities;
  for (std::size_t i = 0; const char* curve = residua_curve_name(i); ++i) {
    abilities += curve + std::string(residua_curve_can_sign(curve) ? " signs" : "") +
                 (residua_curve_can_derive(curve) ? " derives," : ",");
    const auto made = generate(curve);
    residua_key* const key = made.get();
    ASSERT_EQ(residua_ec_private_bytes(results, &key, 1), RESIDUA_OK);
    const std::string secret = strings()[0];
    EXPECT_EQ(secret.size(), residua_curve_size(curve));
    ASSERT_EQ(residua_ec_public_bytes(results, &key, 1, true), RESIDUA_OK);
    const std::string point = strings()[0];
    EXPECT_EQ(point.size(), secret.size() + (i < 4 ? 1 : 0));
    ASSERT_EQ(residua_key_private_pem(key, results), RESIDUA_OK);
    const std::string pem = strings()[0];

    const std::array copies{
        own(residua_key_free,
            [&](auto copy) {
              return residua_ec_public_key(copy, curve, point.data(), point.size());
            }),
        own(residua_key_free,
            [&](auto copy) {
              return residua_ec_private_key(copy, curve, secret.data(), secret.size());
            }),
        own(residua_key_free,
            [&](auto copy) { return residua_key_parse(copy, pem.data(), pem.size(), nullptr); })};
    for (const auto& copy : copies) {
      EXPECT_STREQ(residua_key_algorithm(copy.get()), curve);
      EXPECT_EQ(residua_key_bits(copy.get()), 8 * secret.size());
      EXPECT_EQ(residua_key_is_private(copy.get()), copy != copies[0]);
      ASSERT_EQ(residua_key_public_pem(copy.get(), results), RESIDUA_OK);
      EXPECT_EQ(strings()[0], residua::ec::PublicKey::parse(residua::as_bytes(pem)).pem());
    }
  }
  EXPECT_EQ(abilities,
            "p256 signs derives,p384 signs derives,secp256k1 signs derives,sm2 signs,ed25519 signs,"
            "x25519 derives,x448 derives,");
  EXPECT_EQ(residua_curve_size("p521"), 0);
  EXPECT_FALSE(residua_curve_can_sign(nullptr));
}

TEST_F(CApi, SignsOnCurvesAsTheCppApiDoes) {
  namespace ec = residua::ec;
  const std::array made{generate("sm2"), generate("sm2")};
  const std::array keys{made[0].get(), made[1].get()};
  ASSERT_EQ(residua_ec_private_bytes(results, keys.data(), 2), RESIDUA_OK);
  std::vector<ec::PrivateKey> same_keys;
  for (const std::string& secret : strings()) {
    same_keys.push_back(ec::PrivateKey::from_bytes(ec::Curve::sm2, residua::as_bytes(secret)));
  }

  const Batch messages({"first", ""});
  const residua_bytes identity{"alice", 5};
  const residua_ec_signature_options options{sizeof options, "sm3", "raw", false, true, &identity};
  const ec::SignatureOptions same_options{{}, false, true, ec::SignatureFormat::raw, "alice"};
  ASSERT_EQ(residua_ec_sign(engine, results, keys.data(), 2, messages, &options), RESIDUA_OK);
  const Batch signatures(strings());
  residua::Results expected;
  ec::sign(residua::Engine(), same_keys, messages.strings, expected, same_options);
  for (const std::size_t i : {0, 1}) {
    EXPECT_EQ(signatures.strings[i], std::string(expected[i].begin(), expected[i].end()));
  }
  std::array<std::uint8_t, 32> digest{};
  ASSERT_EQ(residua_ec_sm2_identity_hash(keys[0], digest.data(), &options), RESIDUA_OK);
  EXPECT_EQ(digest, ec::sm2_identity_hash(same_keys[0].public_key(), same_options));
  const char* hash = nullptr;
  ASSERT_EQ(residua_ec_signature_hash(&hash, "P-384", nullptr), RESIDUA_OK);
  EXPECT_STREQ(hash, "sha384");

  using Verdicts = std::array<residua_status, 2>;
  Verdicts verdicts{};
  const auto verify = [&](std::size_t key_count, const residua_ec_signature_options* chosen) {
    return residua_ec_verify(engine, verdicts.data(), keys.data(), key_count, messages, signatures,
                             chosen);
  };
  EXPECT_EQ(verify(2, &options), RESIDUA_OK);
  EXPECT_EQ(verify(0, &options), RESIDUA_INVALID_ARGUMENT);
  EXPECT_EQ(verdicts, (Verdicts{RESIDUA_BAD_SIGNATURE, RESIDUA_BAD_SIGNATURE}));
  expect_failure(verify(1, &options), RESIDUA_ITEMS_FAILED, "item 1");
  EXPECT_EQ(verdicts, (Verdicts{RESIDUA_OK, RESIDUA_BAD_SIGNATURE}));
  EXPECT_EQ(verify(2, nullptr), RESIDUA_ITEMS_FAILED);
  EXPECT_EQ(verdicts[0], RESIDUA_MALFORMED_SIGNATURE);

  ASSERT_EQ(residua_ec_public_bytes(results, keys.data(), 2, false), RESIDUA_OK);
  std::string joined = strings()[0] + strings()[1];
  joined[1] ^= 1;
  const residua_items points{.count = 2, .data = joined.data(), .length = 65};
  EXPECT_EQ(residua_ec_verify_points(engine, verdicts.data(), "sm2", &points, messages, signatures,
                                     &options),
            RESIDUA_ITEMS_FAILED);
  EXPECT_EQ(verdicts, (Verdicts{RESIDUA_BAD_POINT, RESIDUA_OK}));
}

TEST_F(CApi, TakesKeysOnSeveralCurves) {
  const std::array made{generate("p384"), generate("ed25519")};
  std::array keys{made[0].get(), made[1].get()};
  const Batch messages({"first", "second"});
  ASSERT_EQ(residua_ec_sign(engine, results, keys.data(), 2, messages, nullptr), RESIDUA_OK);
  const Batch signatures(strings());
  const auto verify = [&] {
    return residua_ec_verify(engine, nullptr, keys.data(), 2, messages, signatures, nullptr);
  };
  EXPECT_EQ(verify(), RESIDUA_OK);
  keys[1] = nullptr;
  expect_failure(verify(), RESIDUA_INVALID_ARGUMENT, "null pointer for a key");
}

TEST_F(CApi, Derives) {
  const std::array made{generate("x25519"), generate("x25519")};
  const std::array keys{made[0].get(), made[1].get()};
  ASSERT_EQ(residua_ec_public_bytes(results, keys.data(), 2, false), RESIDUA_OK);
  const Strings points = strings();
  ASSERT_EQ(residua_ec_derive(engine, results, keys.data(), 2, Batch({points[1], points[0]})),
            RESIDUA_OK);
  const std::string secret = strings()[0];
  EXPECT_EQ(secret.size(), 32);
  EXPECT_EQ(strings()[1], secret);

  const Batch peers({std::string(32, '\0'), points[1]});
  EXPECT_EQ(residua_ec_derive(engine, results, keys.data(), 1, peers), RESIDUA_ITEMS_FAILED);
  EXPECT_EQ(strings(), (Strings{"", secret}));
  residua_bytes first;
  EXPECT_EQ(residua_results_get(results, &first, 0), RESIDUA_SMALL_ORDER);
}

TEST_F(CApi, RefusesKeysOfTheOtherFamily) {
  const std::array made{generate(), generate("p256")};
  residua_key* const rsa = made[0].get();
  residua_key* key = made[1].get();
  EXPECT_STREQ(residua_key_algorithm(rsa), "rsa");
  const Batch messages({""});
  expect_failure(residua_rsa_sign(engine, results, &key, 1, messages, nullptr),
                 RESIDUA_INVALID_ARGUMENT, "needs an RSA key, but got one on p256");
  expect_failure(residua_ec_sign(engine, results, &rsa, 1, messages, nullptr),
                 RESIDUA_INVALID_ARGUMENT, "but got an RSA key");
  expect_failure(residua_ec_generate(engine, &key, 1, "p521"), RESIDUA_INVALID_ARGUMENT,
                 "unknown curve \"p521\"");
  EXPECT_EQ(key, nullptr);
  expect_failure(residua_ec_public_key(&key, nullptr, "", 0), RESIDUA_INVALID_ARGUMENT,
                 "null pointer for the curve");
}

TEST_F(CApi, Factors) {
  const auto factors = own(residua_factors_free, residua_factors_new);
  const std::array texts{"360", "2^", "3*(2^521-1)*(2^607-1)"};
  const residua_factor_options options{.size = sizeof options, .digits = 10};
  expect_failure(residua_factor(engine, factors.get(), texts.data(), texts.size(), &options),
                 RESIDUA_ITEMS_FAILED, "item 1");

  const residua_divisor* divisors = nullptr;
  std::size_t count = 0;
  ASSERT_EQ(residua_factors_get(factors.get(), &divisors, &count, 0), RESIDUA_OK);
  ASSERT_EQ(count, 3);
  EXPECT_STREQ(divisors[1].value, "3");
  EXPECT_EQ(divisors[1].multiplicity, 2);
  EXPECT_EQ(residua_factors_get(factors.get(), &divisors, &count, 1), RESIDUA_BAD_NUMBER);
  ASSERT_EQ(residua_factors_get(factors.get(), &divisors, &count, 2), RESIDUA_DEPTH_REACHED);
  ASSERT_EQ(count, 2);
  EXPECT_TRUE(divisors[0].is_prime);
  EXPECT_FALSE(divisors[1].is_prime);
}

TEST(SharedLibrary, WritesResultsIntoTheCallersMemory) {
  namespace ec = residua::ec;
  const residua::Engine engine;
  const ec::PrivateKey key = ec::generate(engine, ec::Curve::ed25519, 1)[0];
  const Strings messages{"first", "second"};
  std::array<std::uint8_t, 128> memory{};
  {
    residua::Results signatures;
    ec::sign(engine, key, messages, signatures);
    signatures.write_to(memory);
    EXPECT_EQ(signatures.size(), 0);
    EXPECT_THROW(ec::sign(engine, key, Strings(3), signatures), residua::Error);
    ec::sign(engine, key, messages, signatures);
  }
  std::vector<residua::Status> verdicts;
  ec::verify(engine, key.public_key(), messages, {memory.data(), 2, 64}, verdicts);
  EXPECT_EQ(verdicts, std::vector(2, residua::Status::ok));
}

TEST(SharedLibrary, ThrowsErrorsThatCallersCatch) {
  EXPECT_THROW(residua::Engine({.device = "tpu"}), residua::Error);
}

}  // namespace
