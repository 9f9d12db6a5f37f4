// A curve operation as back ends see it: compiled tasks, and where their cells lie in the columns.
#pragma once

#include <array>
#include <vector>

#include "residua/arith/curve/task.hpp"

namespace residua::backend {

struct CurveProgram {
  struct CellPlace {
    unsigned column;
    unsigned offset;  // in words
  };

  const arith::curve::Constants* curve = nullptr;  // lasts as long as the process
  std::array<CellPlace, arith::curve::kCells> cells = {};
  std::vector<arith::curve::Task> tasks;
  std::size_t longest_message = 0;  // in bytes, whether the tasks hash it or the job does

  // Hashing then outweighs the curve, so threads take items singly.
  [[nodiscard]] bool has_long_messages() const { return longest_message > std::size_t{1} << 16; }

  // The field's products that take about as long as a task, for one item.
  [[nodiscard]] unsigned products(const arith::curve::Task& task) const;
  [[nodiscard]] unsigned products() const;
  // In the unit of Stage::work().
  [[nodiscard]] double work() const {
    return tasks.empty() ? 0 : static_cast<double>(products()) * curve->words * curve->words;
  }

  // All that a launch needs but its task and table.
  [[nodiscard]] arith::curve::TaskLaunch launch(const arith::Column* columns,
                                                std::size_t items) const;
};

}  // namespace residua::backend
