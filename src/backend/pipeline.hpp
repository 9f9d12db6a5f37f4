// An operation as back ends see it: formulas or curve tasks, run in turn and joined by columns of
// integers.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "backend/curve_program.hpp"
#include "residua/arith/algo/formula.hpp"
#include "tables/record.hpp"

namespace residua::backend {

enum class ColumnRole : std::uint8_t {
  common,  // an input with one row for a whole chunk: see Job::fill_common()
  input,
  random,   // an input that the back end draws, afresh for each item and attempt
  updated,  // an input that is also an output
  output,
  scratch,  // never leaves the device
};

struct ColumnSpec {
  ColumnRole role;
  unsigned words;                        // for each plane
  unsigned planes = 1;                   // 1: every plane of a stage sees the same words
  std::vector<arith::Word> ending = {};  // the last words of an input's every row
  bool is_public = false;                // so the host need not wipe it in a secret pipeline

  [[nodiscard]] unsigned row_words() const { return words * planes; }
};

// Runs for each item on `planes` consecutive moduli of one shape.
struct Stage {
  arith::Formula formula;
  unsigned first_modulus;
  unsigned planes;
  // If set, each item's record is its row of this column, and not the job's.
  std::optional<unsigned> record_column = {};
  // A routine has one plane, an empty formula, and these columns as its source, target and flag.
  arith::Routine routine = arith::Routine::none;
  std::array<unsigned, 3> routine_columns = {};

  // The formula's, or what takes about as long as the routine.
  [[nodiscard]] unsigned products() const {
    constexpr unsigned kInversion = 100;
    constexpr unsigned kEncoding = 20;
    if (routine == arith::Routine::none) return formula.products();
    return routine == arith::Routine::invert ? kInversion : kEncoding;
  }
  // For one item, in products of two words: the unit of every cost estimate.
  [[nodiscard]] double work() const {
    return static_cast<double>(products()) * planes * formula.width() * formula.width();
  }
};

struct Pipeline {
  std::vector<tables::ModulusShape> moduli;
  std::vector<ColumnSpec> columns;
  std::vector<Stage> stages;
  bool secret = true;         // whether the columns are wiped after use
  CurveProgram program = {};  // in place of stages

  [[nodiscard]] double work() const {
    double total = program.work();
    for (const Stage& stage : stages) total += stage.work();
    return total;
  }
  [[nodiscard]] bool needs_records() const {
    return std::ranges::any_of(stages, [](const Stage& stage) { return !stage.record_column; });
  }
  [[nodiscard]] const tables::ModulusShape& shape(const Stage& stage) const {
    return moduli[stage.first_modulus];
  }
  // The stage that takes most of the time. There must be one.
  [[nodiscard]] const Stage& main_stage() const {
    return *std::ranges::max_element(stages, {}, &Stage::work);
  }
};

}  // namespace residua::backend
