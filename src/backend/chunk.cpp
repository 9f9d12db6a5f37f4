#include "backend/chunk.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "support/random.hpp"

namespace residua::backend {
namespace {

constexpr std::size_t kPointerWords = sizeof(std::uintptr_t) / sizeof(Word);

arith::Column column_at(Word* base, const ColumnSpec& spec) {
  return {base, spec.role == ColumnRole::common ? 0 : spec.row_words(),
          spec.planes > 1 ? spec.words : 0};
}

}  // namespace

Plan::Plan(Job& planned_job, Worklist& worklist, const RecordHome& record_home, Pipeline stages)
    : job(planned_job),
      work(worklist),
      home(record_home),
      pipeline(std::move(stages)),
      layout(home, pipeline.moduli) {
  if (job.shares_moduli() && pipeline.needs_records()) {
    shared_records = job.moduli(work.all()[0]).records(home, layout);
  }
}

ChunkLayout::ChunkLayout(const Plan& plan, std::size_t items)
    : records_start(plan.job.shares_moduli() ? 0 : aligned(items * kPointerWords)),
      end(records_start +
          (plan.job.has_transient_moduli() ? aligned(items * plan.layout.words) : 0)) {
  const auto place = [&](ColumnRole role) {
    for (std::size_t i = 0; i < plan.pipeline.columns.size(); ++i) {
      if (plan.pipeline.columns[i].role != role) continue;
      column_start[i] = end;
      end +=
          aligned((role == ColumnRole::common ? 1 : items) * plan.pipeline.columns[i].row_words());
    }
    return end;
  };
  place(ColumnRole::common);
  place(ColumnRole::input);
  outputs_start = place(ColumnRole::random);
  inputs_end = place(ColumnRole::updated);
  outputs_end = place(ColumnRole::output);
  place(ColumnRole::scratch);
}

Chunk::Chunk(const Plan& plan, ItemRun items, Word* host, Word* device)
    : plan_(plan),
      items_(items),
      layout_(plan, items.size()),
      host_(host),
      device_(device),
      pending_(items.size(), 1) {
  for (std::size_t i = 0; i < plan.pipeline.columns.size(); ++i) {
    const ColumnSpec& spec = plan.pipeline.columns[i];
    if (spec.role != ColumnRole::scratch) {
      host_columns_[i] = column_at(host + layout_.column_start[i], spec);
    }
  }
}

Moduli::Records Chunk::own_records(std::size_t row) const {
  if (!plan_.job.has_transient_moduli()) {
    return plan_.job.moduli(items_[row]).records(plan_.home, plan_.layout);
  }
  const std::size_t start = layout_.records_start + row * plan_.layout.words;
  const std::span records(host_ + start, plan_.layout.words);
  std::ranges::fill(records, 0);
  return {device_ + start, plan_.layout.encode(plan_.job.transient_moduli(items_[row]), records)};
}

void Chunk::fill(std::size_t first, std::size_t count) {
  const bool each_has_records = !plan_.job.shares_moduli() && !plan_.pipeline.stages.empty();
  for (std::size_t row = first; row < first + count; ++row) {
    const std::size_t item = items_[row];
    Moduli::Records records = plan_.shared_records;
    if (each_has_records) {
      records = own_records(row);
      std::memcpy(host_ + row * kPointerWords, static_cast<const void*>(&records.words),
                  sizeof records.words);
    }
    const Fill outcome =
        records.usable ? plan_.job.fill(item, Row(host_columns_, row)) : Fill::declined;
    if (outcome == Fill::declined) plan_.work.put_back(item);
    if (outcome != Fill::ready) pending_[row] = 0;
  }

  for (std::size_t i = 0; i < plan_.pipeline.columns.size(); ++i) {
    const ColumnSpec& spec = plan_.pipeline.columns[i];
    const arith::Column& column = host_columns_[i];
    for (std::size_t row = first; row < first + count && !spec.ending.empty(); ++row) {
      std::ranges::copy_backward(spec.ending, column.base + (row + 1) * column.item_stride);
    }
    if (spec.role == ColumnRole::common && first == 0) plan_.job.fill_common(Row(host_columns_, 0));
    if (spec.role != ColumnRole::random) continue;
    secret_random(column.base + first * column.item_stride,
                  count * column.item_stride * sizeof(Word));
  }
}

void Chunk::drain(std::size_t first, std::size_t count) {
  for (std::size_t row = first; row < first + count; ++row) {
    if (pending_[row] == 0) continue;
    const Row words(host_columns_, row);
    if (plan_.job.was_declined(words)) {
      plan_.work.put_back(items_[row]);
    } else if (!plan_.job.drain(items_[row], words)) {
      plan_.work.report_fault(items_[row]);
    }
    pending_[row] = 0;
  }
  wipe_rows(first, count);
}

void Chunk::abandon() {
  wipe_rows(0, size());
  for (std::size_t row = 0; row < size(); ++row) {
    if (std::exchange(pending_[row], 0) != 0) plan_.work.put_back(items_[row]);
  }
}

void Chunk::wipe_rows(std::size_t first, std::size_t count) {
  if (!plan_.pipeline.secret) return;
  if (plan_.job.has_transient_moduli()) {
    const std::size_t words = plan_.layout.words;
    wipe(host_ + layout_.records_start + first * words, count * words * sizeof(Word));
  }
  for (std::size_t i = 0; i < plan_.pipeline.columns.size(); ++i) {
    const ColumnSpec& spec = plan_.pipeline.columns[i];
    const arith::Column& column = host_columns_[i];
    if (spec.is_public) continue;
    const bool has_common = spec.role == ColumnRole::common && first == 0;
    wipe(column.base + first * column.item_stride,
         (has_common ? spec.words : count * column.item_stride) * sizeof(Word));
  }
}

bool Chunk::blocks_share_moduli(std::size_t block) const {
  if (plan_.job.shares_moduli()) return true;
  for (std::size_t first = 0; first < size(); first += block) {
    // The pointers are all equal if they equal themselves shifted by one.
    const Word* pointers = host_ + first * kPointerWords;
    const std::size_t words = (std::min(block, size() - first) - 1) * kPointerWords;
    if (!std::equal(pointers, pointers + words, pointers + kPointerWords)) return false;
  }
  return true;
}

ItemMemory Chunk::memory() const {
  ItemMemory memory{size(), {}, plan_.shared_records.words};
  if (!plan_.job.shares_moduli()) memory.records = reinterpret_cast<const Word* const*>(device_);
  for (std::size_t i = 0; i < plan_.pipeline.columns.size(); ++i) {
    memory.columns[i] = column_at(device_ + layout_.column_start[i], plan_.pipeline.columns[i]);
  }
  return memory;
}

}  // namespace residua::backend
