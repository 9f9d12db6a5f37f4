// Drives one job through one GPU. Several chunks are in flight on their own streams, so the host
// fills and drains some while the card copies and computes others.
#pragma once

#include <deque>

#include "backend/chunk.hpp"
#include "backend/cuda/flight.hpp"
#include "backend/cuda/launcher.hpp"
#include "support/thread_pool.hpp"

namespace residua::cuda {

class JobRun {
 public:
  struct Resources {
    Device& device;
    const RingPolicy& policy;
    FlightPool& flights;
    ThreadPool& pool;
    std::size_t flight_bytes;  // the most device memory for one chunk
  };

  JobRun(const backend::Plan& plan, const Resources& resources);

  // Whatever it throws, no chunk is left running and every item is finished or put back.
  void run();

 private:
  struct InFlight {
    FlightPool::Loan flight;
    backend::Chunk chunk;
  };

  [[nodiscard]] Launcher launcher_for(const backend::Stage& stage,
                                      const backend::Chunk& chunk) const;
  [[nodiscard]] std::size_t slot_words(std::size_t items) const;
  [[nodiscard]] std::size_t device_words(std::size_t items) const;
  [[nodiscard]] std::size_t best_chunk_size() const;
  FlightPool::Loan next_flight();
  void reserve(Flight& flight);
  void send(InFlight& sent);
  void receive_oldest();
  void abandon_all() noexcept;

  const backend::Plan& plan_;
  Resources resources_;
  std::size_t step_words_ = 0;  // every stage's steps come first in a flight's buffers
  std::size_t chunk_size_ = 0;
  std::deque<InFlight> in_flight_;
};

}  // namespace residua::cuda
