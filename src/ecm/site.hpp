// A number, and the devices that run formulas modulo it.
#pragma once

#include <gmpxx.h>

#include <memory>
#include <span>

#include "ecm/columns.hpp"
#include "engine/runtime.hpp"

namespace residua::ecm {

using arith::Word;
using Gpus = std::vector<backend::Backend*>;

// For public numbers of up to this length. The width is the same on every device.
tables::ModulusShape shape_for(std::size_t bits);
tables::Modulus describe(const mpz_class& n, unsigned width);

// Of the GPUs together or, with none, of the CPU. It has no gears if a GPU cannot take the shape.
backend::Capacity capacity_of(engine::Runtime& runtime, const Gpus& gpus,
                              const tables::ModulusShape& shape);

// Runs the formulas in turn, on one public modulus.
backend::Pipeline pipeline_of(const tables::ModulusShape& shape,
                              std::vector<backend::ColumnSpec> columns,
                              std::vector<arith::Formula> formulas);

// A column in host memory. It starts uninitialised.
class Rows {
 public:
  Rows() = default;
  Rows(std::size_t count, unsigned words)
      : count_(count), words_(words), data_(new Word[count * words]) {}

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] unsigned words() const { return words_; }
  [[nodiscard]] std::span<Word> all() const { return {data_.get(), count_ * words_}; }
  std::span<Word> operator[](std::size_t row) const { return all().subspan(row * words_, words_); }
  [[nodiscard]] Rows copy(std::size_t first, std::size_t count) const;

 private:
  std::size_t count_ = 0;
  unsigned words_ = 0;
  std::unique_ptr<Word[]> data_;
};

class Site {
 public:
  // With no GPUs, or none that can take n, the CPU does the work.
  Site(engine::Runtime& runtime, const mpz_class& n, Gpus gpus);

  [[nodiscard]] const mpz_class& n() const { return n_; }
  [[nodiscard]] unsigned width() const { return shape_.width; }
  [[nodiscard]] const backend::Capacity& capacity() const { return capacity_; }
  [[nodiscard]] bool on_gpu() const { return !gpus_.empty(); }
  [[nodiscard]] engine::Runtime& runtime() const { return runtime_; }

  [[nodiscard]] Rows rows(std::size_t count, unsigned fields) const {
    return {count, fields * width()};
  }
  [[nodiscard]] std::span<Word> field(const Rows& rows, std::size_t row, Field field) const {
    return rows[row].subspan(std::size_t{field.index} * width(), width());
  }

  // What the formulas do with a column; without rows, nothing.
  struct Use {
    const Rows* rows = nullptr;
    backend::ColumnRole role = backend::ColumnRole::scratch;
  };
  // Runs the formulas on each of `count` rows. `uses` are in the order of the columns.
  void run(std::vector<arith::Formula> formulas, std::size_t count, std::vector<Use> uses) const;

 private:
  engine::Runtime& runtime_;
  mpz_class n_;
  tables::ModulusShape shape_;
  backend::Moduli moduli_;
  Gpus gpus_;
  backend::Capacity capacity_;
};

// A job that no check can fail: a wrong value only misses a factor.
class UncheckedJob : public backend::Job {
 public:
  explicit UncheckedJob(backend::Pipeline pipeline) : pipeline_(std::move(pipeline)) {}

  [[nodiscard]] backend::Pipeline pipeline(const backend::Backend& backend,
                                           std::size_t count) const final;
  void give_up(std::size_t item) final;

 private:
  backend::Pipeline pipeline_;
};

}  // namespace residua::ecm
