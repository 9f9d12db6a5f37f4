// Random keys, signatures and agreements against OpenSSL, on all cores. RESIDUA_CROSS_CHECKS sets
// the number of items in each test. Every item has a new key, which a failure prints.
#include <algorithm>
#include <cstdlib>
#include <functional>

#include "ec/fixture.hpp"
#include "support/thread_pool.hpp"

namespace residua::test {
namespace {

std::size_t item_count() {
  const char* chosen = std::getenv("RESIDUA_CROSS_CHECKS");
  return chosen != nullptr ? std::stoul(chosen) : 100;
}

std::string hex(Bytes bytes) {
  return from_bytes(joined({ByteString{1}, bytes})).get_str(16).substr(1);
}

class CrossCheck : public CurveTest {
 protected:
  // Each signature's verification also shows that its public key is OpenSSL's.
  void openssl_signs(Curve curve) {
    in_rounds(curve, [&] {
      const Batch messages = random.batch(keys_.size(), 80);
      Batch points(keys_.size());
      Batch signatures(keys_.size());
      on_all_cores([&](std::size_t i) {
        points[i] = copy_of(keys_[i].public_key().bytes());
        signatures[i] = openssl::sign(keys_[i], messages[i]);
      });
      const Statuses verdicts = verify(curve, points, messages, signatures);
      expect_each({messages, signatures},
                  [&](std::size_t i) { return verdicts.at(i) == Status::ok; });
      // Each signature again, for another message.
      Batch others = messages;
      for (ByteString& message : others) message.push_back(0);
      const Statuses refusals = verify(public_keys(keys_), others, signatures);
      expect_each({others, signatures},
                  [&](std::size_t i) { return refusals.at(i) == Status::bad_signature; });
    });
  }

  void openssl_verifies(Curve curve) {
    in_rounds(curve, [&] {
      const Batch messages = random.batch(keys_.size(), 80);
      Results signatures;
      ec::sign(engine(), keys_, messages, signatures);
      expect_each({messages, signatures}, [&](std::size_t i) {
        return openssl::verify(curve, keys_[i].public_key().bytes(), messages[i], signatures[i]);
      });
    });
  }

  void public_keys_agree(Curve curve) {
    in_rounds(curve, [&] {
      expect_each({}, [&](std::size_t i) {
        return openssl::public_key(curve, keys_[i].secret()) ==
               copy_of(keys_[i].public_key().bytes());
      });
    });
  }

  // OpenSSL plays one side of each exchange, and the back end plays both.
  void secrets_agree(Curve curve) {
    in_rounds(curve, [&] {
      const std::vector<ec::PrivateKey> others = ec::generate(engine(), curve, keys_.size());
      std::vector<Bytes> points;
      std::vector<Bytes> other_points;
      for (std::size_t i = 0; i < keys_.size(); ++i) {
        points.push_back(keys_[i].public_key().bytes());
        other_points.push_back(others[i].public_key().bytes());
      }
      Results ours;
      Results theirs;
      ec::derive(engine(), keys_, other_points, ours);
      ec::derive(engine(), others, points, theirs);
      expect_each({other_points, ours, theirs}, [&](std::size_t i) {
        const ByteString expected = openssl::derive(keys_[i], other_points[i]);
        return !expected.empty() && expected == copy_of(ours[i]) && expected == copy_of(theirs[i]);
      });
    });
  }

 private:
  // Rounds bound the memory.
  void in_rounds(Curve curve, const std::function<void()>& round) {
    constexpr std::size_t kRoundItems = 200'000;
    const std::size_t total = item_count();
    ASSERT_GT(total, 0U);
    for (std::size_t done = 0; done < total && !HasFailure(); done += kRoundItems) {
      const std::size_t count = std::min(kRoundItems, total - done);
      keys_ = ec::generate(engine(), curve, count);
      ASSERT_EQ(keys_.size(), count);
      round();
    }
  }

  void on_all_cores(const std::function<void(std::size_t)>& body) {
    pool_.for_each(keys_.size(), 32, [&](std::size_t first, std::size_t count) {
      for (std::size_t i = first; i < first + count; ++i) body(i);
    });
  }

  void expect_each(std::initializer_list<Items> evidence,
                   const std::function<bool(std::size_t)>& holds) {
    std::vector<char> held(keys_.size());
    on_all_cores([&](std::size_t i) { held[i] = static_cast<char>(holds(i)); });
    const auto first = static_cast<std::size_t>(std::ranges::find(held, 0) - held.begin());
    if (first == held.size()) return;
    std::string values = hex(keys_[first].secret());
    for (const Items& column : evidence) values += ", " + hex(column[first]);
    ADD_FAILURE() << std::ranges::count(held, 0) << " of " << held.size()
                  << " items disagree. The first is " << first << ", with key and values "
                  << values;
  }

  ThreadPool pool_{available_cores()};
  std::vector<ec::PrivateKey> keys_;
};

TEST_P(CrossCheck, OpensslSignsP256) { openssl_signs(Curve::p256); }
TEST_P(CrossCheck, OpensslSignsP384) { openssl_signs(Curve::p384); }
TEST_P(CrossCheck, OpensslSignsSecp256k1) { openssl_signs(Curve::secp256k1); }
TEST_P(CrossCheck, OpensslSignsSm2) { openssl_signs(Curve::sm2); }
TEST_P(CrossCheck, OpensslSignsEd25519) { openssl_signs(Curve::ed25519); }

TEST_P(CrossCheck, OpensslVerifiesP256) { openssl_verifies(Curve::p256); }
TEST_P(CrossCheck, OpensslVerifiesP384) { openssl_verifies(Curve::p384); }
TEST_P(CrossCheck, OpensslVerifiesSecp256k1) { openssl_verifies(Curve::secp256k1); }
TEST_P(CrossCheck, OpensslVerifiesSm2) { openssl_verifies(Curve::sm2); }
TEST_P(CrossCheck, OpensslVerifiesEd25519) { openssl_verifies(Curve::ed25519); }

TEST_P(CrossCheck, PublicKeysP256) { public_keys_agree(Curve::p256); }
TEST_P(CrossCheck, PublicKeysP384) { public_keys_agree(Curve::p384); }
TEST_P(CrossCheck, PublicKeysSecp256k1) { public_keys_agree(Curve::secp256k1); }
TEST_P(CrossCheck, PublicKeysSm2) { public_keys_agree(Curve::sm2); }
TEST_P(CrossCheck, PublicKeysEd25519) { public_keys_agree(Curve::ed25519); }
TEST_P(CrossCheck, PublicKeysX25519) { public_keys_agree(Curve::x25519); }
TEST_P(CrossCheck, PublicKeysX448) { public_keys_agree(Curve::x448); }

TEST_P(CrossCheck, SecretsP256) { secrets_agree(Curve::p256); }
TEST_P(CrossCheck, SecretsP384) { secrets_agree(Curve::p384); }
TEST_P(CrossCheck, SecretsSecp256k1) { secrets_agree(Curve::secp256k1); }
TEST_P(CrossCheck, SecretsX25519) { secrets_agree(Curve::x25519); }
TEST_P(CrossCheck, SecretsX448) { secrets_agree(Curve::x448); }

RESIDUA_ON_CURVE_BACKENDS(CrossCheck);

}  // namespace
}  // namespace residua::test
