// Signing and verifying random 32-byte messages, with keys of any type.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <random>
#include <vector>

#include "bench/measure.hpp"
#include "bench/openssl.hpp"

namespace residua::cli {

// The keys of a batch, used with default options.
class Signers {
 public:
  virtual ~Signers() = default;

  [[nodiscard]] virtual std::size_t max_batch() const = 0;
  // Chooses a key for each of the next batch's items.
  virtual void draw(std::size_t count) = 0;
  virtual void sign(Items messages, Results& signatures) const = 0;
  virtual void verify(Items messages, Items signatures, std::vector<Status>& verdicts) const = 0;
  // An item's public key. Threads may call it at once.
  [[nodiscard]] virtual OpenSslKey judge(std::size_t item) const = 0;
  // The private key that OpenSSL's rate is measured with.
  [[nodiscard]] virtual OpenSslKey peer_key() const = 0;
};

// What the workloads with keys share: OpenSSL judges samples, and its rate is the peer's.
class KeyedWorkload : public Workload {
 public:
  double peer_per_second(std::size_t batch, Seconds duration) final;

 protected:
  KeyedWorkload(const Engine& engine, OpenSslKey key, KeyOperation operation);

  // Requires `count` results and no failure, then that OpenSSL `agrees` about a sample, whose size
  // it returns. The sample is the first item, the last, and one at random from each stretch
  // between. Throws WrongResult.
  std::size_t check_results(const Results& results, std::size_t count,
                            const std::function<bool(std::size_t item)>& agrees);

  const Engine& engine_;
  OpenSslKey key_;
  std::mt19937_64 random_{std::random_device()()};

 private:
  KeyOperation operation_;
  CheckBudget budget_;
};

std::unique_ptr<Workload> signing_workload(const Engine& engine, std::unique_ptr<Signers> signers);
// One signature in a hundred is corrupted, and exactly those must fail.
std::unique_ptr<Workload> verifying_workload(const Engine& engine,
                                             std::unique_ptr<Signers> signers);

}  // namespace residua::cli
