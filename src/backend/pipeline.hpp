// An operation as back ends see it: formulas run one after another, joined by columns of integers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "residua/arith/algo/formula.hpp"
#include "tables/record.hpp"

namespace residua::backend {

enum class ColumnRole : std::uint8_t {
  input,
  random,   // an input that the back end draws, afresh for each item and attempt
  updated,  // an input that is also an output
  output,
  scratch,  // never leaves the device
};

struct ColumnSpec {
  ColumnRole role;
  unsigned words;       // for each plane
  unsigned planes = 1;  // 1: every plane of a stage sees the same words

  [[nodiscard]] unsigned row_words() const { return words * planes; }
};

// Runs for each item on `planes` consecutive moduli of one shape.
struct Stage {
  arith::Formula formula;
  unsigned first_modulus;
  unsigned planes;

  // For one item, in products of two words: the unit of every cost estimate.
  [[nodiscard]] double work() const {
    return static_cast<double>(formula.products()) * planes * formula.width() * formula.width();
  }
};

struct Pipeline {
  std::vector<tables::ModulusShape> moduli;
  std::vector<ColumnSpec> columns;
  std::vector<Stage> stages;
  bool secret = true;  // whether the columns are wiped after use

  [[nodiscard]] double work() const {
    double total = 0;
    for (const Stage& stage : stages) total += stage.work();
    return total;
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
