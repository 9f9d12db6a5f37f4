#include "factor/mpi.hpp"

#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <exception>

#include "factor/shared_library.hpp"
#include "residua/error.hpp"

namespace residua::factoring {
namespace {

constexpr int kTag = 0;
constexpr int kThreadSerialized = 2;
constexpr unsigned kPollMicroseconds = 500;

// The binary interface of libmpi.so.40, in which a handle is the address of a variable.
struct OpenMpi {
  using Handle = void*;
  struct Status {
    std::size_t opaque[3];
  };

  OpenMpi() {
    // Its plug-ins need its symbols.
    const SharedLibrary library({"libmpi.so.40"}, RTLD_GLOBAL);
    if (!(library.bind(world, "ompi_mpi_comm_world") && library.bind(byte, "ompi_mpi_byte") &&
          library.bind(initialized, "MPI_Initialized") && library.bind(init, "MPI_Init_thread") &&
          library.bind(finalize, "MPI_Finalize") && library.bind(duplicate, "MPI_Comm_dup") &&
          library.bind(rank, "MPI_Comm_rank") && library.bind(size, "MPI_Comm_size") &&
          library.bind(send, "MPI_Send") && library.bind(probe, "MPI_Iprobe") &&
          library.bind(count, "MPI_Get_count") && library.bind(receive, "MPI_Recv"))) {
      throw Error(ErrorCode::no_device,
                  "several processes were started, but Open MPI (libmpi.so.40) is not installed");
    }
  }

  Handle world = nullptr;
  Handle byte = nullptr;
  int (*initialized)(int*) = nullptr;
  int (*init)(int*, char***, int, int*) = nullptr;
  int (*finalize)() = nullptr;
  int (*duplicate)(Handle, Handle*) = nullptr;
  int (*rank)(Handle, int*) = nullptr;
  int (*size)(Handle, int*) = nullptr;
  int (*send)(const void*, int, Handle, int, int, Handle) = nullptr;
  int (*probe)(int, int, Handle, int*, Status*) = nullptr;
  int (*count)(const Status*, Handle, int*) = nullptr;
  int (*receive)(void*, int, Handle, int, int, Handle, Status*) = nullptr;
};

const OpenMpi& open_mpi() {
  static const OpenMpi functions;
  return functions;
}

}  // namespace

unsigned launched_processes() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* text = std::getenv(name)) {
      const unsigned long count = std::strtoul(text, nullptr, 10);
      return count > 1 ? static_cast<unsigned>(count) : 1;
    }
  }
  return 1;
}

Mpi::Mpi() {
  const OpenMpi& mpi = open_mpi();
  int answer = 0;
  mpi.initialized(&answer);
  started_here_ = answer == 0;
  if (started_here_) mpi.init(nullptr, nullptr, kThreadSerialized, &answer);
  mpi.duplicate(mpi.world, &communicator_);
  mpi.rank(communicator_, &rank_);
  mpi.size(communicator_, &size_);
}

// To finalize waits for all the ranks. A failing server must not, as rank 0 is waiting for it.
Mpi::~Mpi() {
  if (started_here_ && (rank_ == 0 || std::uncaught_exceptions() == 0)) open_mpi().finalize();
}

void Mpi::send(unsigned rank, std::string_view bytes) {
  if (bytes.size() > INT_MAX) throw Error(ErrorCode::internal, "a message is too long for MPI");
  open_mpi().send(bytes.data(), static_cast<int>(bytes.size()), open_mpi().byte,
                  static_cast<int>(rank), kTag, communicator_);
}

std::optional<std::string> Mpi::poll(unsigned rank) {
  const OpenMpi& mpi = open_mpi();
  OpenMpi::Status status{};
  int has_come = 0;
  mpi.probe(static_cast<int>(rank), kTag, communicator_, &has_come, &status);
  if (has_come == 0) return std::nullopt;
  int length = 0;
  mpi.count(&status, mpi.byte, &length);
  std::string bytes(static_cast<std::size_t>(length), '\0');
  mpi.receive(bytes.data(), length, mpi.byte, static_cast<int>(rank), kTag, communicator_, &status);
  return bytes;
}

std::string Mpi::receive(unsigned rank) {
  while (true) {
    if (std::optional<std::string> bytes = poll(rank)) return std::move(*bytes);
    usleep(kPollMicroseconds);
  }
}

}  // namespace residua::factoring
