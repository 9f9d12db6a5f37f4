#include "bench/rsa_workloads.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "bench/signature_workloads.hpp"

namespace residua::cli {
namespace {

constexpr std::size_t kMaxSignatureBytes = std::size_t{512} << 20;  // in one batch

class RsaSigners final : public Signers {
 public:
  RsaSigners(const Engine& engine, std::vector<KeyPair> keys, Calls calls)
      : engine_(engine), keys_(std::move(keys)), single_(calls == Calls::single) {}

  [[nodiscard]] std::size_t max_batch() const override {
    return single_ ? 1 : kMaxSignatureBytes / keys_[0].ours.public_key().size();
  }

  void draw(std::size_t count) override {
    if (keys_.size() == 1) return;
    key_indices_.resize(count);
    for (std::size_t& index : key_indices_) index = next_key_++ % keys_.size();
    std::ranges::shuffle(key_indices_, random_);
    item_keys_.clear();
    for (const std::size_t index : key_indices_) item_keys_.push_back(keys_[index].ours);
  }

  void sign(Items messages, Results& signatures) const override {
    using PrivateKeys = Keys<rsa::PrivateKey>;
    rsa::sign(engine_, item_keys_.empty() ? PrivateKeys(keys_[0].ours) : PrivateKeys(item_keys_),
              messages, signatures);
  }

  // For a single key.
  void verify(Items messages, Items signatures, std::vector<Status>& verdicts) const override {
    rsa::verify(engine_, keys_[0].ours.public_key(), messages, signatures, verdicts);
  }

  [[nodiscard]] OpenSslKey judge(std::size_t item) const override {
    return keys_[key_indices_.empty() ? 0 : key_indices_[item]].theirs;
  }
  [[nodiscard]] OpenSslKey peer_key() const override { return keys_[0].theirs; }

 private:
  const Engine& engine_;
  std::vector<KeyPair> keys_;
  bool single_;
  std::mt19937_64 random_{std::random_device()()};
  std::size_t next_key_ = 0;
  std::vector<std::size_t> key_indices_;  // this and the next are empty with one key
  std::vector<rsa::PrivateKey> item_keys_;
};

class Generating final : public Workload {
 public:
  Generating(const Engine& engine, unsigned bits) : engine_(engine), bits_(bits) {
    rsa::generate(engine, 0, {.bits = bits});  // checks the size
  }

  [[nodiscard]] std::size_t first_batch() const override {
    return engine_.devices().size() > 1 ? 1024 : 8 * engine_.threads();
  }
  [[nodiscard]] std::size_t max_batch() const override { return std::size_t{1} << 16; }

  void prepare(std::size_t count) override {
    count_ = count;
    keys_.clear();
  }
  void run() override { keys_ = rsa::generate(engine_, count_, {.bits = bits_}); }

  std::size_t check() override {
    if (keys_.size() != count_ || !openssl_accepts(keys_.back(), bits_)) {
      throw WrongResult("a new key is missing, or OpenSSL rejects it");
    }
    return 1;
  }

  double peer_per_second(std::size_t batch, Seconds duration) override {
    return repeated_rate(std::min<std::size_t>(batch, engine_.threads()), duration,
                         [this](std::size_t /*thread*/) { openssl_generate(bits_); });
  }

 private:
  const Engine& engine_;
  unsigned bits_;
  std::size_t count_ = 0;
  std::vector<rsa::PrivateKey> keys_;
};

}  // namespace

std::unique_ptr<Workload> signing_workload(const Engine& engine, std::vector<KeyPair> keys,
                                           Calls calls) {
  return signing_workload(engine, std::make_unique<RsaSigners>(engine, std::move(keys), calls));
}

std::unique_ptr<Workload> verifying_workload(const Engine& engine, KeyPair key) {
  return verifying_workload(
      engine, std::make_unique<RsaSigners>(engine, std::vector{std::move(key)}, Calls::batched));
}

std::unique_ptr<Workload> keygen_workload(const Engine& engine, unsigned bits) {
  return std::make_unique<Generating>(engine, bits);
}

}  // namespace residua::cli
