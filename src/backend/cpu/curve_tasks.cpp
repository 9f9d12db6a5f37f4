#include "backend/cpu/curve_tasks.hpp"

#include "backend/cpu/wipe_stack.hpp"
#include "residua/arith/curve/hashing.hpp"
#include "residua/arith/curve/run.hpp"
#include "tables/curves.hpp"

namespace residua::cpu {
namespace {

namespace curve = arith::curve;

// Covers the deepest task, which has P-384's table of points in vectors.
constexpr std::size_t kStackBytes = 40960;

template <int N>
[[gnu::noinline]] void run_in_one_lane(const curve::TaskLaunch& launch) {
  constexpr unsigned kShapes = N == 8    ? ~0U
                               : N == 12 ? curve::shapes_of(arith::Prime::p384)
                                         : curve::shapes_of(arith::Prime::p448);
  curve::run_all_in_lanes<kShapes>(arith::GeneralField<N>(launch.curve.field), launch);
}

[[gnu::noinline]] void run_hashing(const curve::TaskLaunch& launch) {
  for (unsigned item = 0; item < launch.items; ++item) {
    if (launch.task.kind == curve::TaskKind::hash) {
      curve::hash_pieces(launch, item);
    } else {
      curve::DeterministicNonce::derive(launch, item);
    }
  }
}

[[gnu::noinline]] void run_task(const curve::Constants& constants, curve::TaskLaunch& launch,
                                [[maybe_unused]] bool use_ifma) {
  const curve::TaskKind kind = launch.task.kind;
  const auto find_table = [&](arith::TableForm form) {
    if (!reads_base_table(kind)) return;
    launch.base_table = tables::base_table(constants, launch.task.base_window, form).data();
  };
  if (curve::hashes(kind)) return run_hashing(launch);
#ifdef __x86_64__
  if (curve::runs_in_lanes(kind) && use_ifma && constants.is_special) {
    find_table(ifma_table_form(constants.prime));
    return run_in_ifma_lanes(launch);
  }
#endif
  curve::with_words(constants.words, [&]<int N>(std::integral_constant<int, N>) {
    if (!curve::runs_in_lanes(kind)) return curve::run_on_general_field<N>(launch, 0, 1);
    find_table(arith::GeneralField<N>::kTableForm);
    run_in_one_lane<N>(launch);
  });
}

}  // namespace

void run_curve_program(const backend::CurveProgram& program, const backend::ItemMemory& memory,
                       bool use_ifma) {
  curve::TaskLaunch launch = program.launch(memory.columns.data(), memory.items);
  for (const curve::Task& task : program.tasks) {
    launch.task = task;
    run_task(*program.curve, launch, use_ifma);
  }
  wipe_stack<kStackBytes>();
}

}  // namespace residua::cpu
