#include "backend/cpu/backend.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <string>

#include "backend/chunk.hpp"
#include "backend/cpu/curve_tasks.hpp"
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

class CpuBackend final : public backend::Backend, backend::Residence {
 public:
  CpuBackend(CpuRing ring, ThreadPool& pool, bool is_for_lone_items = false)
      : ring_(ring),
        use_library_(ring == CpuRing::automatic),
        has_lone_ifma_(is_for_lone_items),
        pool_(pool) {
    if (ring == CpuRing::automatic) {
      ring_ = !is_for_lone_items && has_ifma() ? CpuRing::ifma : CpuRing::portable;
      if (ring_ == CpuRing::ifma) lone_ = std::make_unique<CpuBackend>(ring, pool, true);
    }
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

  [[nodiscard]] const backend::Residence& residence() const override { return *this; }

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
    const double bits = std::max(record_form(shape).radix_bits, shape.bits);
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
    // A vector of numbers takes about as long as two lone ones.
    if (lone_ && count <= pool_.threads() && job.prefers_lone_ring()) {
      return lone_->run(job, work);
    }
    backend::Job* chosen = &job;
    if (use_library_ && (ring_ != CpuRing::ifma || count == 1) && job.by_library() != nullptr) {
      chosen = job.by_library();
    }
    const backend::Plan plan(*chosen, work, *this, chosen->pipeline(*this, count));
    const std::size_t grain = items_per_piece(plan.pipeline, count);
    pool_.for_each(count, grain,
                   [&](std::size_t, std::size_t) { run_piece(plan, work.take(grain)); });
  }

 private:
  enum class Arithmetic : std::uint8_t {
    portable,
    compact,
    gmp,
    gmp_vartime,
    ifma,
    lone_ifma,
    rns
  };

  [[nodiscard]] Arithmetic arithmetic_for(const tables::ModulusShape& shape) const {
    if (shape.wraps) return Arithmetic::gmp;
    if (uses_rns() && !shape.reduces_sums &&
        (shape.width <= arith::rns::kMaxWidth || shape.may_be_wide)) {
      return Arithmetic::rns;
    }
    if (ring_ == CpuRing::ifma && shape.width <= std::ranges::max(arith::kWidths)) {
      return Arithmetic::ifma;
    }
    if (has_lone_ifma_ && !shape.vartime && shape.bits >= kMinLoneIfmaBits)
      return Arithmetic::lone_ifma;
    if (!shape.vartime)
      return use_library_ && shape.bits != 0 ? Arithmetic::gmp : Arithmetic::portable;
    const bool fits = compact_limbs(shape) <= std::min(kMaxCompactLimbs, shape.width / 2);
    return fits ? Arithmetic::compact : Arithmetic::gmp_vartime;
  }

  static unsigned compact_limbs(const tables::ModulusShape& shape) {
    return (shape.bits + arith::kCompactSpareBits + 63) / 64;
  }

  [[nodiscard]] bool uses_rns() const {
    return ring_ == CpuRing::rns_general || ring_ == CpuRing::rns_folded;
  }

  [[nodiscard]] unsigned home_id() const override {
    return static_cast<unsigned>(uses_rns() ? CpuRing::rns_general : ring_);
  }

  [[nodiscard]] tables::RecordForm record_form(const tables::ModulusShape& shape) const override {
    constexpr unsigned kIfmaLimbBits = 52;
    const unsigned bits = shape.bits;
    switch (arithmetic_for(shape)) {
      case Arithmetic::rns:
        return shape.width > arith::rns::kMaxWidth ? tables::RecordForm::wide_rns(bits)
                                                   : tables::RecordForm::rns();
      case Arithmetic::compact:
        return {compact_limbs(shape) * 64};
      case Arithmetic::gmp:
      case Arithmetic::gmp_vartime:
        if (shape.wraps) return tables::RecordForm::wrapping();
        return {(bits + 63) / 64 * 64};
      case Arithmetic::lone_ifma:
        return {((bits + 1) / kIfmaLimbBits + 1) * kIfmaLimbBits};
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

  [[nodiscard]] std::optional<int> gpu() const override { return {}; }

  [[nodiscard]] std::shared_ptr<Word> allocate(std::size_t words) const override {
    return {WipingAllocator<Word>().allocate(words),
            [words](Word* array) { WipingAllocator<Word>().deallocate(array, words); }};
  }

  void copy_in(Word* array, std::size_t rows, std::size_t row_words,
               const RowVisitor& fill) const override {
    pool_.for_each(rows, backend::rows_per_visit(row_words),
                   [&](std::size_t first, std::size_t count) {
                     fill(first, count, array + first * row_words);
                   });
  }

  void copy_out(const Word* array, std::size_t rows, std::size_t row_words,
                const RowVisitor& read) const override {
    copy_in(const_cast<Word*>(array), rows, row_words, read);
  }

  void run_in_place(const backend::Pipeline& pipeline, const backend::RecordLayout& layout,
                    const backend::ItemMemory& memory) const override {
    pool_.for_each(memory.items, items_per_piece(pipeline, memory.items),
                   [&](std::size_t first, std::size_t count) {
                     run_stages(pipeline, layout, memory.part(first, count));
                   });
  }

  // Whole vectors: enough pieces that the threads finish together, each neither so light that
  // sharing it out costs more, nor so heavy that it keeps a caller from stopping.
  [[nodiscard]] std::size_t items_per_piece(const backend::Pipeline& pipeline,
                                            std::size_t count) const {
    constexpr std::size_t kPiecesPerThread = 8;
    constexpr double kMaxVectors = 16;
    constexpr double kLightWork = 1e5;
    constexpr double kHeavyWork = 1e9;
    std::size_t unit = 1;
    double fewest = 1;
    double most = kMaxVectors;
    if (pipeline.program.has_long_messages()) return 1;
    if (!pipeline.program.tasks.empty()) {
      // A piece shares its inversions, so it is as long as leaves one for each thread.
      unit = ring_ == CpuRing::ifma ? kIfmaLanes : 1;
      return unit * std::min<std::size_t>((count - 1) / (unit * pool_.threads()) + 1, kMaxVectors);
    }
    if (!pipeline.stages.empty()) {
      const backend::Stage& stage = pipeline.main_stage();
      if (arithmetic_for(pipeline.shape(stage)) == Arithmetic::ifma) {
        unit = kIfmaLanes / std::gcd(kIfmaLanes, stage.planes);
      }
      const double work = static_cast<double>(unit) * std::max(pipeline.work(), 1.0);
      fewest = std::clamp(kLightWork / work, 1.0, kMaxVectors);
      most = std::clamp(kHeavyWork / work, 1.0, kMaxVectors);
    }
    return unit * std::clamp(count / (unit * kPiecesPerThread * pool_.threads()),
                             static_cast<std::size_t>(fewest), static_cast<std::size_t>(most));
  }

  void run_piece(const backend::Plan& plan, backend::ItemRun items) const {
    tables::Natural words(backend::ChunkLayout(plan, items.size()).end);
    backend::Chunk chunk(plan, items, words.data(), words.data());
    chunk.fill(0, items.size());
    run_stages(plan.pipeline, plan.layout, chunk.memory());
    chunk.drain(0, items.size());
  }

  void run_stages(const backend::Pipeline& pipeline, const backend::RecordLayout& layout,
                  const backend::ItemMemory& memory) const {
    if (!pipeline.program.tasks.empty()) {
      run_curve_program(pipeline.program, memory, ring_ == CpuRing::ifma);
    }
    for (const backend::Stage& stage : pipeline.stages) {
      const arith::Launch launch = launch_of(stage, layout, memory);
      if (stage.routine != arith::Routine::none) {
        run_routine(stage.routine, launch);
        continue;
      }
      switch (arithmetic_for(pipeline.shape(stage))) {
        case Arithmetic::rns:
          run_rns(launch, ring_ == CpuRing::rns_folded && arith::shares_records(launch));
          break;
        case Arithmetic::ifma:
          run_ifma(launch);
          break;
        case Arithmetic::lone_ifma:
          run_lone_ifma(launch);
          break;
        case Arithmetic::compact:
          run_compact_vartime(launch);
          break;
        case Arithmetic::gmp:
          run_gmp(launch);
          break;
        case Arithmetic::gmp_vartime:
          run_gmp_vartime(launch);
          break;
        case Arithmetic::portable:
          run_portable(launch);
      }
    }
  }

  CpuRing ring_;
  bool use_library_;
  bool has_lone_ifma_;
  ThreadPool& pool_;
  std::unique_ptr<CpuBackend> lone_;  // for batches that would leave vectors empty
};

}  // namespace

std::unique_ptr<backend::Backend> make_backend(CpuRing ring, ThreadPool& pool) {
  return std::make_unique<CpuBackend>(ring, pool);
}

double work_per_second() { return has_ifma() ? 2.5e10 : 6e9; }

}  // namespace residua::cpu
