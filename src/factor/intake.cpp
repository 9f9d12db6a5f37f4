#include "factor/intake.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/runtime.hpp"
#include "expression/expression.hpp"
#include "factor/quick.hpp"
#include "factor/small.hpp"
#include "factor/stopwatch.hpp"
#include "residua/error.hpp"
#include "support/mpz_words.hpp"

namespace residua::factoring {
namespace {

constexpr std::size_t kMinBatch = 32;
constexpr std::size_t kFirstBatchPerThread = 1024;
constexpr std::size_t kMaxBatch = std::size_t{1} << 18;
constexpr std::size_t kGrain = 512;
constexpr double kPrepareSeconds = 0.2;

// A fuller batch uses the device better, but factor_small() breaks off after about ten seconds.
std::size_t next_batch_size(std::size_t size, double seconds) {
  if (seconds > 8) return std::max(size / 4, kMinBatch);
  if (seconds > 3) return size;
  return std::min(size * (seconds < 1 ? 4 : 2), kMaxBatch);
}

// The quick methods and a primality test, roughly.
double preparation_seconds(std::size_t bits) {
  return 2e-3 * (1 + std::pow(static_cast<double>(bits) / 512, 2));
}

void write_result(const mpz_class& n, const std::vector<mpz_class>& primes, Factorization& row) {
  row.status = FactorStatus::complete;
  row.number = decimal(n);
  row.factors.reserve(primes.size());
  for (std::size_t i = 0; i < primes.size(); ++i) {
    if (i > 0 && primes[i] == primes[i - 1]) {
      ++row.factors.back().multiplicity;
    } else {
      row.factors.push_back({decimal(primes[i]), 1, true, {FactorMethod::batch}});
    }
  }
}

void apply(const SmallResult& result, Record& record) {
  for (const auto* parts : {&result.primes, &result.composites}) {
    record.split(*parts, [](std::size_t) { return Discovery{FactorMethod::batch}; });
  }
}

bool is_small(const mpz_class& n) { return n > 0 && bit_length(n) <= kMaxSmallBits; }

// What all these composites have had.
ecm::Depth common_depth(const std::vector<Task>& tasks) {
  ecm::Depth curves;
  curves.finds.fill(HUGE_VAL);
  double credit = kMaxFactorDigits;
  for (const Task& task : tasks) {
    for (const Composite& part : task.record.composites) {
      std::ranges::transform(curves.finds, part.curves.finds, curves.finds.begin(),
                             [](double a, double b) { return std::min(a, b); });
      credit = std::min(credit, part.credit);
    }
  }
  curves.credit(credit);
  return curves;
}

ecm::Depth difference(ecm::Depth after, const ecm::Depth& before) {
  std::ranges::transform(after.finds, before.finds, after.finds.begin(), std::minus());
  return after;
}

Record first_record(const mpz_class& n, const Journal* journal) {
  Record record(n);
  if (const auto history = journal != nullptr ? journal->history(n) : std::nullopt) {
    record.split(history->divisors, [](std::size_t) { return Discovery{FactorMethod::journal}; });
    for (Composite& part : record.composites) part.credit = history->level;
  }
  try_quick_methods(record);
  return record;
}

}  // namespace

Intake::Intake(const Engine& engine, const FactorOptions& options, Sheet& sheet)
    : engine_(engine),
      options_(options),
      sheet_(sheet),
      batch_size_(std::min(kFirstBatchPerThread * engine.threads(), kMaxBatch)) {}

const mpz_class* Intake::evaluate() {
  batch_.resize(std::min<std::uint64_t>(unevaluated(), batch_size_));
  engine_.runtime().pool().for_each(batch_.size(), kGrain, [&](std::size_t first, std::size_t n) {
    for (std::size_t i = first; i < first + n; ++i) {
      Factorization& row = sheet_[next_ + i];
      try {
        batch_[i] = expression::evaluate(row.number, expression::Dialect::standard);
        if (batch_[i] < 0) throw Error(ErrorCode::invalid_argument, "the number is negative");
      } catch (const Error& error) {
        row.status = FactorStatus::failed;
        row.error = error.what();
        row.number.clear();
        batch_[i] = -1;
      }
    }
  });
  next_ += batch_.size();
  const auto valid = std::ranges::find_if(batch_, [](const mpz_class& n) { return n >= 0; });
  return valid == batch_.end() ? nullptr : &*valid;
}

// Leaves in the batch only the numbers to factor together, and returns their indices.
std::vector<std::uint64_t> Intake::select_small(const Journal* journal) {
  const bool are_many = std::ranges::count_if(batch_, is_small) >= std::ptrdiff_t{kMinBatch};
  std::vector<std::uint64_t> indices;
  std::uint64_t index = next_ - batch_.size();
  for (mpz_class& n : batch_) {
    if (are_many && is_small(n) && (journal == nullptr || !journal->history(n))) {
      batch_[indices.size()].swap(n);
      indices.push_back(index);
    } else if (n >= 0) {
      unprepared_.emplace(bit_length(n), std::pair(index, n));
    }
    ++index;
  }
  batch_.resize(indices.size());
  return indices;
}

Intake::Yield Intake::factor_batch(const Journal* journal) {
  const bool was_full = batch_.size() == batch_size_;
  const std::vector<std::uint64_t> indices = select_small(journal);
  if (indices.empty()) return {};

  const Stopwatch stopwatch;
  const auto count = static_cast<double>(indices.size());
  ecm::Depth before;
  before.credit(options_.done_digits);
  SmallBatch small =
      factor_small(engine_, batch_, options_.digits, stop_for(0, indices.size()), before);
  const ecm::Depth added = difference(small.depth, before);
  const double seconds = stopwatch.seconds();
  const std::size_t suggested = next_batch_size(batch_size_, seconds);
  if (was_full || suggested < batch_size_) batch_size_ = suggested;

  Yield yield;
  std::vector<std::size_t> task_of(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    task_of[i] = yield.tasks.size();
    if (small.results[i].composites.empty()) {
      yield.news.push_back(indices[i]);
    } else {
      yield.tasks.push_back({indices[i], {}, seconds / count});
    }
  }
  yield.journal_lines.resize((indices.size() + kGrain - 1) / kGrain);
  engine_.runtime().pool().for_each(indices.size(), kGrain, [&](std::size_t first, std::size_t n) {
    for (std::size_t i = first; i < first + n; ++i) {
      const SmallResult result = std::move(small.results[i]);  // so that this thread frees it
      if (result.composites.empty()) {
        Factorization& row = sheet_[indices[i]];
        write_result(batch_[i], result.primes, row);
        row.seconds = seconds / count;
        if (journal != nullptr) Journal::format(row, yield.journal_lines[first / kGrain]);
      } else {
        Record& record = yield.tasks[task_of[i]].record;
        record = Record(batch_[i]);
        apply(result, record);
        for (Composite& part : record.composites) part.curves = added;
        yield.tasks[task_of[i]].has_new_factor = record.parts() > 1;
        record.seconds = seconds / count;
        if (journal != nullptr) {
          Journal::format(record.summary(FactorStatus::unfinished),
                          yield.journal_lines[first / kGrain]);
        }
      }
    }
  });
  join_crowd(yield);
  return yield;
}

std::function<bool()> Intake::stop_for(double spent, std::size_t count) const {
  const double limit = (options_.timeout.value_or(HUGE_VAL) - spent) * static_cast<double>(count);
  return [this, limit, stopwatch = Stopwatch()] {
    return stopwatch.seconds() > limit || (options_.stop && options_.stop());
  };
}

void Intake::join_crowd(Yield& yield) {
  std::vector<Task> others;
  for (Task& task : yield.tasks) {
    const std::vector<Composite>& parts = task.record.composites;
    const bool fits = !parts.empty() && std::ranges::all_of(parts, is_small, &Composite::value);
    task.record.credit(options_.done_digits);
    if (fits && std::exchange(task.has_new_factor, false)) {
      sheet_[task.index] = task.record.summary(FactorStatus::unfinished);
      yield.news.push_back(task.index);
    }
    (fits ? crowd_ : others).push_back(std::move(task));
  }
  yield.tasks = std::move(others);
}

Intake::Yield Intake::factor_crowd(const Journal* journal) {
  Yield yield{.tasks = std::exchange(crowd_, {})};
  std::vector<Task>& tasks = yield.tasks;
  if (tasks.size() < kMinBatch) {
    for (Task& task : tasks) try_quick_methods(task.record);
    return yield;
  }
  std::vector<mpz_class> numbers;
  std::vector<std::size_t> first_of = {0};
  for (const Task& task : tasks) {
    for (const Composite& part : task.record.composites) numbers.push_back(part.value);
    first_of.push_back(numbers.size());
  }
  const Stopwatch stopwatch;
  const ecm::Depth before = common_depth(tasks);
  const SmallBatch small = factor_small(engine_, numbers, options_.digits,
                                        stop_for(tasks[0].seconds, tasks.size()), before);
  const double seconds = stopwatch.seconds();
  const ecm::Depth added = difference(small.depth, before);

  const bool goes_on = small.out_of_time;
  yield.journal_lines.resize(goes_on && journal != nullptr ? tasks.size() : 0);
  engine_.runtime().pool().for_each(tasks.size(), 1, [&](std::size_t i, std::size_t) {
    Record& record = tasks[i].record;
    const std::size_t parts = record.parts();
    for (std::size_t j = first_of[i]; j < first_of[i + 1]; ++j) apply(small.results[j], record);
    for (Composite& part : record.composites) part.curves += added;
    try_quick_methods(record);
    tasks[i].has_new_factor = record.parts() > parts;
    record.seconds = tasks[i].seconds += seconds / static_cast<double>(tasks.size());
    if (!yield.journal_lines.empty() && !record.composites.empty()) {
      Journal::format(record.summary(FactorStatus::unfinished), yield.journal_lines[i]);
    }
  });
  if (goes_on) join_crowd(yield);
  return yield;
}

std::optional<double> Intake::next_preparation() const {
  if (unprepared_.empty()) return std::nullopt;
  return preparation_seconds(unprepared_.begin()->first);
}

Intake::Yield Intake::prepare(const Journal* journal) {
  Yield yield;
  double budget = kPrepareSeconds * engine_.threads();
  while (!unprepared_.empty()) {
    budget -= preparation_seconds(unprepared_.begin()->first);
    if (budget < 0 && !yield.tasks.empty()) break;
    auto [index, n] = std::move(unprepared_.extract(unprepared_.begin()).mapped());
    yield.tasks.push_back({index, {}});
    yield.tasks.back().record.number = std::move(n);
  }
  engine_.runtime().pool().for_each(yield.tasks.size(), 1, [&](std::size_t i, std::size_t) {
    const Stopwatch stopwatch;
    Task& task = yield.tasks[i];
    task.record = first_record(task.record.number, journal);
    task.has_new_factor = task.record.parts() > 1;
    task.record.seconds = task.seconds = stopwatch.seconds();
  });
  if (!crowd_.empty() || yield.tasks.size() >= kMinBatch) join_crowd(yield);
  return yield;
}

}  // namespace residua::factoring
