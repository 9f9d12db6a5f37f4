#include "backend/cuda/job_run.hpp"

#include <algorithm>
#include <cmath>

namespace residua::cuda {
namespace {

using backend::ChunkLayout;

constexpr std::size_t kMaxInFlight = 4;
// About two milliseconds of an H100, which dwarfs the cost of launching a chunk.
constexpr double kMinChunkWork = 2e10;
// Two such chunks keep the card busy, and more would hold up a caller who wants to stop.
constexpr double kSlowChunkWork = 1e12;
constexpr std::size_t kMaxChunkItems = std::size_t{1} << 17;
// Pinning memory is slow, so long rows make short chunks.
constexpr std::size_t kMaxPinnedBytes = std::size_t{1} << 27;
// The fewest rows that a host thread takes at a time.
constexpr std::size_t kHostGrain = 64;

}  // namespace

JobRun::JobRun(const backend::Plan& plan, const Resources& resources)
    : plan_(plan),
      resources_(resources),
      stages_(resources.policy, plan.pipeline, plan.layout),
      step_words_(stages_.step_words()),
      chunk_size_(best_chunk_size()) {}

std::size_t JobRun::device_words(std::size_t items) const {
  return step_words_ + ChunkLayout(plan_, items).end + stages_.slot_words(items);
}

// Whole waves of the main stage, if they fit.
std::size_t JobRun::best_chunk_size() const {
  const std::size_t wave = stages_.wave();
  const double waves =
      std::ceil(kMinChunkWork / (static_cast<double>(wave) * plan_.pipeline.work()));
  const std::size_t share = (plan_.work.all().size() - 1) / plan_.work.takers() + 1;
  std::size_t items = std::min(share, kMaxChunkItems);
  if (waves * static_cast<double>(wave) < static_cast<double>(items)) {
    items = static_cast<std::size_t>(waves) * wave;
  }
  while (items > 1 && (device_words(items) * sizeof(Word) > resources_.flight_bytes ||
                       ChunkLayout(plan_, items).outputs_end * sizeof(Word) > kMaxPinnedBytes)) {
    items /= 2;
  }
  return items;
}

// Long pieces let the processor's prefetchers run ahead.
std::size_t JobRun::host_grain(std::size_t rows) const {
  constexpr std::size_t kPiecesPerThread = 8;
  if (plan_.pipeline.program.has_long_messages()) return 1;
  return kHostGrain * std::max<std::size_t>(
                          rows / (kHostGrain * kPiecesPerThread * resources_.pool.threads()), 1);
}

// Gives a flight back before waiting for one, so callers cannot block each other. Runs ahead only
// while that leaves a chunk for each other GPU.
FlightPool::Loan JobRun::next_flight() {
  const bool slow = static_cast<double>(chunk_size_) * plan_.pipeline.work() > kSlowChunkWork;
  while (!in_flight_.empty()) {
    if (in_flight_.size() < (slow ? 2 : kMaxInFlight) &&
        plan_.work.remaining() > chunk_size_ * (plan_.work.takers() - 1)) {
      if (FlightPool::Loan flight = resources_.flights.try_borrow()) return flight;
    }
    receive_oldest();
  }
  return resources_.flights.borrow();
}

// Halves the chunk until the card has room for it.
void JobRun::reserve(Flight& flight) {
  while (!flight.try_reserve(step_words_ + ChunkLayout(plan_, chunk_size_).outputs_end,
                             device_words(chunk_size_), chunk_size_ > 1)) {
    chunk_size_ /= 2;
  }
}

void JobRun::run() {
  try {
    while (!plan_.work.exhausted()) {
      FlightPool::Loan flight = next_flight();
      reserve(*flight);
      const backend::ItemRun items = plan_.work.take(chunk_size_);
      if (items.empty()) break;
      backend::Chunk chunk(plan_, items, flight->host() + step_words_,
                           flight->device() + step_words_);
      send(in_flight_.emplace_back(InFlight{std::move(flight), std::move(chunk)}));
    }
    while (!in_flight_.empty()) receive_oldest();
  } catch (...) {
    abandon_all();
    throw;
  }
}

void JobRun::send(InFlight& sent) {
  backend::Chunk& chunk = sent.chunk;
  Word* const host = sent.flight->host();
  Word* const device = sent.flight->device();
  cudaStream_t stream = sent.flight->stream();
  const std::size_t inputs_end = step_words_ + chunk.layout().inputs_end;
  const std::size_t outputs_start = step_words_ + chunk.layout().outputs_start;
  const std::size_t outputs_end = step_words_ + chunk.layout().outputs_end;

  resources_.pool.for_each(chunk.size(), host_grain(chunk.size()),
                           [&](std::size_t first, std::size_t count) { chunk.fill(first, count); });
  stages_.write_steps(host);
  check(cudaMemcpyAsync(device, host, inputs_end * sizeof(Word), cudaMemcpyHostToDevice, stream));
  stages_.launch(resources_.device, *sent.flight, chunk.memory(),
                 device + step_words_ + chunk.layout().end,
                 [&](std::size_t block) { return chunk.blocks_share_moduli(block); });
  check(cudaMemcpyAsync(host + outputs_start, device + outputs_start,
                        (outputs_end - outputs_start) * sizeof(Word), cudaMemcpyDeviceToHost,
                        stream));
  if (plan_.pipeline.secret) {
    check(cudaMemsetAsync(device, 0, device_words(chunk.size()) * sizeof(Word), stream));
  }
}

void JobRun::receive_oldest() {
  InFlight& oldest = in_flight_.front();
  if (in_flight_.size() == 1 && oldest.chunk.size() > kHostGrain) {
    // Nothing hides the last drain, so the threads wake while the card finishes.
    check(cudaEventSynchronize(oldest.flight->event()));
    resources_.pool.rouse();
  }
  check(cudaStreamSynchronize(oldest.flight->stream()));
  resources_.pool.for_each(
      oldest.chunk.size(), host_grain(oldest.chunk.size()),
      [&](std::size_t first, std::size_t count) { oldest.chunk.drain(first, count); });
  in_flight_.pop_front();
}

void JobRun::abandon_all() noexcept {
  for (InFlight& sent : in_flight_) {
    cudaStream_t stream = sent.flight->stream();
    cudaMemsetAsync(sent.flight->device(), 0, device_words(sent.chunk.size()) * sizeof(Word),
                    stream);
    cudaStreamSynchronize(stream);
    cudaGetLastError();
    sent.chunk.abandon();
  }
  in_flight_.clear();
}

}  // namespace residua::cuda
