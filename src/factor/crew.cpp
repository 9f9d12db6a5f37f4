#include "factor/crew.hpp"

#include <chrono>

#include "factor/encoding.hpp"

namespace residua::factoring {

Crew::Crew(const Engine& engine, Mpi* mpi)
    : worker_(engine), mpi_(mpi), owes_report_(mpi != nullptr ? mpi->size() : 1) {}

Crew::~Crew() {
  {
    const std::lock_guard lock(mutex_);
    dismissed_ = true;
  }
  changed_.notify_all();
  for (unsigned rank = 1; rank < size(); ++rank) {
    if (owes_report_[rank]) mpi_->receive(rank);
  }
  if (thread_.joinable()) thread_.join();
}

void Crew::send(unsigned rank, Order order) {
  if (rank != 0) {
    mpi_->send(rank, encode(order));
    owes_report_[rank] = true;
    return;
  }
  if (!thread_.joinable()) thread_ = std::thread([this] { work(); });
  const std::lock_guard lock(mutex_);
  order_ = std::move(order);
  changed_.notify_all();
}

std::vector<Crew::Answer> Crew::receive(bool wait) {
  std::vector<Answer> answers;
  for (unsigned rank = 1; rank < size(); ++rank) {
    if (!owes_report_[rank]) continue;
    if (const std::optional<std::string> bytes = mpi_->poll(rank)) {
      owes_report_[rank] = false;
      answers.push_back({rank, decode_report(*bytes)});
    }
  }
  std::unique_lock lock(mutex_);
  if (wait && answers.empty()) {
    const std::chrono::milliseconds patience(size() == 1 ? 4 : 1);
    changed_.wait_for(lock, patience, [this] { return report_.has_value(); });
  }
  if (report_) answers.push_back({0, std::move(*report_)});
  report_.reset();
  return answers;
}

void Crew::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return dismissed_ || order_; });
    if (dismissed_ || !order_) return;
    const Order order = std::move(*order_);
    order_.reset();
    lock.unlock();
    Report report = worker_.obey(order);
    lock.lock();
    report_ = std::move(report);
    changed_.notify_all();
  }
}

}  // namespace residua::factoring
