#include "bench/modular_workloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "engine/runtime.hpp"
#include "residua/residues.hpp"
#include "support/mpz_words.hpp"
#include "support/random.hpp"

namespace residua::cli {
namespace {

using Clock = std::chrono::steady_clock;
using arith::kWordBits;

constexpr std::size_t kMaxItems = std::size_t{1} << 22;
constexpr std::size_t kMaxColumnBits = std::size_t{1} << 30;
constexpr std::size_t kCpuLanes = 8;
constexpr std::size_t kMaxPeerItems = 16384;  // in one loop

// The items that fill the engine's fastest kind of device once.
std::size_t wave(const Engine& engine, unsigned bits) {
  const auto& gpus = engine.runtime().gpus().backends;
  if (gpus.empty()) return kCpuLanes * engine.threads();
  const tables::ModulusShape shape{.width = arith::width_for_bits(bits),
                                   .factors = 1,
                                   .integer_words = 0,
                                   .bits = bits,
                                   .may_be_wide = true};
  return gpus.size() * gpus.front()->capacity(shape).gears.back().items;
}

// Random numbers of one length.
class Column {
 public:
  enum class Shape : std::uint8_t { any, odd_full_length };

  Column(unsigned bits, Shape shape) : bits_(bits), shape_(shape) {}

  void draw(ThreadPool& pool, std::size_t count) {
    constexpr std::size_t kPieceBits = std::size_t{1} << 21;
    const std::size_t width = (bits_ + kWordBits - 1) / kWordBits;
    const std::uint32_t top = 1U << ((bits_ - 1) % kWordBits);
    numbers_.reset(count, width);
    pool.for_each(count, kPieceBits / bits_, [&](std::size_t first, std::size_t size) {
      secret_random(numbers_.buffer(first).data(), size * width * sizeof top);
      for (std::size_t i = first; i < first + size; ++i) {
        const std::span<std::uint32_t> words = numbers_.buffer(i);
        words.back() &= top | (top - 1);
        if (shape_ == Shape::any) continue;
        words.back() |= top;
        words.front() |= 1;
      }
    });
  }

  [[nodiscard]] const Numbers& numbers() const { return numbers_; }
  // A single number serves every item.
  [[nodiscard]] Integers view() const {
    return numbers_.size() == 1 ? Integers(numbers_[0]) : Integers(numbers_);
  }
  void get(std::size_t i, mpz_class& value) const { assign_words(value, view()[i].words); }

 private:
  unsigned bits_;
  Shape shape_;
  Numbers numbers_;
};

// One item, as GMP takes it.
struct Operands {
  mpz_class x;
  mpz_class y;
  mpz_class modulus;
};

// Sizes batches, checks samples and times GMP, for any operation.
class ModularWorkload : public Workload {
 public:
  ModularWorkload(const Engine& engine, unsigned bits)
      : engine_(engine),
        pool_(engine.runtime().pool()),
        bits_(bits),
        x_(bits, Column::Shape::any),
        moduli_(bits, Column::Shape::odd_full_length),
        first_batch_(wave(engine, bits)) {}

  [[nodiscard]] std::size_t first_batch() const final { return first_batch_; }
  [[nodiscard]] std::size_t max_batch() const final {
    const std::size_t most = std::min(kMaxItems, kMaxColumnBits / bits_);
    return most > first_batch_ ? most - most % first_batch_ : most;
  }

  void prepare(std::size_t count) override {
    count_ = count;
    draw(count);
  }

  // One item for each thread.
  std::size_t check() final {
    return budget_.spend(count_, [this] {
      const std::vector<std::size_t> items = sample();
      pool_.for_each(items.size(), 1, [&](std::size_t k, std::size_t /*size*/) {
        Operands operands;
        get(items[k], operands);
        if (ours(items[k]) != expected(operands)) {
          throw WrongResult(fmt::format("GMP disagrees about item {} of {}", items[k], count_));
        }
      });
      return items.size();
    });
  }

  [[nodiscard]] const char* peer() const final { return "GMP"; }

  // On the engine's own threads. Long batches are cut short; making operands is not timed.
  double peer_per_second(std::size_t batch, Seconds duration) final {
    const Clock::time_point began = Clock::now();
    std::vector<Operands> operands(std::min<std::size_t>(batch, pool_.threads()));
    std::size_t items = 0;
    Seconds timed{0};
    do {
      const std::size_t count = operands.size();
      draw(count);
      for (std::size_t i = 0; i < count; ++i) get(i, operands[i]);
      const Seconds time = time_gmp(operands);
      timed += time;
      items += count;
      if (time < duration / 8) operands.resize(std::min({2 * count, batch, kMaxPeerItems}));
    } while (timed < duration && Clock::now() - began < 2 * duration);
    return static_cast<double>(items) / timed.count();
  }

 protected:
  // Stands for an item that fails.
  static constexpr int kNoResult = -1;

  virtual void draw(std::size_t count) = 0;
  virtual void get(std::size_t i, Operands& operands) const {
    x_.get(i, operands.x);
    moduli_.get(i, operands.modulus);
  }
  // GMP's way to do the timed work. It leaves the result in x.
  virtual void gmp(Operands& operands) const = 0;
  // The same result, by the quickest way.
  virtual const mpz_class& expected(Operands& operands) const {
    gmp(operands);
    return operands.x;
  }
  [[nodiscard]] virtual mpz_class ours(std::size_t i) const {
    return results_.status(i) == Status::ok ? from_words(results_[i].words) : kNoResult;
  }

  // Items at even steps back from the last, and from a new place in each later sample.
  virtual std::vector<std::size_t> sample() {
    std::vector<std::size_t> items(std::min<std::size_t>(count_, pool_.threads()));
    for (std::size_t k = 0; k < items.size(); ++k) {
      items[k] = count_ - 1 - (samples_ + k * count_ / items.size() + k % 2) % count_;
    }
    ++samples_;
    // An item fails only if GMP says so too.
    for (std::size_t i = 0; i < results_.size(); ++i) {
      if (results_.status(i) != Status::ok) items.push_back(i);
    }
    return items;
  }

  modular::Modulus draw_modulus() {
    moduli_.draw(pool_, 1);
    return modular::Modulus(moduli_.numbers()[0]);
  }

  const Engine& engine_;
  ThreadPool& pool_;
  unsigned bits_;
  Column x_;
  Column moduli_;
  Numbers results_;

 private:
  Seconds time_gmp(std::vector<Operands>& operands) const {
    const std::size_t grain = operands.size() / (std::size_t{16} * pool_.threads()) + 1;
    const Clock::time_point start = Clock::now();
    pool_.for_each(operands.size(), grain, [&](std::size_t first, std::size_t size) {
      for (std::size_t i = first; i < first + size; ++i) gmp(operands[i]);
    });
    return Clock::now() - start;
  }

  std::size_t first_batch_;
  std::size_t count_ = 0;
  std::size_t samples_ = 0;
  CheckBudget budget_;
};

class Products final : public ModularWorkload {
 public:
  Products(const Engine& engine, unsigned bits)
      : ModularWorkload(engine, bits), y_(bits, Column::Shape::any), modulus_(draw_modulus()) {}

  [[nodiscard]] unsigned operations_per_item() const override { return kChain; }

  void prepare(std::size_t count) override {
    ModularWorkload::prepare(count);
    vectors_.clear();
    vectors_.emplace_back(engine_, modulus_, x_.numbers()).evaluate();
    vectors_.emplace_back(engine_, modulus_, y_.numbers()).evaluate();
  }

  void run() override {
    for (unsigned i = 0; i < kChain; ++i) vectors_[0] *= vectors_[1];
    vectors_[0].evaluate();
  }

 private:
  static constexpr unsigned kChain = 1000;

  void draw(std::size_t count) override {
    x_.draw(pool_, count);
    y_.draw(pool_, count);
  }

  void get(std::size_t i, Operands& operands) const override {
    ModularWorkload::get(i, operands);
    y_.get(i, operands.y);
  }

  void gmp(Operands& operands) const override {
    mpz_class product;
    for (unsigned i = 0; i < kChain; ++i) {
      product = operands.x * operands.y;
      operands.x = product % operands.modulus;
    }
  }

  const mpz_class& expected(Operands& operands) const override {
    auto& [x, y, modulus] = operands;
    mpz_powm_ui(y.get_mpz_t(), y.get_mpz_t(), kChain, modulus.get_mpz_t());
    return x = x * y % modulus;
  }

  std::vector<std::size_t> sample() override {
    vectors_[0].read(results_);
    return ModularWorkload::sample();
  }

  Column y_;
  modular::Modulus modulus_;
  std::vector<modular::Residues> vectors_;  // x and y
};

class Exponentiations final : public ModularWorkload {
 public:
  Exponentiations(const Engine& engine, unsigned bits, Powers kind)
      : ModularWorkload(engine, bits),
        exponents_(bits, Column::Shape::odd_full_length),
        modulus_(draw_modulus()),
        mixed_(kind == Powers::mixed) {
    options_.public_exponents = kind == Powers::public_exponent;
    if (kind == Powers::all_public) options_ = modular::Options::all_public();
  }

  void run() override {
    modular::power(engine_, x_.numbers(), exponents_.view(),
                   mixed_ ? modular::Moduli(moduli_.numbers()) : modular::Moduli(modulus_),
                   results_, options_);
  }

 private:
  void draw(std::size_t count) override {
    x_.draw(pool_, count);
    exponents_.draw(pool_, options_.public_exponents ? 1 : count);
    if (mixed_) moduli_.draw(pool_, count);
  }

  void get(std::size_t i, Operands& operands) const override {
    ModularWorkload::get(i, operands);
    exponents_.get(i, operands.y);
  }

  static const mpz_class& raise(Operands& operands, decltype(&mpz_powm) power) {
    auto& [x, y, modulus] = operands;
    power(x.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t(), modulus.get_mpz_t());
    return x;
  }
  void gmp(Operands& operands) const override {
    raise(operands, options_.public_exponents ? mpz_powm : mpz_powm_sec);
  }
  const mpz_class& expected(Operands& operands) const override { return raise(operands, mpz_powm); }

  Column exponents_;
  modular::Modulus modulus_;
  bool mixed_;
  modular::Options options_;
};

class Inversions final : public ModularWorkload {
 public:
  Inversions(const Engine& engine, unsigned bits)
      : ModularWorkload(engine, bits), modulus_(draw_rough_modulus()) {}

  void run() override { modular::inverse(engine_, x_.numbers(), modulus_, results_); }

 private:
  // With no small factor, so that nearly every value has an inverse.
  modular::Modulus draw_rough_modulus() {
    const mpz_class small_primes = mpz_class::primorial(1U << std::min(bits_ / 2, 18U));
    while (true) {
      modular::Modulus modulus = draw_modulus();
      if (gcd(small_primes, from_words(modulus.value().words)) == 1) return modulus;
    }
  }

  void draw(std::size_t count) override { x_.draw(pool_, count); }

  void gmp(Operands& operands) const override {
    mpz_ptr x = operands.x.get_mpz_t();
    if (mpz_invert(x, x, operands.modulus.get_mpz_t()) == 0) operands.x = kNoResult;
  }

  modular::Modulus modulus_;
};

class PrimeTests final : public ModularWorkload {
 public:
  using ModularWorkload::ModularWorkload;

  void run() override { modular::is_prime(engine_, moduli_.numbers(), verdicts_); }

 private:
  void draw(std::size_t count) override { moduli_.draw(pool_, count); }
  void get(std::size_t i, Operands& operands) const override { moduli_.get(i, operands.modulus); }

  // With up to 24 rounds, GMP makes trial divisions and the Baillie-PSW test.
  void gmp(Operands& operands) const override {
    operands.x = mpz_probab_prime_p(operands.modulus.get_mpz_t(), 24) != 0 ? 1 : 0;
  }
  [[nodiscard]] mpz_class ours(std::size_t i) const override {
    return verdicts_.at(i) == modular::Primality::prime ? 1 : 0;
  }

  // Primes are rare, so as many of them are added.
  std::vector<std::size_t> sample() override {
    std::vector<std::size_t> items = ModularWorkload::sample();
    const std::size_t size = 2 * items.size();
    for (std::size_t i = 0; i < verdicts_.size() && items.size() < size; ++i) {
      if (verdicts_[i] == modular::Primality::prime) items.push_back(i);
    }
    return items;
  }

  std::vector<modular::Primality> verdicts_;
};

}  // namespace

std::unique_ptr<Workload> product_workload(const Engine& engine, unsigned bits) {
  return std::make_unique<Products>(engine, bits);
}

std::unique_ptr<Workload> power_workload(const Engine& engine, unsigned bits, Powers kind) {
  return std::make_unique<Exponentiations>(engine, bits, kind);
}

std::unique_ptr<Workload> inverse_workload(const Engine& engine, unsigned bits) {
  return std::make_unique<Inversions>(engine, bits);
}

std::unique_ptr<Workload> primality_workload(const Engine& engine, unsigned bits) {
  return std::make_unique<PrimeTests>(engine, bits);
}

}  // namespace residua::cli
