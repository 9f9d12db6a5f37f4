// The items of one attempt at a job. Back ends take runs of them and put back what they cannot
// finish.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

namespace residua::backend {

// A run of item numbers, consecutive or listed. A view.
class ItemRun {
 public:
  ItemRun() = default;
  ItemRun(std::size_t first, std::size_t count) : first_(first), count_(count) {}
  explicit ItemRun(std::span<const std::size_t> list) : list_(list.data()), count_(list.size()) {}

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  std::size_t operator[](std::size_t i) const {
    return list_ != nullptr ? list_[first_ + i] : first_ + i;
  }
  [[nodiscard]] ItemRun part(std::size_t first, std::size_t count) const {
    ItemRun run = *this;
    run.first_ += first;
    run.count_ = count;
    return run;
  }

 private:
  const std::size_t* list_ = nullptr;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
};

// Safe to share between threads.
class Worklist {
 public:
  explicit Worklist(ItemRun items, std::size_t takers = 1) : items_(items), takers_(takers) {}

  [[nodiscard]] ItemRun all() const { return items_; }

  // How many back ends share the list.
  [[nodiscard]] std::size_t takers() const { return takers_; }
  [[nodiscard]] std::size_t remaining() const {
    return items_.size() - std::min<std::size_t>(taken_, items_.size());
  }
  [[nodiscard]] bool exhausted() const { return remaining() == 0; }

  // Empty when none are left.
  ItemRun take(std::size_t most) {
    const std::size_t first = std::min(taken_.fetch_add(most), items_.size());
    return items_.part(first, std::min(most, items_.size() - first));
  }

  void put_back(std::size_t item) {
    const std::lock_guard lock(mutex_);
    returned_.push_back(item);
  }
  void report_fault(std::size_t item) {
    ++faults_;
    put_back(item);
  }

  [[nodiscard]] std::size_t faults() const { return faults_; }

  // The items put back or never taken, once every back end has returned.
  std::vector<std::size_t> leftovers() {
    const ItemRun rest = take(items_.size());
    for (std::size_t i = 0; i < rest.size(); ++i) returned_.push_back(rest[i]);
    return std::move(returned_);
  }

 private:
  ItemRun items_;
  std::size_t takers_;
  std::atomic<std::size_t> taken_ = 0;
  std::atomic<std::size_t> faults_ = 0;
  std::mutex mutex_;
  std::vector<std::size_t> returned_;
};

}  // namespace residua::backend
