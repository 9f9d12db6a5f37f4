#include "backend/cpu/backend.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <string>

#include "backend/chunk.hpp"
#include "backend/cpu/rings.hpp"
#include "residua/arith/ring/rns_layout.hpp"
#include "residua/error.hpp"

namespace residua::cpu {
namespace {

using arith::Word;

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

class CpuBackend final : public backend::Backend, backend::RecordHome {
 public:
  CpuBackend(CpuRing ring, ThreadPool& pool)
      : ring_(ring), use_library_(ring == CpuRing::automatic), pool_(pool) {
    if (ring == CpuRing::automatic) ring_ = has_ifma() ? CpuRing::ifma : CpuRing::portable;
    if (ring_ == CpuRing::ifma && !has_ifma()) {
      throw Error(ErrorCode::no_device, "this processor has no AVX-512 IFMA");
    }
  }

  [[nodiscard]] DeviceInfo info() const override {
    const char* ring = ring_ == CpuRing::ifma ? "AVX-512 IFMA ring"
                       : uses_rns()           ? "host form of the RNS ring"
                       : use_library_         ? "OpenSSL and the portable ring"
                                              : "portable ring";
    const unsigned threads = pool_.threads();
    return {"cpu", processor_name(),
            std::to_string(threads) + (threads == 1 ? " thread, " : " threads, ") + ring};
  }

  [[nodiscard]] unsigned window(unsigned width, std::size_t /*lanes*/) const override {
    return ring_ == CpuRing::ifma ? ifma_window(width) : portable_window(width);
  }

  // The times are about a Zen 5 core's, and include the sums of a curve formula.
  [[nodiscard]] backend::Capacity capacity(const tables::ModulusShape& shape) const override {
    constexpr std::size_t kSlotBytes = std::size_t{2} << 20;  // for a thread
    constexpr std::size_t kMinSlots = 96;
    constexpr unsigned kCachedSlots = 12;
    const Arithmetic arithmetic = arithmetic_for(shape);
    const std::size_t lanes = arithmetic == Arithmetic::ifma ? kIfmaLanes : 1;
    const double bits = std::max(record_form(shape).radix_bits, shape.public_bits);
    const double quadratic =
        std::pow(std::min(bits, 8192.0), 2) * std::pow(std::max(bits / 8192, 1.0), 1.5);
    const double seconds = arithmetic == Arithmetic::ifma      ? 2e-8 + 3.2e-13 * quadratic
                           : arithmetic == Arithmetic::rns     ? 1e-10 * quadratic
                           : arithmetic == Arithmetic::compact ? 5e-9 + 3e-13 * quadratic
                                                               : 4e-8 + 2.4e-13 * quadratic;
    const std::size_t slots = kSlotBytes / (lanes * shape.width * sizeof(Word));
    return {
        {{lanes * pool_.threads(), seconds, kCachedSlots}},
        static_cast<unsigned>(std::clamp<std::size_t>(slots, kMinSlots, arith::Step::kMaxSlots)),
        arithmetic == Arithmetic::compact};
  }

  void run(backend::Job& job, backend::Worklist& work) override {
    const std::size_t count = work.all().size();
    backend::Job* chosen = &job;
    if (use_library_ && (ring_ != CpuRing::ifma || count == 1) && job.by_library() != nullptr) {
      chosen = job.by_library();
    }
    const backend::Plan plan(*chosen, work, *this, chosen->pipeline(*this, count));
    const std::size_t grain = items_per_piece(plan, count);
    pool_.for_each(count, grain,
                   [&](std::size_t, std::size_t) { run_piece(plan, work.take(grain)); });
  }

 private:
  enum class Arithmetic : std::uint8_t { portable, compact, gmp, ifma, rns };

  [[nodiscard]] Arithmetic arithmetic_for(const tables::ModulusShape& shape) const {
    if (uses_rns() && shape.width <= arith::rns::kMaxWidth) return Arithmetic::rns;
    if (ring_ == CpuRing::ifma && shape.width <= std::ranges::max(arith::kWidths)) {
      return Arithmetic::ifma;
    }
    if (shape.public_bits == 0) return Arithmetic::portable;
    const bool fits = compact_limbs(shape) <= std::min(kMaxCompactLimbs, shape.width / 2);
    return fits ? Arithmetic::compact : Arithmetic::gmp;
  }

  static unsigned compact_limbs(const tables::ModulusShape& shape) {
    return (shape.public_bits + arith::kCompactSpareBits + 63) / 64;
  }

  [[nodiscard]] bool uses_rns() const {
    return ring_ == CpuRing::rns_general || ring_ == CpuRing::rns_folded;
  }

  [[nodiscard]] unsigned home_id() const override {
    return static_cast<unsigned>(uses_rns() ? CpuRing::rns_general : ring_);
  }

  [[nodiscard]] tables::RecordForm record_form(const tables::ModulusShape& shape) const override {
    constexpr unsigned kIfmaLimbBits = 52;
    const unsigned bits = shape.public_bits;
    switch (arithmetic_for(shape)) {
      case Arithmetic::rns:
        return tables::RecordForm::rns();
      case Arithmetic::compact:
        return {compact_limbs(shape) * 64};
      case Arithmetic::gmp:
        return {(bits + 63) / 64 * 64};
      case Arithmetic::ifma:
        if (bits == 0) return {ifma_radix_bits(shape.width)};
        return {*std::ranges::upper_bound(kIfmaLimbs, (bits + 1) / kIfmaLimbBits) * kIfmaLimbBits};
      default:
        return {shape.width * arith::kWordBits};
    }
  }

  [[nodiscard]] std::shared_ptr<const Word> keep(tables::Natural records) const override {
    const auto owner = std::make_shared<const tables::Natural>(std::move(records));
    return {owner, owner->data()};
  }

  // Whole vectors, and enough pieces that the threads finish together.
  [[nodiscard]] std::size_t items_per_piece(const backend::Plan& plan, std::size_t count) const {
    constexpr std::size_t kPiecesPerThread = 8;
    constexpr std::size_t kMaxVectors = 16;
    std::size_t unit = 1;
    if (!plan.pipeline.stages.empty()) {
      const backend::Stage& stage = plan.pipeline.main_stage();
      if (arithmetic_for(plan.pipeline.shape(stage)) == Arithmetic::ifma) {
        unit = kIfmaLanes / std::gcd(kIfmaLanes, stage.planes);
      }
    }
    return unit * std::clamp<std::size_t>(count / (unit * kPiecesPerThread * pool_.threads()), 1,
                                          kMaxVectors);
  }

  void run_piece(const backend::Plan& plan, backend::ItemRun items) const {
    tables::Natural words(backend::ChunkLayout(plan, items.size()).end);
    backend::Chunk chunk(plan, items, words.data(), words.data());
    chunk.fill(0, items.size());
    for (const backend::Stage& stage : plan.pipeline.stages) {
      const arith::Launch launch = chunk.launch(stage);
      switch (arithmetic_for(plan.pipeline.shape(stage))) {
        case Arithmetic::rns:
          run_rns(launch, ring_ == CpuRing::rns_folded && launch.shared_records != nullptr);
          break;
        case Arithmetic::ifma:
          run_ifma(launch);
          break;
        case Arithmetic::compact:
          run_compact_vartime(launch);
          break;
        case Arithmetic::gmp:
          run_gmp_vartime(launch);
          break;
        case Arithmetic::portable:
          run_portable(launch);
      }
    }
    chunk.drain(0, items.size());
  }

  CpuRing ring_;
  bool use_library_;
  ThreadPool& pool_;
};

}  // namespace

std::unique_ptr<backend::Backend> make_backend(CpuRing ring, ThreadPool& pool) {
  return std::make_unique<CpuBackend>(ring, pool);
}

double work_per_second() { return has_ifma() ? 2.5e10 : 6e9; }

}  // namespace residua::cpu
