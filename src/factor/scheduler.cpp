#include "factor/scheduler.hpp"

#include <algorithm>
#include <cmath>

#include "factor/quick.hpp"
#include "residua/error.hpp"

namespace residua::factoring {
namespace {

constexpr double kYoungSeconds = 1;
// Numbers have this long in their order, so that a list of easy ones comes out steadily.
constexpr double kFirstTurnSeconds = 0.1;
constexpr double kDigitsPerLevel = 5;

// A run is set aside once its number is this far ahead of one that waits.
bool is_far_ahead(double seconds, double waiting_seconds) {
  return seconds > 2 + 4 * waiting_seconds;
}

FactorStatus status_at_end(const Record& record) {
  const bool needs_nfs = std::ranges::any_of(
      record.composites, [](const Composite& part) { return part.verdict == Verdict::needs_nfs; });
  return needs_nfs ? FactorStatus::needs_nfs : FactorStatus::depth_reached;
}

// The sigma is given modulo the factor, which names the same curve there.
Discovery discovery_of(const Engine& engine, const OpenRun& run, const ecm::Find& find) {
  const ecm::CurveRange winner{ecm::Family::edwards, run.curves.first + find.curve, 1};
  const std::optional<mpz_class> sigma = ecm::suyama_sigmas(engine, find.factor, winner).front();
  return {FactorMethod::ecm, find.stage, run.curves.b1, run.curves.b2,
          sigma ? decimal(*sigma) : ""};
}

}  // namespace

Scheduler::Scheduler(const Engine& engine, const FactorOptions& options)
    : engine_(engine),
      options_(options),
      crew_(engine, options.cluster != nullptr ? options.cluster->mpi() : nullptr),
      policy_(engine, options, crew_.size()),
      assignments_(crew_.size()),
      sieves_(engine.threads()) {}

void Scheduler::add(Task task) {
  const std::uint64_t index = task.index;
  if (task.seconds < kYoungSeconds) ++young_tasks_;
  changes_.open.insert(index);
  review(entries_.emplace(index, Entry{std::move(task)}).first->second);
}

void Scheduler::step(bool wait) {
  for (Crew::Answer& answer : crew_.receive(wait)) on_report(answer.rank, answer.report);
  collect_pm1();
  for (const SievePool::Event& event : sieves_.poll(entries_.size())) on_sieve(event);
  for (unsigned rank = 0; rank < crew_.size() && !queue_.empty(); ++rank) {
    if (!assignments_[rank]) assign(rank);
  }
}

void Scheduler::recall() {
  recalled_ = true;
  for (auto next = entries_.begin(); next != entries_.end();) review((next++)->second);
  while (!entries_.empty()) step(true);
}

void Scheduler::abandon(std::uint64_t index) {
  Entry& ending = entries_.at(index);
  dequeue(ending);
  sieves_.cancel(index);
  if (pm1_ && pm1_task_ == index) pm1_->cancel();
  if (ending.task.seconds < kYoungSeconds) --young_tasks_;
  entries_.erase(index);
}

Scheduler::Entry* Scheduler::entry(std::uint64_t index) {
  const auto found = entries_.find(index);
  return found == entries_.end() ? nullptr : &found->second;
}

Task* Scheduler::find(std::uint64_t index) {
  Entry* found = entry(index);
  return found != nullptr ? &found->task : nullptr;
}

std::optional<FactorProgress> Scheduler::progress() const {
  auto found = entries_.find(latest_task_);
  if (found == entries_.end()) found = entries_.begin();
  if (found == entries_.end()) return std::nullopt;
  const Task& task = found->second.task;
  FactorProgress progress{task.index, task.record.summary(FactorStatus::unfinished)};
  const Composite& part = *std::ranges::min_element(task.record.composites, {}, &Composite::value);
  const ecm::Depth depth = task.record.present_depth(part);
  progress.so_far.level = depth.level();
  progress.sieving = sieves_.number(task.index) != nullptr;
  if (progress.sieving) {
    progress.seconds_left = sieves_.seconds_left(task.index);
  } else {
    const double levels = std::floor(progress.so_far.level / kDigitsPerLevel) + 1;
    progress.next_level = std::min(levels * kDigitsPerLevel, options_.digits);
    progress.seconds_left = policy_.seconds_to_level(part.value, depth, progress.next_level);
  }
  return progress;
}

void Scheduler::charge(Task& task, double seconds) {
  if (task.seconds < kYoungSeconds && task.seconds + seconds >= kYoungSeconds) --young_tasks_;
  task.seconds += seconds;
  task.record.seconds += seconds;
  changes_.open.insert(task.index);
}

void Scheduler::split(Task& task, std::span<const mpz_class> divisors,
                      const std::function<Discovery(std::size_t)>& describe) {
  const Stopwatch stopwatch;
  if (!task.record.split(divisors, describe)) return;
  try_quick_methods(task.record);
  task.has_new_factor = true;
  charge(task, stopwatch.seconds());
}

bool Scheduler::must_pause(const Task& task) const {
  return recalled_ || task.seconds_left(options_) <= 0;
}

// After any change to a task: queues it, leaves it to what is in progress, or ends it.
void Scheduler::review(Entry& entry) {
  Task& task = entry.task;
  Record& record = task.record;
  dequeue(entry);
  for (std::size_t i = record.open_runs.size(); i-- > 0;) {
    const OpenRun& run = record.open_runs[i];
    if (!run.taken && !policy_.is_worth_finishing(record, run)) record.close_run(run.curves.first);
  }
  if (const mpz_class* sieved = sieves_.number(task.index)) {
    if (!must_pause(task) && record.composite(*sieved) != nullptr) return;
    sieves_.cancel(task.index);
  }

  const bool has_work =
      policy_.next_run(record) != nullptr || policy_.next_target(record) != nullptr;
  if (record.composites.empty()) {
    while (!record.open_runs.empty()) record.close_run(record.open_runs.back().curves.first);
    task.status = FactorStatus::complete;
  } else if (has_work && !must_pause(task)) {
    return enqueue(entry);
  } else if (entry.workers != 0) {
    return;
  } else if (!has_work) {
    task.status = status_at_end(record);
  } else if (!recalled_) {
    task.status = FactorStatus::timed_out;
  }
  changes_.ended.push_back(std::move(task));
  abandon(changes_.ended.back().index);
}

void Scheduler::dequeue(Entry& entry) {
  if (entry.place_in_queue) queue_.erase({*entry.place_in_queue, entry.task.index});
  entry.place_in_queue.reset();
}

// Work that is under way counts too, so that several workers spread over several numbers.
void Scheduler::enqueue(Entry& entry) {
  double seconds = std::max(entry.task.seconds, kFirstTurnSeconds);
  for (const std::optional<Assignment>& assignment : assignments_) {
    if (assignment && assignment->index == entry.task.index) {
      seconds += std::max(assignment->planned_seconds, 1e-3);
    }
  }
  entry.place_in_queue = seconds;
  queue_.emplace(seconds, entry.task.index);
}

void Scheduler::assign(unsigned rank) {
  Entry& chosen = entries_.at(queue_.begin()->second);
  Task& task = chosen.task;
  ++chosen.workers;
  if (OpenRun* run = policy_.next_run(task.record)) {
    assignments_[rank] = Assignment{task.index, run->n};
    start_run(rank, task, *run);
  } else {
    const Composite& part = *policy_.next_target(task.record);
    assignments_[rank] = Assignment{task.index, part.value};
    send(rank, policy_.plan_order(task, part));
  }
  review(chosen);
}

void Scheduler::send(unsigned rank, Order order) {
  assignments_[rank]->last_order = order.kind;
  crew_.send(rank, std::move(order));
}

void Scheduler::start_run(unsigned rank, Task& task, OpenRun& run) {
  run.taken = true;
  run.curves.rank = rank;
  assignments_[rank]->first_curve = run.curves.first;
  latest_task_ = task.index;
  send(rank, {.kind = Order::Kind::start, .run = run});
}

void Scheduler::on_report(unsigned rank, Report& report) {
  if (!report.error.empty()) {
    const std::string who = rank == 0 ? "" : "rank " + std::to_string(rank) + ": ";
    throw Error(ErrorCode::internal, who + report.error);
  }
  Entry* owner = entry(assignments_[rank]->index);
  if (owner == nullptr) return assignments_[rank].reset();

  Task& task = owner->task;
  if (sieves_.number(task.index) == nullptr) charge(task, report.seconds / owner->workers);
  const bool planned = assignments_[rank]->last_order == Order::Kind::plan;
  if (planned ? on_plan(rank, task, report) : on_advance(rank, task, report)) {
    offer_pm1(task, *assignments_[rank]);
  } else {
    assignments_[rank].reset();
    --owner->workers;
  }
  review(*owner);
}

bool Scheduler::on_plan(unsigned rank, Task& task, const Report& report) {
  Assignment& assignment = *assignments_[rank];
  Composite* part = task.record.composite(assignment.n);
  if (part == nullptr || must_pause(task) || sieves_.number(task.index) != nullptr ||
      !policy_.wants_curves(task.record, *part)) {
    return false;
  }
  const Policy::Choice choice = policy_.choose(task, *part, report.seconds_per_factor);
  if (choice == Policy::Choice::sieve) {
    sieves_.add(task.index, part->value, policy_.sieve_seconds(part->value));
  }
  if (choice != Policy::Choice::curves) return false;

  const ecm::Plan& plan = report.plan;
  if (next_curve_ == 0) next_curve_ = ecm::random_first_curve();
  task.record.open_runs.push_back(
      {part->value, {next_curve_, plan.curves, plan.bounds.b1, plan.bounds.b2}});
  next_curve_ += plan.curves;
  assignment.planned_seconds = plan.seconds;
  assignment.on_gpu = report.on_gpu;
  start_run(rank, task, task.record.open_runs.back());
  return true;
}

bool Scheduler::on_advance(unsigned rank, Task& task, Report& report) {
  Assignment& assignment = *assignments_[rank];
  OpenRun& run = task.record.run(assignment.first_curve);
  run.curves.done = report.done;
  if (!report.snapshot.empty()) {
    run.snapshot = std::move(report.snapshot);
    assignment.since_snapshot.restart();
  }
  std::vector<mpz_class> divisors(report.finds.size());
  std::ranges::transform(report.finds, divisors.begin(), &ecm::Find::factor);
  split(task, divisors, [&](std::size_t i) { return discovery_of(engine_, run, report.finds[i]); });

  if (report.done >= 1 || !policy_.is_worth_finishing(task.record, run)) {
    task.record.close_run(assignment.first_curve);
    return false;
  }
  if (assignment.last_order == Order::Kind::park) {
    run.taken = false;
    return false;
  }
  const bool yields = !queue_.empty() && is_far_ahead(task.seconds, queue_.begin()->first);
  send(rank, {.kind = must_pause(task) || yields ? Order::Kind::park : Order::Kind::advance,
              .wants_snapshot = !options_.checkpoint.empty() &&
                                assignment.since_snapshot.seconds() + report.seconds >=
                                    options_.checkpoint_seconds});
  return true;
}

void Scheduler::on_sieve(const SievePool::Event& event) {
  Entry& owner = entries_.at(event.task);
  Task& task = owner.task;
  charge(task, event.seconds);
  if (!assignments_[0]) latest_task_ = task.index;
  split(task, event.divisors, [](std::size_t) { return Discovery{FactorMethod::sieve}; });
  if (Composite* part = event.ended ? task.record.composite(event.n) : nullptr) {
    part->verdict = Verdict::unsievable;
    if (!std::exchange(warned_of_sieve_, true) && options_.on_warning) {
      options_.on_warning("going on without the quadratic sieve: " + event.failure);
    }
  }
  review(owner);
}

void Scheduler::offer_pm1(Task& task, const Assignment& assignment) {
  const Composite* part = task.record.composite(assignment.n);
  if (pm1_ || part == nullptr) return;
  const double seconds = task.record.seconds + assignment.planned_seconds;
  const std::uint64_t b1 = policy_.pm1_target(part->value, seconds, assignment.on_gpu);
  if (!pm1_is_due(part->pm1, b1)) return;
  pm1_ = std::make_unique<BackgroundPm1>(*part, b1);
  pm1_task_ = task.index;
}

void Scheduler::collect_pm1() {
  if (!pm1_ || pm1_->result() == nullptr) return;
  const std::unique_ptr<BackgroundPm1> ended = std::move(pm1_);
  Entry* owner = entry(pm1_task_);
  if (owner == nullptr) return;
  const Pm1Result& result = *ended->result();
  for (Composite& part : owner->task.record.composites) {
    if (ended->n() % part.value == 0) part.pm1 = result.state;
  }
  split(owner->task, {&result.divisor, 1}, [&](std::size_t) { return result.found; });
  review(*owner);
}

}  // namespace residua::factoring
