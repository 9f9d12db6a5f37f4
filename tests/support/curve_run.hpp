// A curve program with its memory, for tests that set and read its cells themselves.
#pragma once

#include <vector>

#include "backend/cpu/curve_tasks.hpp"
#include "backend/pipeline.hpp"

namespace residua::test {

class CurveRun {
 public:
  using Cell = arith::curve::Cell;

  CurveRun(const backend::Pipeline& pipeline, std::size_t items)
      : program(pipeline.program), memory_{items, {}, nullptr} {
    for (const backend::ColumnSpec& spec : pipeline.columns) {
      const bool is_common = spec.role == backend::ColumnRole::common;
      std::vector<arith::Word>& words = columns_.emplace_back((is_common ? 1 : items) * spec.words);
      memory_.columns[columns_.size() - 1] = {words.data(), is_common ? 0 : spec.words, 0};
    }
  }

  [[nodiscard]] std::span<arith::Word> cell(Cell name, std::size_t item = 0) const {
    const auto place = program.cells[static_cast<unsigned>(name)];
    const arith::Column& column = memory_.columns[place.column];
    return {column.base + item * column.item_stride + place.offset,
            name == Cell::outcome ? 1 : program.curve->words};
  }
  [[nodiscard]] arith::curve::Outcome outcome(std::size_t item) const {
    return static_cast<arith::curve::Outcome>(cell(Cell::outcome, item)[0]);
  }

  void run(bool use_ifma = false) const { cpu::run_curve_program(program, memory_, use_ifma); }

  backend::CurveProgram program;

 private:
  std::vector<std::vector<arith::Word>> columns_;
  backend::ItemMemory memory_;
};

}  // namespace residua::test
