#include "support/thread_pool.hpp"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "support/fork.hpp"

namespace residua {
namespace {

// Waking a sleeping thread takes tens of microseconds, as long as a piece of a GPU batch's host
// work. So a thread polls this long before it sleeps.
constexpr std::chrono::microseconds kPollTime{250};

// False if the time ran out.
template <class Condition>
bool poll(Condition done) {
  const auto deadline = std::chrono::steady_clock::now() + kPollTime;
  while (!done()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return true;
}

// The pool's mutex is held for moments by many threads at once, so sleeping on it costs the most.
void acquire(std::unique_lock<std::mutex>& lock) {
  if (!poll([&] { return lock.try_lock(); })) lock.lock();
}

struct Loop {
  std::size_t count;
  std::size_t grain;
  const ThreadPool::Body& body;
  std::atomic<std::size_t> next = 0;
  std::atomic<unsigned> helpers = 0;  // changed under the pool's mutex
  std::atomic<bool> failed = false;
  std::exception_ptr error = nullptr;

  void take_pieces() noexcept {
    try {
      for (std::size_t first = 0; (first = next.fetch_add(grain)) < count;) {
        body(first, std::min(grain, count - first));
      }
    } catch (...) {
      next = count;
      if (!failed.exchange(true)) error = std::current_exception();
    }
  }
};

}  // namespace

unsigned available_cores() {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) == 0) return static_cast<unsigned>(CPU_COUNT(&set));
  return std::max(1U, std::thread::hardware_concurrency());
}

// The workers of one process.
class ThreadPool::Crew {
 public:
  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  // False in a forked child, where the threads are gone and the locks are as they left them. Such a
  // crew can be neither used nor destroyed.
  [[nodiscard]] bool exists() const { return birthplace_.is_this_process(); }
  void run(Loop& loop, unsigned threads);
  void rouse();

 private:
  void work();
  Loop* join_loop();

  Birthplace birthplace_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable left_;
  std::vector<Loop*> loops_;
  std::atomic<std::size_t> open_loops_ = 0;
  std::vector<std::thread> workers_;
  unsigned rousings_ = 0;
  bool stopping_ = false;
};

ThreadPool::Crew::~Crew() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  posted_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::Crew::run(Loop& loop, unsigned threads) {
  {
    const std::lock_guard lock(mutex_);
    while (workers_.size() + 1 < threads) workers_.emplace_back([this] { work(); });
    loops_.push_back(&loop);
    open_loops_ = loops_.size();
  }
  posted_.notify_all();
  loop.take_pieces();
  poll([&] { return loop.helpers == 0; });
  std::unique_lock lock(mutex_, std::defer_lock);
  acquire(lock);
  std::erase(loops_, &loop);
  open_loops_ = loops_.size();
  left_.wait(lock, [&] { return loop.helpers == 0; });
}

void ThreadPool::Crew::rouse() {
  {
    const std::lock_guard lock(mutex_);
    ++rousings_;
  }
  posted_.notify_all();
}

// Null when the pool is stopping.
Loop* ThreadPool::Crew::join_loop() {
  std::unique_lock lock(mutex_, std::defer_lock);
  for (;; lock.unlock()) {
    const bool seen = poll([&] { return open_loops_ != 0; });
    acquire(lock);
    // A loop that others finished first is a sign that more are coming.
    const unsigned rousings = rousings_;
    posted_.wait(lock,
                 [&] { return seen || stopping_ || !loops_.empty() || rousings_ != rousings; });
    if (stopping_) return nullptr;
    if (!loops_.empty()) break;
  }
  // The loop with the fewest helpers, so that a long one does not starve the others.
  Loop* loop = *std::ranges::min_element(loops_, {}, [](Loop* l) { return l->helpers.load(); });
  ++loop->helpers;
  return loop;
}

void ThreadPool::Crew::work() {
  while (Loop* loop = join_loop()) {
    loop->take_pieces();
    std::unique_lock lock(mutex_, std::defer_lock);
    acquire(lock);
    std::erase(loops_, loop);
    open_loops_ = loops_.size();
    if (--loop->helpers == 0) left_.notify_all();
  }
}

ThreadPool::~ThreadPool() {
  const Crew* crew = crew_;
  if (crew != nullptr && crew->exists()) delete crew;
}

ThreadPool::Crew& ThreadPool::crew() {
  Crew* current = crew_;
  if (current != nullptr && current->exists()) return *current;
  auto fresh = std::make_unique<Crew>();
  return crew_.compare_exchange_strong(current, fresh.get()) ? *fresh.release() : *current;
}

void ThreadPool::for_each(std::size_t count, std::size_t grain, const Body& body) {
  Loop loop{count, grain, body};
  if (threads_ > 1 && count > grain) {
    crew().run(loop, threads_);
  } else {
    loop.take_pieces();
  }
  if (loop.error) std::rethrow_exception(loop.error);
}

void ThreadPool::rouse() { crew().rouse(); }

}  // namespace residua
