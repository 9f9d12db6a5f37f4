#include "backend/cuda/launcher.hpp"

#include <algorithm>

#include "backend/cuda/tuning.hpp"
#include "residua/arith/algo/power.hpp"

namespace residua::cuda {
namespace {

namespace rns = arith::rns;

constexpr unsigned kWarpSize = 32;
// A quad of threads holds two numbers.
constexpr unsigned kRnsTeam = 2;
// The limb kernels' registers let about this many threads share a multiprocessor.
constexpr unsigned kResidentLimbThreads = 512;

constexpr std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

std::size_t table_bytes(unsigned width) { return rns::Layout(width).hot_words * sizeof(Word); }
unsigned rns_slot_words_per_thread(unsigned width) { return rns::Layout(width).positions; }

Kernel rns_kernel_for(const RingPolicy& policy, unsigned width, arith::RnsForm form) {
  return rns::with_width(width, [&](auto constant) {
    return policy.wgmma ? wgmma_kernel<constant>(form) : mma_sync_kernel<constant>(form);
  });
}

// A small batch spreads over the whole card, a warpgroup to a multiprocessor, before blocks grow.
unsigned rns_threads(const RingPolicy& policy, std::size_t lanes, unsigned max_threads) {
  const std::size_t warpgroups =
      divide_up(lanes * kRnsTeam, std::size_t{kWarpgroupThreads} * policy.multiprocessors);
  return static_cast<unsigned>(std::min<std::size_t>(warpgroups * kWarpgroupThreads, max_threads));
}

std::size_t cell_bytes(unsigned width) {
  return kWarpSize * sizeof(Word) * rns_slot_words_per_thread(width);
}
unsigned shared_cell_capacity(const RingPolicy& policy, unsigned width) {
  return static_cast<unsigned>((policy.shared_bytes - table_bytes(width)) / cell_bytes(width));
}
unsigned shared_slot_capacity(const RingPolicy& policy, unsigned width, unsigned threads) {
  return shared_cell_capacity(policy, width) / (threads / kWarpSize);
}

}  // namespace

RingPolicy::RingPolicy(const cudaDeviceProp& card, const EngineOptions& options)
    : multiprocessors(static_cast<unsigned>(card.multiProcessorCount)),
      shared_bytes(card.sharedMemPerBlockOptin),
      wgmma(card.major == 9 && card.minor == 0 &&
            options.matrix_primitive == MatrixPrimitive::automatic),
      may_fold(options.gpu_ring == GpuRing::automatic),
      may_compact(options.gpu_ring == GpuRing::automatic) {
  if (options.gpu_shared_memory_limit != 0) {
    shared_bytes = std::min(shared_bytes, options.gpu_shared_memory_limit);
  }
  if (card.major < 8 || options.gpu_ring == GpuRing::limbs) return;
  for (const unsigned width : arith::kWidths) {
    if (width <= rns::kMaxWidth && table_bytes(width) <= shared_bytes) max_rns_width = width;
  }
}

unsigned RingPolicy::compact_limbs(const tables::ModulusShape& shape) const {
  if (!may_compact || shape.public_bits == 0) return 0;
  const auto* limbs = std::ranges::lower_bound(
      kCompactLimbs, tables::words_for_bits(shape.public_bits + arith::kCompactSpareBits));
  return limbs == std::end(kCompactLimbs) || *limbs > shape.width ? 0 : *limbs;
}

Launcher::Launcher(const RingPolicy& policy, const backend::Pipeline& pipeline,
                   const backend::Stage& stage, arith::RnsForm form)
    : policy_(policy), stage_(stage), rns_(policy.uses_rns(pipeline.shape(stage))) {
  const unsigned width = stage.formula.width();
  slots_ = stage.formula.slots();
  if (rns_) {
    const bool laws =
        form == arith::RnsForm::folded && policy.uses_law_kernel(pipeline.shape(stage));
    kernel_ = !laws         ? rns_kernel_for(policy, width, form)
              : width == 16 ? law_kernel<16>()
                            : law_kernel<32>();
    slot_words_per_thread_ = rns_slot_words_per_thread(width);
    slots_ += arith::rns_own_slots(form);
    team_ = kRnsTeam;
  } else if (const unsigned limbs = policy.compact_limbs(pipeline.shape(stage))) {
    kernel_ = compact_kernel(limbs);
    slot_words_per_thread_ = limbs;
    resident_blocks_ = compact_blocks(limbs);
    team_ = 1;
  } else {
    kernel_ = limb_kernel(width);
    slot_words_per_thread_ = limbs_per_thread(width);
    resident_blocks_ = kResidentLimbThreads / kernel_.max_threads;
    team_ = width / slot_words_per_thread_;
  }
}

std::size_t Launcher::block_items(std::size_t items) const { return grid(items).threads / team_; }

std::size_t Launcher::wave() const {
  const std::size_t blocks =
      std::max(1U, policy_.multiprocessors * resident_blocks_ / stage_.planes);
  return blocks * (kernel_.max_threads / team_);
}

Launcher::Grid Launcher::grid(std::size_t items) const {
  Grid grid{kernel_.max_threads, 0, 0};
  if (rns_) {
    grid.threads = rns_threads(policy_, items * stage_.planes, kernel_.max_threads);
    grid.shared_cells = std::min(slots_ * grid.threads / kWarpSize,
                                 shared_cell_capacity(policy_, stage_.formula.width()));
  }
  grid.blocks = static_cast<unsigned>(divide_up(items * team_, grid.threads));
  return grid;
}

std::size_t Launcher::slot_words(std::size_t items) const {
  const Grid g = grid(items);
  const std::size_t threads = items * team_ + kernel_.max_threads;  // covers a last partial block
  return threads * stage_.planes * slot_words_per_thread_ *
         (slots_ - g.shared_cells * kWarpSize / g.threads);
}

void Launcher::launch(Device& device, arith::Launch launch, Word* slot_memory, cudaStream_t stream,
                      int priority) const {
  const Grid g = grid(launch.items);
  KernelMemory memory{nullptr, nullptr, g.shared_cells, team_};
  memory.global_slots = slot_memory;
  std::size_t shared_bytes = 0;
  if (rns_) {
    memory.tables = device.rns_tables(launch.width);
    shared_bytes = table_bytes(launch.width) + g.shared_cells * cell_bytes(launch.width);
    device.allow_all_shared_memory(kernel_.function);
  }
  void* arguments[] = {&launch, &memory};
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributePriority;
  attribute.val.priority = priority;
  const cudaLaunchConfig_t config{
      dim3(g.blocks, stage_.planes), dim3(g.threads), shared_bytes, stream, &attribute, 1};
  check(cudaLaunchKernelExC(&config, kernel_.function, arguments));
}

// A gear is a number of warpgroups on each multiprocessor.
backend::Capacity Launcher::capacity(const RingPolicy& policy, const tables::ModulusShape& shape,
                                     std::size_t slot_bytes) {
  constexpr unsigned kCachedSlots = 8;
  if (shape.width > std::ranges::max(arith::kWidths)) return {};
  backend::Pipeline pipeline;
  pipeline.moduli = {shape};
  const backend::Stage stage{arith::Formula(shape.width), 0, 1};
  const Launcher launcher(policy, pipeline, stage, arith::RnsForm::folded);
  const unsigned compact = policy.compact_limbs(shape);
  const bool laws = policy.uses_law_kernel(shape);
  const ProductTime time = laws            ? law_product_time(shape.width)
                           : launcher.rns_ ? rns_product_time(shape.width, policy.wgmma)
                           : compact != 0  ? compact_product_time(compact)
                                           : limb_product_time(shape.width, launcher.team_);

  backend::Capacity result{{}, 0, laws || compact != 0};
  const std::size_t step = std::size_t{policy.multiprocessors} * kWarpgroupThreads / launcher.team_;
  for (unsigned groups = 1; groups * step <= launcher.wave(); ++groups) {
    const unsigned fast_slots =
        launcher.rns_ ? shared_slot_capacity(policy, shape.width, groups * kWarpgroupThreads)
                      : kCachedSlots;
    result.gears.push_back({groups * step, time.seconds(groups), fast_slots});
  }
  const std::size_t bytes_each = (launcher.wave() * launcher.team_ + launcher.kernel_.max_threads) *
                                 launcher.slot_words_per_thread_ * sizeof(Word);
  result.slots =
      static_cast<unsigned>(std::min<std::size_t>(slot_bytes / bytes_each, arith::Step::kMaxSlots));
  return result;
}

// On the RNS ring, reading a table from global memory costs more than a wider window saves.
unsigned best_window(const RingPolicy& policy, unsigned width, std::size_t lanes) {
  if (width > policy.max_rns_width) return width <= 32 ? 3 : 4;
  const unsigned threads =
      rns_threads(policy, lanes, rns_kernel_for(policy, width, arith::RnsForm::folded).max_threads);
  return shared_slot_capacity(policy, width, threads) >= arith::table_slots(3) ? 3 : 2;
}

}  // namespace residua::cuda
