// Threads that share the pieces of a loop with its caller.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

namespace residua {

// The cores that this process may use.
unsigned available_cores();

class ThreadPool {
 public:
  using Body = std::function<void(std::size_t first, std::size_t count)>;

  // `threads` counts the caller. Workers start with the first loop that has several pieces. A
  // forked child starts its own.
  explicit ThreadPool(unsigned threads) : threads_(threads) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] unsigned threads() const { return threads_; }

  // Covers [0, count) with pieces of `grain` and returns when all are done, rethrowing the first
  // exception. Any number of threads may call it at once.
  void for_each(std::size_t count, std::size_t grain, const Body& body);

  // Wakes the workers, who then poll briefly for a loop that is about to come.
  void rouse();

 private:
  class Crew;
  Crew& crew();

  unsigned threads_;
  std::atomic<Crew*> crew_ = nullptr;  // owned
};

}  // namespace residua
