#include "factor/sieve.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "factor/shared_library.hpp"

namespace residua::factoring {
namespace {

// The part of FLINT's interface that is used, which is the same in 2.9 and 3.5.
struct Flint {
  using Integer = long;  // fmpz: a small value or a tagged pointer
  struct Factors {
    int sign = 1;
    Integer* values = nullptr;
    unsigned long* exponents = nullptr;
    long allocated = 0;
    long count = 0;
  };

  Flint() {
    const SharedLibrary library(
        {"libflint.so", "libflint.so.23", "libflint.so.22", "libflint.so.21", "libflint.so.20",
         "libflint.so.19", "libflint.so.18", "libflint.so.17"},
        RTLD_LOCAL);
    is_loaded = library.bind(set_threads, "flint_set_num_threads") &&
                library.bind(from_text, "fmpz_set_str") && library.bind(to_text, "fmpz_get_str") &&
                library.bind(sieve, "qsieve_factor");
  }

  void (*set_threads)(int) = nullptr;
  int (*from_text)(Integer*, const char*, int) = nullptr;
  char* (*to_text)(char*, int, const Integer*) = nullptr;
  void (*sieve)(Factors*, const Integer*) = nullptr;
  bool is_loaded = false;
};

const Flint& flint() {
  static const Flint functions;
  return functions;
}

template <class Visit>
void for_each_entry(const std::string& folder, Visit visit) {
  DIR* entries = opendir(folder.c_str());
  if (entries == nullptr) return;
  while (const dirent* entry = readdir(entries)) visit(folder + '/' + entry->d_name);
  closedir(entries);
}

// FLINT 3 keeps its relations in /tmp/siqsXXXXXX, whatever the current folder.
void remove_open_relations(pid_t process) {
  for_each_entry("/proc/" + std::to_string(process) + "/fd", [](const std::string& link) {
    char target[256] = {};
    if (readlink(link.c_str(), target, sizeof target - 1) > 0 &&
        std::string_view(target).starts_with("/tmp/siqs")) {
      unlink(target);
    }
  });
}

void remove_folder(const std::string& folder) {
  for_each_entry(folder, [](const std::string& path) { unlink(path.c_str()); });
  rmdir(folder.c_str());
}

[[noreturn]] void clean_up_and_exit(const std::string& folder) {
  remove_open_relations(getpid());
  remove_folder(folder);
  _exit(0);
}

// Keeps none of the parent's files, and so none of its locks. Leaves its process group and ignores
// polite signals, so as to outlive it for long enough to clean up. The socket becomes input.
void detach(int socket) {
  setpgid(0, 0);
  for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGPIPE}) {
    static_cast<void>(std::signal(number, SIG_IGN));
  }
  dup2(socket, STDIN_FILENO);
  closefrom(STDOUT_FILENO);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);  // which opens as standard output
}

// Answers with a line for each divisor.
[[noreturn]] void be_child(const mpz_class& n, unsigned threads, const std::string& folder,
                           int socket) noexcept {
  detach(socket);
  if (chdir(folder.c_str()) != 0) _exit(1);
  std::thread([&folder] {
    std::string nothing;
    static_cast<void>(read_all(STDIN_FILENO, nothing));  // until the parent has gone
    clean_up_and_exit(folder);
  }).detach();

  Flint::Integer number = 0;
  Flint::Factors factors;
  flint().set_threads(static_cast<int>(threads));
  flint().from_text(&number, n.get_str().c_str(), 10);
  flint().sieve(&factors, &number);
  std::string answer;
  for (long i = 0; i < factors.count; ++i) {
    answer.append(flint().to_text(nullptr, 10, &factors.values[i])) += '\n';
  }
  std::string_view unsent = answer;
  static_cast<void>(write_all(STDIN_FILENO, unsent));
  clean_up_and_exit(folder);
}

}  // namespace

bool Sieve::is_available() { return flint().is_loaded; }

Sieve::Sieve(const mpz_class& n, unsigned threads) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw_file_error("start", "the sieve");
  }
  socket_ = Descriptor(ends[0]);
  const Descriptor childs_end(ends[1]);
  fcntl(socket_.get(), F_SETFL, O_NONBLOCK);

  const char* chosen = std::getenv("TMPDIR");
  const std::string parent = chosen != nullptr && chosen[0] == '/' ? chosen : "/tmp";
  folder_ = parent + "/residua-sieve-XXXXXX";
  if (mkdtemp(folder_.data()) == nullptr) throw_file_error("create a folder in", parent);

  child_ = fork();
  if (child_ == 0) be_child(n, threads, folder_, childs_end.get());
  if (child_ < 0) {
    rmdir(folder_.c_str());
    throw_file_error("start", "the sieve");
  }
}

Sieve::~Sieve() {
  remove_open_relations(child_);
  kill(child_, SIGKILL);
  while (waitpid(child_, nullptr, 0) < 0 && errno == EINTR) {
  }
  remove_folder(folder_);
}

std::optional<std::vector<mpz_class>> Sieve::poll() {
  if (!read_all(socket_.get(), answer_) && errno == EAGAIN) return std::nullopt;
  std::vector<mpz_class> divisors;
  std::size_t start = 0;
  for (std::size_t end = 0; (end = answer_.find('\n', start)) != std::string::npos;) {
    divisors.emplace_back(answer_.substr(start, end - start));
    start = end + 1;
  }
  return divisors;
}

}  // namespace residua::factoring
