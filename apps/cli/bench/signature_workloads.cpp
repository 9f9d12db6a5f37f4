#include "bench/signature_workloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/runtime.hpp"
#include "support/random.hpp"

namespace residua::cli {
namespace {

constexpr std::size_t kMessageBytes = 32;
constexpr std::size_t kMessagesInPiece = 2048;
constexpr std::size_t kSampleSize = 64;
constexpr std::size_t kCorruptOneIn = 100;

class SignatureWorkload : public KeyedWorkload {
 public:
  [[nodiscard]] std::size_t max_batch() const final { return signers_->max_batch(); }

 protected:
  SignatureWorkload(const Engine& engine, std::unique_ptr<Signers> signers, KeyOperation operation)
      : KeyedWorkload(engine, signers->peer_key(), operation),
        signers_(std::move(signers)),
        bytes_(std::make_unique_for_overwrite<std::uint8_t[]>(max_batch() * kMessageBytes)) {}

  void draw(std::size_t count) {
    count_ = count;
    signers_->draw(count);
    engine_.runtime().pool().for_each(
        count, kMessagesInPiece, [this](std::size_t first, std::size_t size) {
          secret_random(&bytes_[first * kMessageBytes], size * kMessageBytes);
        });
  }

  [[nodiscard]] Items messages() const { return {bytes_.get(), count_, kMessageBytes}; }
  [[nodiscard]] bool is_accepted(std::size_t i) const {
    return openssl_accepts(signers_->judge(i), messages()[i], signatures_[i]);
  }

  std::unique_ptr<Signers> signers_;
  std::size_t count_ = 0;
  Results signatures_;

 private:
  std::unique_ptr<std::uint8_t[]> bytes_;  // only the part in use is ever touched
};

class Signing final : public SignatureWorkload {
 public:
  Signing(const Engine& engine, std::unique_ptr<Signers> signers)
      : SignatureWorkload(engine, std::move(signers), KeyOperation::sign) {}

  void prepare(std::size_t count) override { draw(count); }
  void run() override { signers_->sign(messages(), signatures_); }
  std::size_t check() override {
    return check_results(signatures_, count_, [this](std::size_t i) { return is_accepted(i); });
  }
};

class Verifying final : public SignatureWorkload {
 public:
  Verifying(const Engine& engine, std::unique_ptr<Signers> signers)
      : SignatureWorkload(engine, std::move(signers), KeyOperation::verify) {}

  void prepare(std::size_t count) override {
    draw(count);
    signers_->sign(messages(), signatures_);
    first_corrupted_ = (first_corrupted_ + 1) % kCorruptOneIn;
    for (std::size_t i = first_corrupted_; i < count; i += kCorruptOneIn) {
      const std::size_t size = signatures_[i].size();  // 0 if signing failed, which check() reports
      if (size != 0) signatures_.buffer(i)[random_() % size] ^= 1U << (random_() % 8);
    }
  }

  void run() override { signers_->verify(messages(), signatures_, verdicts_); }

  std::size_t check() override {
    const auto valid = [this](std::size_t i) { return i % kCorruptOneIn != first_corrupted_; };
    const std::size_t checked = check_results(
        signatures_, count_, [&](std::size_t i) { return is_accepted(i) == valid(i); });
    for (std::size_t i = 0; i < count_; ++i) {
      if ((verdicts_.at(i) == Status::ok) != valid(i)) {
        throw WrongResult(fmt::format("item {} of {} got the wrong verdict", i, count_));
      }
    }
    return checked;
  }

 private:
  std::size_t first_corrupted_ = 0;  // moves, so that stale verdicts cannot pass
  std::vector<Status> verdicts_;
};

}  // namespace

KeyedWorkload::KeyedWorkload(const Engine& engine, OpenSslKey key, KeyOperation operation)
    : engine_(engine), key_(std::move(key)), operation_(operation) {}

double KeyedWorkload::peer_per_second(std::size_t batch, Seconds duration) {
  return openssl_rate(key_, operation_, std::min<std::size_t>(batch, engine_.threads()), duration);
}

std::size_t KeyedWorkload::check_results(const Results& results, std::size_t count,
                                         const std::function<bool(std::size_t)>& agrees) {
  const std::size_t made = results.size() - results.failures();
  if (made != count) throw WrongResult(fmt::format("{} of {} items have a result", made, count));
  return budget_.spend(count, [&] {
    const std::size_t size = std::min(count, kSampleSize);
    const std::size_t offset = random_() % (count / size);
    engine_.runtime().pool().for_each(size, 1, [&](std::size_t k, std::size_t /*one*/) {
      std::size_t i = k * count / size + (offset + k) % (count / size);
      if (k == 0 || k == size - 1) i = k == 0 ? 0 : count - 1;
      if (!agrees(i)) {
        throw WrongResult(fmt::format("OpenSSL disagrees about item {} of {}", i, count));
      }
    });
    return size;
  });
}

std::unique_ptr<Workload> signing_workload(const Engine& engine, std::unique_ptr<Signers> signers) {
  return std::make_unique<Signing>(engine, std::move(signers));
}

std::unique_ptr<Workload> verifying_workload(const Engine& engine,
                                             std::unique_ptr<Signers> signers) {
  return std::make_unique<Verifying>(engine, std::move(signers));
}

}  // namespace residua::cli
