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

// The window of the generator's table that a task reads; 0 if it reads none.
inline unsigned base_window(const arith::curve::Task& task) {
  if (task.kind == arith::curve::TaskKind::multiply_base) return arith::curve::kBaseWindow;
  return task.kind == arith::curve::TaskKind::multiply_base_vartime ? task.base_window : 0;
}

}  // namespace residua::backend
