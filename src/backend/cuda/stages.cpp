#include "backend/cuda/stages.hpp"

#include <algorithm>
#include <cstring>

#include "backend/chunk.hpp"
#include "backend/cuda/curve_launcher.hpp"

namespace residua::cuda {
namespace {

std::size_t words_of_steps(const backend::Stage& stage) {
  return backend::ChunkLayout::aligned(stage.formula.steps().size() * sizeof(arith::Step) /
                                       sizeof(Word));
}

}  // namespace

Stages::Stages(const RingPolicy& policy, const backend::Pipeline& pipeline,
               const backend::RecordLayout& layout)
    : policy_(policy), pipeline_(pipeline), layout_(layout) {
  for (const backend::Stage& stage : pipeline.stages) step_words_ += words_of_steps(stage);
}

Launcher Stages::launcher(const backend::Stage& stage, bool folded) const {
  const bool folds = folded && !stage.record_column && policy_.folds(pipeline_.shape(stage));
  return {policy_, pipeline_, stage, folds ? arith::RnsForm::folded : arith::RnsForm::general};
}

void Stages::write_steps(Word* host) const {
  for (const backend::Stage& stage : pipeline_.stages) {
    const std::span<const arith::Step> steps = stage.formula.steps();
    if (!steps.empty()) std::memcpy(host, steps.data(), steps.size_bytes());
    host += words_of_steps(stage);
  }
}

std::size_t Stages::slot_words(std::size_t items) const {
  std::size_t words = 0;
  for (const backend::Stage& stage : pipeline_.stages) {
    for (const bool folded : {true, false})
      words = std::max(words, launcher(stage, folded).slot_words(items));
  }
  return words;
}

std::size_t Stages::wave() const {
  if (pipeline_.stages.empty()) return curve_wave(pipeline_.program, policy_.multiprocessors);
  return launcher(pipeline_.main_stage(), true).wave();
}

void Stages::launch(Device& device, const Flight& flight, const backend::ItemMemory& memory,
                    Word* slots, const std::function<bool(std::size_t)>& blocks_share) const {
  if (pipeline_.stages.empty())
    return launch_curve_program(device, flight, pipeline_.program, memory);
  const Word* steps = flight.device();
  for (const backend::Stage& stage : pipeline_.stages) {
    arith::Launch launch = launch_of(stage, layout_, memory);
    launch.steps = reinterpret_cast<const arith::Step*>(steps);
    const bool main = &stage == &pipeline_.main_stage();
    const bool folded = policy_.folds(pipeline_.shape(stage)) &&
                        blocks_share(launcher(stage, true).block_items(memory.items));
    launcher(stage, folded)
        .launch(device, launch, slots, flight.stream(), main ? kMainPriority : kShortPriority);
    if (main) check(cudaEventRecord(flight.event(), flight.stream()));
    steps += words_of_steps(stage);
  }
}

}  // namespace residua::cuda
