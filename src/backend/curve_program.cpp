#include "backend/curve_program.hpp"

#include <algorithm>

namespace residua::backend {

using arith::curve::TaskKind;

unsigned CurveProgram::products(const arith::curve::Task& task) const {
  const unsigned bits = curve->scalar_bits;
  switch (task.kind) {
    case TaskKind::multiply_point:
      return 11 * bits;
    case TaskKind::multiply_base:
    case TaskKind::multiply_base_vartime:
      return 12 * curve->windows(task.base_window);
    case TaskKind::rfc6979:
      return bits;
    default:
      // A byte takes about as long to hash as a product takes.
      const bool hashes_message = std::ranges::any_of(task.pieces, [](arith::curve::Piece piece) {
        return piece.cell == arith::curve::Cell::message;
      });
      return 30 +
             (hashes_message && !has_long_messages() ? static_cast<unsigned>(longest_message) : 0);
  }
}

unsigned CurveProgram::products() const {
  unsigned total = 0;
  for (const arith::curve::Task& task : tasks) total += products(task);
  return total;
}

arith::curve::TaskLaunch CurveProgram::launch(const arith::Column* columns,
                                              std::size_t items) const {
  arith::curve::TaskLaunch result{*curve, {}, static_cast<std::uint32_t>(items), nullptr, {}};
  for (unsigned i = 0; i < arith::curve::kCells; ++i) {
    const arith::Column& column = columns[cells[i].column];
    result.cells[i] = {column.base + cells[i].offset, column.item_stride};
  }
  return result;
}

}  // namespace residua::backend
