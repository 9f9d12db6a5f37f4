#include "factor/worker.hpp"

#include <algorithm>

#include "factor/sieve_model.hpp"
#include "factor/stopwatch.hpp"
#include "residua/error.hpp"
#include "support/mpz_words.hpp"

namespace residua::factoring {
namespace {

// A number that needs one more run usually needs several longer ones, which repay a GPU's start.
constexpr double kOutlook = 10;

}  // namespace

Report Worker::obey(const Order& order) {
  const Stopwatch stopwatch;
  Report report;
  try {
    if (order.kind == Order::Kind::plan) {
      plan(order, report);
    } else {
      if (order.kind == Order::Kind::start) start(order.run);
      advance(order, report);
    }
  } catch (const std::exception& error) {
    report.error = error.what();
  }
  report.seconds = stopwatch.seconds();
  return report;
}

void Worker::plan(const Order& order, Report& report) {
  run_.reset();
  const std::size_t bits = bit_length(order.run.n);
  ecm::Device device = ecm::Device::choose(engine_, bits, 0);
  if (!device.is_gpu() && order.may_wake_gpu) {
    const double outlook = kOutlook * ecm::plan_run(device, order.depth, order.goal).seconds;
    device = ecm::Device::choose(engine_, bits, std::min(outlook, order.goal.max_seconds));
  }
  report.plan = ecm::plan_run(device, order.depth, order.goal);
  const bool is_bounded = order.goal.max_digits < ecm::Goal{}.max_digits ||
                          order.goal.max_seconds < ecm::Goal{}.max_seconds;
  report.seconds_per_factor = curve_seconds_per_factor(
      bits, order.depth, is_bounded ? ecm::plan_run(device, order.depth) : report.plan);
  report.on_gpu = device.is_gpu();
}

void Worker::start(const OpenRun& open) {
  if (!open.snapshot.empty()) {  // no plan has come before it to start a GPU
    const std::size_t bits = bit_length(open.n);
    const double seconds = ecm::Device::cpu(engine_, bits)
                               .seconds(ecm::Family::edwards, open.curves.count, open.bounds());
    ecm::Device::choose(engine_, bits, seconds * (1 - open.curves.done));
  }
  const ecm::CurveRange range{ecm::Family::edwards, open.curves.first, open.curves.count};
  run_.emplace(engine_, open.n, range, open.bounds());
  if (!open.snapshot.empty() && !run_->restore(open.snapshot)) {
    throw Error(ErrorCode::bad_checkpoint, "the checkpoint of " + decimal(open.n) +
                                               " is damaged: its curves cannot be resumed");
  }
}

void Worker::advance(const Order& order, Report& report) {
  if (!run_) throw Error(ErrorCode::internal, "there is no run to advance");
  const bool parks = order.kind == Order::Kind::park;
  if (!parks && run_->stage() != 0) report.finds = run_->advance();
  std::ranges::stable_sort(report.finds, std::less(), &ecm::Find::factor);
  const auto same = [](const ecm::Find& a, const ecm::Find& b) { return a.factor == b.factor; };
  report.finds.erase(std::unique(report.finds.begin(), report.finds.end(), same),
                     report.finds.end());

  const bool finished = run_->stage() == 0;
  report.done = finished ? 1 : std::min(run_->progress(), 0.999);
  if (!finished && (parks || order.wants_snapshot)) report.snapshot = run_->snapshot();
}

}  // namespace residua::factoring
