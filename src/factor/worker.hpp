// Runs curves on one machine, a few seconds for each order. It decides nothing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ecm/planner.hpp"
#include "ecm/run.hpp"
#include "factor/record.hpp"

namespace residua::factoring {

struct Order {
  enum class Kind : std::uint8_t {
    plan,     // the best run on `run.n` for this machine, given `depth` and `goal`
    start,    // `run`, from its snapshot if it has one, and advance it
    advance,  // the run
    park,     // the run: only give its snapshot
  };
  Kind kind = Kind::plan;
  OpenRun run = {};
  ecm::Depth depth = {};
  ecm::Goal goal = {};
  bool may_wake_gpu = true;
  bool wants_snapshot = false;
};

struct Report {
  std::string error;   // if it is not empty, the rest means nothing
  double seconds = 0;  // that the order took
  ecm::Plan plan;
  double seconds_per_factor = 0;  // with the best run, whatever the goal
  bool on_gpu = false;
  std::vector<ecm::Find> finds;  // distinct, and smallest first
  double done = 0;               // 1 only once the run has finished
  std::vector<std::uint32_t> snapshot;
};

class Worker {
 public:
  explicit Worker(const Engine& engine) : engine_(engine) {}

  Report obey(const Order& order);

 private:
  void plan(const Order& order, Report& report);
  void start(const OpenRun& open);
  void advance(const Order& order, Report& report);

  const Engine& engine_;
  std::optional<ecm::Run> run_;
};

}  // namespace residua::factoring
