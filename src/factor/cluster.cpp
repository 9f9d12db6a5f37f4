// Each rank first tells rank 0 its job. Then it answers each order with a report, until an empty
// message dismisses it.
#include "factor/encoding.hpp"
#include "factor/mpi.hpp"
#include "factor/worker.hpp"
#include "residua/error.hpp"
#include "residua/factor.hpp"

namespace residua {
namespace {

void dismiss_others(factoring::Mpi& mpi) {
  for (unsigned rank = 1; rank < mpi.size(); ++rank) mpi.send(rank, {});
}

}  // namespace

Cluster::Cluster(std::string_view job) {
  if (factoring::launched_processes() == 1) return;
  mpi_ = std::make_unique<factoring::Mpi>();
  if (size() == 1) {
    throw Error(ErrorCode::no_device,
                "several processes were started, but MPI did not join them; try srun --mpi=pmix");
  }
  const std::string description = std::string(version()) + '\n' + std::string(job);
  if (rank() != 0) {
    mpi_->send(0, description);
    return;
  }
  bool agreed = true;
  for (unsigned other = 1; other < size(); ++other) agreed &= mpi_->receive(other) == description;
  if (!agreed) {
    dismiss_others(*mpi_);
    throw Error(ErrorCode::invalid_argument,
                "the ranks were given different numbers, or run different versions");
  }
}

Cluster::~Cluster() {
  if (mpi_ && rank() == 0) dismiss_others(*mpi_);
}

unsigned Cluster::rank() const noexcept { return mpi_ ? mpi_->rank() : 0; }

unsigned Cluster::size() const noexcept { return mpi_ ? mpi_->size() : 1; }

void Cluster::serve(const Engine& engine) {
  if (rank() == 0) throw Error(ErrorCode::invalid_argument, "rank 0 factors, and does not serve");
  factoring::Worker worker(engine);
  for (std::string order; !(order = mpi_->receive(0)).empty();) {
    mpi_->send(0, factoring::encode(worker.obey(factoring::decode_order(order))));
  }
}

}  // namespace residua
