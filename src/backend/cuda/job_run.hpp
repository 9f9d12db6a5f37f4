// Drives one job through one GPU. Several chunks are in flight on their own streams, so the host
// fills and drains some while the card copies and computes others.
#pragma once

#include <deque>

#include "backend/chunk.hpp"
#include "backend/cuda/resources.hpp"
#include "backend/cuda/stages.hpp"

namespace residua::cuda {

class JobRun {
 public:
  JobRun(const backend::Plan& plan, const Resources& resources);

  // Whatever it throws, no chunk is left running and every item is finished or put back.
  void run();

 private:
  struct InFlight {
    FlightPool::Loan flight;
    backend::Chunk chunk;
  };

  [[nodiscard]] std::size_t device_words(std::size_t items) const;
  [[nodiscard]] std::size_t best_chunk_size() const;
  [[nodiscard]] std::size_t host_grain(std::size_t rows) const;
  FlightPool::Loan next_flight();
  void reserve(Flight& flight);
  void send(InFlight& sent);
  void receive_oldest();
  void abandon_all() noexcept;

  const backend::Plan& plan_;
  Resources resources_;
  Stages stages_;
  std::size_t step_words_;
  std::size_t chunk_size_ = 0;
  std::deque<InFlight> in_flight_;
};

}  // namespace residua::cuda
