// Shares the workers, the sieves and p - 1 among the hard numbers, breadth first: a free worker
// goes to the number that has had the least time. It only gives orders, so it answers at once.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "factor/crew.hpp"
#include "factor/pm1.hpp"
#include "factor/policy.hpp"
#include "factor/sieve_pool.hpp"
#include "factor/task.hpp"

namespace residua::factoring {

class Scheduler {
 public:
  struct Changes {
    std::set<std::uint64_t> open;  // tasks whose records have changed; they may have ended since
    std::vector<Task> ended;
  };

  Scheduler(const Engine& engine, const FactorOptions& options);

  void add(Task task);
  // Deals with what has happened, after waiting a few milliseconds for it if asked to.
  void step(bool wait);
  // Waits for every run's snapshot, and starts nothing more.
  void recall();
  // Ends a task at once, and makes no change of it.
  void abandon(std::uint64_t index);
  Changes take_changes() { return std::exchange(changes_, {}); }

  [[nodiscard]] Task* find(std::uint64_t index);
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  // Whether some task has had less than a second.
  [[nodiscard]] bool has_young_tasks() const { return young_tasks_ != 0; }
  [[nodiscard]] std::optional<FactorProgress> progress() const;

 private:
  struct Entry {
    Task task;
    unsigned workers = 0;
    std::optional<double> place_in_queue = {};
  };
  struct Assignment {
    std::uint64_t index;
    mpz_class n;
    Order::Kind last_order = Order::Kind::plan;
    std::uint64_t first_curve = 0;
    double planned_seconds = 0;
    bool on_gpu = false;
    Stopwatch since_snapshot = {};
  };

  [[nodiscard]] Entry* entry(std::uint64_t index);
  void charge(Task& task, double seconds);
  void split(Task& task, std::span<const mpz_class> divisors,
             const std::function<Discovery(std::size_t)>& describe);
  void review(Entry& entry);
  void dequeue(Entry& entry);
  void enqueue(Entry& entry);
  [[nodiscard]] bool must_pause(const Task& task) const;

  void assign(unsigned rank);
  void send(unsigned rank, Order order);
  void start_run(unsigned rank, Task& task, OpenRun& run);
  void on_report(unsigned rank, Report& report);
  // Both return false if they leave the worker free.
  bool on_plan(unsigned rank, Task& task, const Report& report);
  bool on_advance(unsigned rank, Task& task, Report& report);

  void on_sieve(const SievePool::Event& event);
  void offer_pm1(Task& task, const Assignment& assignment);
  void collect_pm1();

  const Engine& engine_;
  const FactorOptions& options_;
  std::map<std::uint64_t, Entry> entries_;
  std::set<std::pair<double, std::uint64_t>> queue_;  // tasks that a worker could take
  std::size_t young_tasks_ = 0;
  std::uint64_t latest_task_ = 0;
  Changes changes_;
  bool recalled_ = false;
  bool warned_of_sieve_ = false;

  Crew crew_;
  Policy policy_;
  std::vector<std::optional<Assignment>> assignments_;  // by rank
  std::uint64_t next_curve_ = 0;  // for all ranks, so that no two share a curve; 0 until drawn
  SievePool sieves_;
  std::unique_ptr<BackgroundPm1> pm1_;
  std::uint64_t pm1_task_ = 0;
};

}  // namespace residua::factoring
