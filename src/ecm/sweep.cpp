#include "ecm/sweep.hpp"

#include "ecm/device.hpp"
#include "ecm/parameters.hpp"
#include "ecm/stage1.hpp"
#include "ecm/stage2.hpp"
#include "residua/error.hpp"
#include "support/mpz_words.hpp"

namespace residua::ecm {
namespace {

using backend::ColumnRole;

class SweepJob final : public UncheckedJob {
 public:
  SweepJob(backend::Pipeline pipeline, unsigned width, std::span<const mpz_class* const> numbers,
           const Rows& parameters, const SweepFind& found)
      : UncheckedJob(std::move(pipeline)),
        width_(width),
        numbers_(numbers),
        parameters_(parameters),
        found_(found) {}

  [[nodiscard]] bool shares_moduli() const override { return false; }
  [[nodiscard]] const backend::Moduli& moduli(std::size_t /*item*/) const override {
    throw Error(ErrorCode::internal, "a sweep keeps no moduli");
  }
  [[nodiscard]] bool has_transient_moduli() const override { return true; }
  [[nodiscard]] std::vector<tables::Modulus> transient_moduli(std::size_t item) const override {
    std::vector<tables::Modulus> one;
    one.push_back(describe(*numbers_[item / parameters_.count()], width_));
    return one;
  }

  backend::Fill fill(std::size_t item, backend::Row row) override {
    std::ranges::copy(parameters_[item % parameters_.count()], row[kParameterColumn].begin());
    return backend::Fill::ready;
  }

  // Stage 2's product is a multiple of whatever stage 1 found.
  bool drain(std::size_t item, backend::Row row) override {
    const std::size_t index = item / parameters_.count();
    const mpz_class& n = *numbers_[index];
    thread_local mpz_class factor;
    const auto take_gcd = [&](Field field) {
      assign_words(factor, row[field.column].subspan(std::size_t{field.index} * width_, width_));
      factor = gcd(factor, n);
    };
    take_gcd(kProduct);
    if (factor == 1) return true;
    if (factor == n) take_gcd(kPointZ);
    found_(index, factor != 1 ? factor : n);
    return true;
  }

 private:
  unsigned width_;
  std::span<const mpz_class* const> numbers_;
  const Rows& parameters_;
  const SweepFind& found_;
};

}  // namespace

void sweep(const Engine& engine, std::span<const mpz_class* const> numbers, std::size_t bits,
           CurveRange curves, Bounds bounds, const SweepFind& found) {
  const std::size_t lanes = numbers.size() * curves.count;
  const Gpus gpus = gpus_for(engine, bits, lanes, curve_products(curves.family, bounds));
  tables::ModulusShape shape = shape_for(bits);
  shape.limbs_only = true;  // an RNS record would cost the host more than the ring saves
  const unsigned width = shape.width;
  const backend::Capacity capacity = capacity_of(engine.runtime(), gpus, shape);

  // These parameters are the same modulo every number.
  const Parameters parameters((mpz_class(1) << bits) - 1, curves);
  std::vector<arith::Formula> formulas;
  formulas.push_back(parameters.setup_formula());
  formulas.push_back(stage1_formula(width, curves.family, stage1_scalar(1, bounds.b1), capacity));
  formulas.push_back(stage2_formula(width, {bounds.b1, bounds.b2}, capacity, lanes));
  SweepJob job(pipeline_of(shape,
                           {{ColumnRole::input, parameters.rows().words()},
                            {ColumnRole::output, kPointFields * width},
                            {ColumnRole::scratch, kCurveFields * width},
                            {ColumnRole::output, width}},
                           std::move(formulas)),
               width, numbers, parameters.rows(), found);
  engine.runtime().run_on(gpus, job, {0, lanes});
}

}  // namespace residua::ecm
