#include "residua/batch.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "support/require.hpp"
#include "support/secret.hpp"

namespace residua {

Results::Results() noexcept = default;

Results::Results(Results&& other) noexcept { *this = std::move(other); }

Results& Results::operator=(Results&& other) noexcept {
  std::swap(owned_, other.owned_);
  std::swap(bytes_, other.bytes_);
  std::swap(borrowed_, other.borrowed_);
  std::swap(entries_, other.entries_);
  std::swap(capacity_, other.capacity_);
  std::swap(count_, other.count_);
  std::swap(stride_, other.stride_);
  return *this;
}

Results::~Results() { release(); }

void Results::release() noexcept {
  if (owned_) wipe(bytes_, capacity_);
  owned_.reset();
}

void Results::write_to(std::span<std::uint8_t> memory) noexcept {
  release();
  entries_.clear();
  bytes_ = memory.data();
  borrowed_ = true;
  capacity_ = memory.size();
  count_ = 0;
}

std::size_t Results::failures() const noexcept {
  return static_cast<std::size_t>(
      std::ranges::count_if(entries_, [](Entry entry) { return entry.status != Status::ok; }));
}

void Results::reset(std::size_t count, std::size_t max_length) {
  if (max_length > std::numeric_limits<std::uint16_t>::max() ||
      (max_length != 0 && count > std::numeric_limits<std::size_t>::max() / max_length)) {
    throw Error(ErrorCode::invalid_argument, "the batch is too large");
  }
  if (count * max_length > capacity_) {
    require_argument(!borrowed_, "the results do not fit the memory that was given for them");
    // Left untouched, so that the threads that fill it share the page faults.
    auto larger = std::make_unique_for_overwrite<std::uint8_t[]>(count * max_length);
    release();
    owned_ = std::move(larger);
    bytes_ = owned_.get();
    capacity_ = count * max_length;
  }
  // An item that its producer never finishes must not pass for a result.
  entries_.assign(count, {0, Status::fault});
  count_ = count;
  stride_ = max_length;
}

}  // namespace residua
