// The two sides of a batch: the job that supplies items, and the back end that computes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "backend/moduli.hpp"
#include "backend/pipeline.hpp"
#include "backend/residence.hpp"
#include "backend/worklist.hpp"
#include "residua/engine.hpp"

namespace residua::backend {

class Backend;

// One item's words in each column that the host can see.
class Row {
 public:
  Row(const arith::Column* columns, std::size_t index) : columns_(columns), index_(index) {}
  std::span<Word> operator[](unsigned column) const {
    const arith::Column& c = columns_[column];
    return {c.base + index_ * c.item_stride, c.item_stride};
  }

 private:
  const arith::Column* columns_;
  std::size_t index_;
};

enum class Fill : std::uint8_t {
  ready,     // the row holds the item's inputs
  finished,  // the job has dealt with the item
  declined,  // the item needs another back end
};

// Items that share a pipeline. The per-item calls come from many threads at once.
class Job {
 public:
  virtual ~Job() = default;

  // For `count` items on this back end, which can suggest a window.
  [[nodiscard]] virtual Pipeline pipeline(const Backend& backend, std::size_t count) const = 0;
  [[nodiscard]] virtual bool shares_moduli() const = 0;
  [[nodiscard]] virtual const Moduli& moduli(std::size_t item) const = 0;
  // Moduli that are used once travel with their items, and moduli() is never called.
  [[nodiscard]] virtual bool has_transient_moduli() const { return false; }
  [[nodiscard]] virtual std::vector<tables::Modulus> transient_moduli(std::size_t /*item*/) const {
    return {};
  }

  // Once for each chunk, if the pipeline has a common column. Any row of the chunk shows its cells.
  virtual void fill_common(Row /*row*/) {}
  virtual Fill fill(std::size_t item, Row row) = 0;
  // True if the outputs say that the ring could not take the item, which then goes elsewhere.
  [[nodiscard]] virtual bool was_declined(Row /*row*/) const { return false; }
  // False if the outputs fail their check. The item is then filled again elsewhere.
  virtual bool drain(std::size_t item, Row row) = 0;
  // No back end gave a result that passed.
  virtual void give_up(std::size_t item) = 0;

  // The same items computed one at a time by a library, which beats a ring that is not vectorised
  // or not full. Null if there is no such way.
  virtual Job* by_library() { return nullptr; }
  // Whether an item is quicker on a ring for one number than alone in a vector of them.
  [[nodiscard]] virtual bool prefers_lone_ring() const { return false; }
};

// A device stopped working. Its unfinished items are back on the worklist.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What a long formula with many slots can count on, for one shape of modulus.
struct Capacity {
  // A number of items that run at once, and about how long they take for one product each.
  struct Gear {
    std::size_t items;
    double seconds_per_product;
    unsigned fast_slots = 0;
  };
  std::vector<Gear> gears;  // fewest items first; none if the back end cannot take the shape
  unsigned slots = 0;       // that fit in memory in the last gear
  bool compiles_laws = false;
};

// Safe to share between threads.
class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual DeviceInfo info() const = 0;
  [[nodiscard]] virtual const Residence& residence() const = 0;
  // False after an error that the device does not recover from.
  [[nodiscard]] virtual bool usable() const { return true; }
  // The best window for a secret power on `lanes` numbers of this width.
  [[nodiscard]] virtual unsigned window(unsigned width, std::size_t lanes) const = 0;
  [[nodiscard]] virtual Capacity capacity(const tables::ModulusShape& shape) const = 0;
  // A batch of mixed moduli runs faster if it comes in runs of this many items that share theirs.
  // 0 if its order makes no difference.
  [[nodiscard]] virtual std::size_t run_length(const Pipeline& /*pipeline*/,
                                               std::size_t /*count*/) const {
    return 0;
  }

  // Takes items until none are left. Each is finished or put back, even if it throws DeviceError.
  virtual void run(Job& job, Worklist& work) = 0;
};

}  // namespace residua::backend
