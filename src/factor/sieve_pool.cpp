#include "factor/sieve_pool.hpp"

#include <algorithm>

#include "residua/error.hpp"

namespace residua::factoring {
namespace {

// FLINT retries for ever where it fails. The margin allows for a busy machine and a lone thread.
double patience(double estimate, unsigned threads) { return 60 + 20 * estimate * threads; }

}  // namespace

void SievePool::add(std::uint64_t task, const mpz_class& n, double estimated_seconds) {
  jobs_.emplace(task, Job{n, estimated_seconds});
  waiting_.emplace(estimated_seconds, task);
}

void SievePool::cancel(std::uint64_t task) {
  const auto job = jobs_.find(task);
  if (job == jobs_.end()) return;
  waiting_.erase({job->second.estimate, task});
  running_.erase(task);
  jobs_.erase(job);
}

const mpz_class* SievePool::number(std::uint64_t task) const {
  const auto job = jobs_.find(task);
  return job == jobs_.end() ? nullptr : &job->second.n;
}

double SievePool::seconds_left(std::uint64_t task) const {
  const Job& job = jobs_.at(task);
  return std::max(job.estimate - job.seconds, 0.0);
}

SievePool::Event SievePool::watch(std::uint64_t task) {
  Job& job = jobs_.at(task);
  Event event{task, job.n, job.since_event.seconds()};
  job.since_event.restart();
  job.seconds += event.seconds;
  if (auto divisors = job.sieve->poll()) {
    event.ended = true;
    event.divisors = std::move(*divisors);
    event.failure = "FLINT gave no factor; the temporary folder may be full";
  } else if (job.seconds > patience(job.estimate, threads_)) {
    event.ended = true;
    event.failure = "FLINT took far too long";
  }
  return event;
}

std::vector<SievePool::Event> SievePool::poll(std::size_t open_tasks) {
  std::vector<Event> events;
  events.reserve(running_.size());
  for (const std::uint64_t task : running_) events.push_back(watch(task));
  for (const Event& event : events) {
    if (event.ended) cancel(event.task);
  }

  // With one thread there is still room for a short sieve to pass a long one.
  const auto has_room = [&] {
    return running_.size() < threads_ ||
           (running_.size() == 1 && 10 * waiting_.begin()->first < seconds_left(*running_.begin()));
  };
  while (!waiting_.empty() && has_room()) {
    const std::uint64_t task = waiting_.extract(waiting_.begin()).value().second;
    Job& job = jobs_.at(task);
    try {
      job.sieve = std::make_unique<Sieve>(job.n, std::max<std::size_t>(threads_ / open_tasks, 1));
      job.since_event.restart();
      running_.insert(task);
    } catch (const Error& error) {
      events.push_back({.task = task, .n = job.n, .ended = true, .failure = error.what()});
      cancel(task);
    }
  }
  return events;
}

}  // namespace residua::factoring
