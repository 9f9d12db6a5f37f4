#include "bench/ec_workloads.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "bench/signature_workloads.hpp"
#include "engine/runtime.hpp"

namespace residua::cli {
namespace {

// Each is a twelfth of a second's work for a large GPU.
constexpr std::size_t kMaxSignatures = std::size_t{1} << 23;
constexpr std::size_t kMaxKeys = std::size_t{1} << 21;

ec::PrivateKey new_key(const Engine& engine, ec::Curve curve) {
  return ec::generate(engine, curve, 1)[0];
}

// A distinct key for each item. Making keys costs as much as using them, so they are kept, and each
// batch starts at another one.
class Crowd {
 public:
  Crowd(const Engine& engine, ec::Curve curve)
      : engine_(engine),
        curve_(curve),
        points_(std::make_unique_for_overwrite<std::uint8_t[]>((kMaxKeys + kStarts) *
                                                               ec::kMaxPublicKeyBytes)) {}

  void draw(std::size_t count) {
    count_ = count;
    start_ = (start_ + 1) % kStarts;
    if (keys_.size() < count + kStarts) add_keys(count + kStarts - keys_.size());
  }

  [[nodiscard]] std::span<const ec::PrivateKey> keys() const {
    return std::span(keys_).subspan(start_, count_);
  }
  [[nodiscard]] Items points() const {
    return {&points_[start_ * point_size_], count_, point_size_};
  }

 private:
  static constexpr std::size_t kStarts = 64;
  static constexpr std::size_t kKeysInPiece = 4096;

  void add_keys(std::size_t count) {
    std::vector<ec::PrivateKey> fresh = ec::generate(engine_, curve_, count);
    point_size_ = fresh[0].public_key().bytes().size();
    std::uint8_t* points = &points_[keys_.size() * point_size_];
    engine_.runtime().pool().for_each(count, kKeysInPiece, [&](std::size_t first, std::size_t n) {
      for (std::size_t i = first; i < first + n; ++i) {
        std::memcpy(points + i * point_size_, fresh[i].public_key().bytes().data(), point_size_);
      }
    });
    keys_.insert(keys_.end(), std::move_iterator(fresh.begin()), std::move_iterator(fresh.end()));
  }

  const Engine& engine_;
  ec::Curve curve_;
  std::vector<ec::PrivateKey> keys_;
  std::unique_ptr<std::uint8_t[]> points_;  // only the part in use is ever touched
  std::size_t point_size_ = 0;
  std::size_t start_ = 0;
  std::size_t count_ = 0;
};

class OneSigner final : public Signers {
 public:
  OneSigner(const Engine& engine, ec::Curve curve)
      : engine_(engine), key_(new_key(engine, curve)), theirs_(openssl_key(key_)) {}

  [[nodiscard]] std::size_t max_batch() const override { return kMaxSignatures; }
  void draw(std::size_t /*count*/) override {}
  void sign(Items messages, Results& signatures) const override {
    ec::sign(engine_, key_, messages, signatures);
  }
  void verify(Items messages, Items signatures, std::vector<Status>& verdicts) const override {
    ec::verify(engine_, key_.public_key(), messages, signatures, verdicts);
  }
  [[nodiscard]] OpenSslKey judge(std::size_t /*item*/) const override { return theirs_; }
  [[nodiscard]] OpenSslKey peer_key() const override { return theirs_; }

 private:
  const Engine& engine_;
  ec::PrivateKey key_;
  OpenSslKey theirs_;
};

class ManySigners final : public Signers {
 public:
  ManySigners(const Engine& engine, ec::Curve curve)
      : engine_(engine), curve_(curve), crowd_(engine, curve) {}

  [[nodiscard]] std::size_t max_batch() const override { return kMaxKeys; }
  void draw(std::size_t count) override { crowd_.draw(count); }
  void sign(Items messages, Results& signatures) const override {
    ec::sign(engine_, crowd_.keys(), messages, signatures);
  }
  void verify(Items messages, Items signatures, std::vector<Status>& verdicts) const override {
    ec::verify(engine_, curve_, crowd_.points(), messages, signatures, verdicts);
  }
  [[nodiscard]] OpenSslKey judge(std::size_t item) const override {
    return openssl_key(crowd_.keys()[item].public_key());
  }
  [[nodiscard]] OpenSslKey peer_key() const override {
    return openssl_key(new_key(engine_, curve_));
  }

 private:
  const Engine& engine_;
  ec::Curve curve_;
  Crowd crowd_;
};

class Deriving final : public KeyedWorkload {
 public:
  Deriving(const Engine& engine, const ec::PrivateKey& key)
      : KeyedWorkload(engine, openssl_key(key), KeyOperation::derive),
        ours_(key),
        peers_(engine, key.curve()) {}

  [[nodiscard]] std::size_t max_batch() const override { return kMaxKeys; }
  void prepare(std::size_t count) override { peers_.draw(count); }
  void run() override { ec::derive(engine_, ours_, peers_.points(), secrets_); }

  std::size_t check() override {
    return check_results(secrets_, peers_.keys().size(), [this](std::size_t i) {
      const OpenSslKey peer = openssl_key(peers_.keys()[i].public_key());
      return std::ranges::equal(secrets_[i], openssl_secret(key_, peer));
    });
  }

 private:
  ec::PrivateKey ours_;
  Crowd peers_;
  Results secrets_;
};

}  // namespace

std::unique_ptr<Workload> signing_workload(const Engine& engine, ec::Curve curve) {
  return signing_workload(engine, std::make_unique<OneSigner>(engine, curve));
}

std::unique_ptr<Workload> verifying_workload(const Engine& engine, ec::Curve curve) {
  return verifying_workload(engine, std::make_unique<ManySigners>(engine, curve));
}

std::unique_ptr<Workload> deriving_workload(const Engine& engine, ec::Curve curve) {
  return std::make_unique<Deriving>(engine, new_key(engine, curve));
}

}  // namespace residua::cli
