// Messages between ranks, through Open MPI 3 to 5.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace residua::factoring {

// How many processes mpirun or srun started along with this one: 1 without either.
unsigned launched_processes();

// One thread at a time. A failure inside MPI ends all the ranks.
class Mpi {
 public:
  // Starts MPI, unless the application has. Throws Error if Open MPI is not installed.
  Mpi();
  Mpi(const Mpi&) = delete;
  Mpi& operator=(const Mpi&) = delete;
  ~Mpi();

  [[nodiscard]] unsigned rank() const { return static_cast<unsigned>(rank_); }
  [[nodiscard]] unsigned size() const { return static_cast<unsigned>(size_); }

  // It may wait until the other rank receives.
  void send(unsigned rank, std::string_view bytes);
  // The next message from that rank, if one has come.
  std::optional<std::string> poll(unsigned rank);
  // Sleeps between polls, where MPI's own wait would keep a core busy.
  std::string receive(unsigned rank);

 private:
  void* communicator_ = nullptr;
  int rank_ = 0;
  int size_ = 1;
  bool started_here_ = false;
};

}  // namespace residua::factoring
