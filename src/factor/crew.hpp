// The workers, numbered by rank: 0 is a thread of this process, and the others are reached by MPI.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "factor/mpi.hpp"
#include "factor/worker.hpp"

namespace residua::factoring {

class Crew {
 public:
  struct Answer {
    unsigned rank;
    Report report;
  };

  // `mpi` is null for a lone process.
  Crew(const Engine& engine, Mpi* mpi);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  // Waits for the orders in progress.
  ~Crew();

  [[nodiscard]] unsigned size() const { return static_cast<unsigned>(owes_report_.size()); }
  // The worker must have answered its last order.
  void send(unsigned rank, Order order);
  // The reports that have come, after waiting a few milliseconds for one if asked to.
  std::vector<Answer> receive(bool wait);

 private:
  void work();

  Worker worker_;
  Mpi* mpi_;
  std::vector<bool> owes_report_;
  std::thread thread_;  // started by the first order

  std::mutex mutex_;  // guards the rest
  std::condition_variable changed_;
  std::optional<Order> order_;
  std::optional<Report> report_;
  bool dismissed_ = false;
};

}  // namespace residua::factoring
