#include "backend/cuda/launcher.hpp"

#include <algorithm>

#include "backend/cuda/tuning.hpp"
#include "residua/arith/algo/power.hpp"
#include "residua/arith/integer/safegcd.hpp"
#include "residua/arith/ring/wide_rns.hpp"

namespace residua::cuda {
namespace {

namespace rns = arith::rns;

using arith::kWarpSize;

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

std::size_t wide_value_words(unsigned length, unsigned numbers) {
  return arith::wide_value_packets(rns::Layout(length).positions, numbers) * sizeof(rns::Packet) /
         sizeof(Word);
}
std::size_t wide_shared_bytes(unsigned length, unsigned numbers) {
  return (wide_value_words(length, numbers) + numbers) * sizeof(Word);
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
  if (!may_compact || shape.bits == 0 || shape.reduces_sums || shape.wraps) return 0;
  return arith::compact_limbs_for_bits(shape.bits, shape.width);
}

unsigned RingPolicy::wide_numbers(const tables::ModulusShape& shape) const {
  if (!shape.may_be_wide || shape.width <= rns::kMaxWidth || !allows_rns(shape)) return 0;
  const unsigned length = tables::RecordForm::wide_rns(shape.bits).wide_length;
  unsigned most = 0;
  for (const unsigned numbers : kWideNumbers) {
    if (wide_shared_bytes(length, numbers) <= shared_bytes) most = numbers;
  }
  return most;
}

tables::RecordForm RingPolicy::record_form(const tables::ModulusShape& shape) const {
  if (shape.wraps) return tables::RecordForm::wrapping();
  if (uses_rns(shape)) return tables::RecordForm::rns();
  if (wide_numbers(shape) != 0) return tables::RecordForm::wide_rns(shape.bits);
  const unsigned compact = compact_limbs(shape);
  return {(compact != 0 ? compact : shape.width) * arith::kWordBits};
}

Launcher::Launcher(const RingPolicy& policy, const backend::Pipeline& pipeline,
                   const backend::Stage& stage, arith::RnsForm form)
    : policy_(policy), stage_(stage), slots_(stage.formula.slots()) {
  const tables::ModulusShape& shape = pipeline.shape(stage);
  const unsigned width = stage.formula.width();
  length_ = tables::RecordFormat(policy.record_form(shape), shape).length();
  if (stage.routine != arith::Routine::none) {
    const bool inverts = stage.routine == arith::Routine::invert;
    kernel_ = routine_kernel(stage.routine);
    slots_ = 1;
    slot_words_per_thread_ = inverts ? arith::safegcd_scratch_limbs<std::int32_t>(length_) : 0;
    resident_blocks_ = kResidentLimbThreads / kernel_.max_threads;
    team_ = inverts ? 1 : kEncodingTeam;
  } else if (policy.uses_rns(shape)) {
    const bool laws = form == arith::RnsForm::folded && policy.uses_law_kernel(shape);
    kind_ = Kind::rns;
    kernel_ = !laws         ? rns_kernel_for(policy, width, form)
              : width == 16 ? law_kernel<16>()
                            : law_kernel<32>();
    slot_words_per_thread_ = rns_slot_words_per_thread(width);
    slots_ += arith::rns_own_slots(form);
    team_ = kRnsTeam;
  } else if (const unsigned numbers = policy.wide_numbers(shape)) {
    kind_ = Kind::wide;
    kernel_ = wide_kernel(numbers);
    slots_ += arith::kWideOwnSlots;
    team_ = kWideThreads / numbers;
  } else if (const unsigned limbs = policy.compact_limbs(shape)) {
    kernel_ = compact_kernel(limbs);
    slot_words_per_thread_ = limbs;
    resident_blocks_ = compact_blocks(limbs);
    team_ = 1;
  } else {
    kernel_ = limb_kernel(width);
    slot_words_per_thread_ = arith::limbs_per_thread(width);
    resident_blocks_ = kResidentLimbThreads / kernel_.max_threads;
    team_ = width / slot_words_per_thread_;
  }
}

std::size_t Launcher::block_items(std::size_t items) const {
  const Grid g = grid(items);
  return g.threads / g.team;
}

std::size_t Launcher::wave() const {
  const std::size_t blocks =
      std::max(1U, policy_.multiprocessors * resident_blocks_ / stage_.planes);
  return blocks * (kernel_.max_threads / team_);
}

Launcher::Grid Launcher::grid(std::size_t items) const {
  Grid grid{kernel_.max_threads, 0, 0, team_};
  if (kind_ == Kind::rns) {
    grid.threads = rns_threads(policy_, items * stage_.planes, kernel_.max_threads);
    grid.shared_cells = std::min(slots_ * grid.threads / kWarpSize,
                                 shared_cell_capacity(policy_, stage_.formula.width()));
  } else if (kind_ == Kind::wide) {
    // A small batch spreads over the whole card before blocks grow.
    const auto* numbers = std::ranges::lower_bound(
        kWideNumbers, divide_up(items * stage_.planes, policy_.multiprocessors));
    if (numbers != std::end(kWideNumbers)) grid.team = std::max(team_, kWideThreads / *numbers);
  }
  grid.blocks = static_cast<unsigned>(divide_up(items * grid.team, grid.threads));
  return grid;
}

std::size_t Launcher::slot_words(std::size_t items) const {
  if (kind_ == Kind::wide) {
    // The narrowest blocks have the most padding.
    const std::size_t strips = divide_up(items + kWideThreads / team_, kWideStrip);
    return strips * stage_.planes * slots_ * wide_value_words(length_, kWideStrip);
  }
  const Grid g = grid(items);
  const std::size_t threads = items * team_ + kernel_.max_threads;  // covers a last partial block
  return threads * stage_.planes * slot_words_per_thread_ *
         (slots_ - g.shared_cells * kWarpSize / g.threads);
}

void Launcher::launch(Device& device, arith::Launch launch, Word* slot_memory, cudaStream_t stream,
                      int priority) const {
  const Grid g = grid(launch.items);
  KernelMemory memory{nullptr, nullptr, g.shared_cells, g.team};
  memory.global_slots = slot_memory;
  const void* function = kernel_.function;
  std::size_t shared_bytes = 0;
  if (kind_ == Kind::rns) {
    shared_bytes = table_bytes(launch.width) + g.shared_cells * cell_bytes(launch.width);
  } else if (kind_ == Kind::wide) {
    function = wide_kernel(g.threads / g.team).function;
    shared_bytes = wide_shared_bytes(length_, g.threads / g.team);
  }
  if (shared_bytes != 0) device.allow_all_shared_memory(function);
  if (kind_ != Kind::other || stage_.routine == arith::Routine::encode_rns)
    memory.tables = device.rns_tables(length_);
  void* arguments[] = {&launch, &memory};
  launch_kernel(function, {dim3(g.blocks, stage_.planes), g.threads, shared_bytes}, arguments,
                stream, priority);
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
  const auto slots_that_fit = [&](std::size_t words_each) {
    return static_cast<unsigned>(
        std::min<std::size_t>(slot_bytes / (words_each * sizeof(Word)), arith::Step::kMaxSlots));
  };
  if (launcher.kind_ == Kind::wide) {
    backend::Capacity result{
        {}, slots_that_fit(launcher.slot_words(launcher.wave()) / arith::kWideOwnSlots)};
    for (const unsigned numbers : kWideNumbers) {
      if (numbers > policy.wide_numbers(shape)) break;
      result.gears.push_back({std::size_t{policy.multiprocessors} * numbers,
                              wide_product_seconds(launcher.length_, numbers)});
    }
    return result;
  }
  const unsigned compact = policy.compact_limbs(shape);
  const bool laws = policy.uses_law_kernel(shape);
  const ProductTime time = laws ? law_product_time(shape.width)
                           : launcher.kind_ == Kind::rns
                               ? rns_product_time(shape.width, policy.wgmma)
                           : compact != 0 ? compact_product_time(compact)
                                          : limb_product_time(shape.width, launcher.team_);

  backend::Capacity result{{}, 0, laws || compact != 0};
  const std::size_t step = std::size_t{policy.multiprocessors} * kWarpgroupThreads / launcher.team_;
  for (unsigned groups = 1; groups * step <= launcher.wave(); ++groups) {
    const unsigned fast_slots =
        launcher.kind_ == Kind::rns
            ? shared_slot_capacity(policy, shape.width, groups * kWarpgroupThreads)
            : kCachedSlots;
    result.gears.push_back({groups * step, time.seconds(groups), fast_slots});
  }
  result.slots = slots_that_fit((launcher.wave() * launcher.team_ + launcher.kernel_.max_threads) *
                                launcher.slot_words_per_thread_);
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
