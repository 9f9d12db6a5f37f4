// Curve tasks on the CPU.
#pragma once

#include "backend/curve_program.hpp"
#include "backend/launch.hpp"

namespace residua::cpu {

// Runs every task on the calling thread, and wipes the stack. `use_ifma` needs has_ifma().
void run_curve_program(const backend::CurveProgram& program, const backend::ItemMemory& memory,
                       bool use_ifma);

// These two are compiled for AVX-512. The task is one that runs_in_lanes(), on a special prime.
arith::TableForm ifma_table_form(arith::Prime prime);
void run_in_ifma_lanes(const arith::curve::TaskLaunch& launch);

}  // namespace residua::cpu
