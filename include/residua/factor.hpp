// Factors integers of any size into primes. docs/factor.md describes the method.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "residua/batch.hpp"
#include "residua/engine.hpp"

namespace residua {

namespace factoring {
class List;
class Mpi;
}  // namespace factoring

// Checkpoints hold these values, so new ones go at the end.
enum class FactorMethod : std::uint8_t {
  cofactor,  // what was left once the others were divided out
  trial_division,
  rho,
  p_minus_1,
  ecm,
  sieve,
  batch,    // along with many other small numbers
  journal,  // in a run that was interrupted
};

enum class FactorStatus : std::uint8_t {
  complete,
  depth_reached,  // FactorOptions::digits
  timed_out,      // FactorOptions::timeout
  needs_nfs,      // the number field sieve would now be quicker
  unfinished,     // still being worked on, or stopped
  failed,         // see Factorization::error
};

// The enumerators' names, such as "trial_division".
[[nodiscard]] const char* name_of(FactorMethod method) noexcept;
[[nodiscard]] const char* name_of(FactorStatus status) noexcept;

// Numbers are written in decimal.
struct Factorization {
  struct Discovery {
    FactorMethod method = FactorMethod::cofactor;
    // The rest is for p - 1 and ECM.
    int stage = 0;
    std::uint64_t b1 = 0;
    std::uint64_t b2 = 0;
    std::string sigma = {};  // the winning curve, as GMP-ECM's `-sigma 0:` takes it
  };

  struct Factor {
    std::string value;
    std::uint64_t multiplicity = 1;
    bool is_prime = true;  // it passed the Baillie-PSW test; otherwise it is composite
    Discovery found;
  };

  // Edwards curves with consecutive parameters.
  struct Curves {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    std::uint64_t b1 = 0;
    std::uint64_t b2 = 0;
    double done = 0;    // the share of their work that was done: below 1 if a factor cut it short
    unsigned rank = 0;  // of the last process to work on them
  };

  FactorStatus status = FactorStatus::unfinished;
  std::string error = {};
  std::string number = {};
  // Ascending and coprime. Their product is the number, unless that is 0 or was never begun.
  std::vector<Factor> factors = {};
  std::vector<Curves> curves = {};
  double level = 0;    // the least t-level among the composite factors; 0 if there is none
  double seconds = 0;  // spent on this number, in earlier runs too
};

// The processes that mpirun or srun started. Each makes a Cluster. Rank 0 then factors, with
// FactorOptions::cluster set, while the others serve(). One thread at a time may use it.
class Cluster {
 public:
  // Loads Open MPI only if several processes were started. Throws Error if it cannot, or if the
  // ranks give different descriptions of the job.
  explicit Cluster(std::string_view job = {});
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  [[nodiscard]] unsigned rank() const noexcept;
  [[nodiscard]] unsigned size() const noexcept;
  // Runs curves for rank 0, until its Cluster is destroyed.
  void serve(const Engine& engine);

  // Null for a lone process.
  [[nodiscard]] factoring::Mpi* mpi() const noexcept { return mpi_.get(); }

 private:
  std::unique_ptr<factoring::Mpi> mpi_;
};

inline constexpr double kMaxFactorDigits = 100;

// The functions are called on the thread that calls factor() or Factorizer's members.
struct FactorOptions {
  double digits = kMaxFactorDigits;    // give up on a composite at this t-level
  double done_digits = 0;              // the t-level that was reached elsewhere
  std::optional<double> timeout = {};  // seconds for each number
  bool sieve = true;                   // false: stay with ECM where a sieve would be quicker

  // A file, or a folder if it is one or ends in '/'. Empty: nothing is saved.
  std::string checkpoint = {};
  double checkpoint_seconds = 20;

  Cluster* cluster = nullptr;

  // Asked often. Once it is true, the work is saved and the open numbers end as `unfinished`.
  std::function<bool()> stop = nullptr;
  // A number has new factors, but its result is not ready to take. Calls wait until no result has
  // come for a second, or for thirty if over 1,000 are awaited.
  std::function<void(std::uint64_t index, const Factorization& so_far)> on_factor = nullptr;
  std::function<void(const std::string& message)> on_warning = nullptr;
};

// Numbers are decimal, 0x hex or expressions, such as "(2^1033+1)/3". A bad one fails alone.
// Throws Error for bad options, or if the checkpoint cannot be used.
[[nodiscard]] std::vector<Factorization> factor(const Engine& engine, Items numbers,
                                                const FactorOptions& options = {});
// Throws Error where the result would be `failed`, too.
[[nodiscard]] Factorization factor(const Engine& engine, std::string_view number,
                                   const FactorOptions& options = {});

struct FactorProgress {
  std::uint64_t index = 0;
  Factorization so_far;
  bool sieving = false;
  double next_level = 0;    // unless sieving
  double seconds_left = 0;  // an estimate, to the next level or the end of the sieve
};

// factor() for a list that arrives in pieces. Numbers are indexed from 0, in the order added.
// One thread at a time may use it.
class Factorizer {
 public:
  Factorizer(const Engine& engine, const FactorOptions& options);
  Factorizer(const Factorizer&) = delete;
  Factorizer& operator=(const Factorizer&) = delete;
  ~Factorizer();

  // False while more numbers would only take up memory.
  [[nodiscard]] bool wants_more() const;
  void add(Items numbers);

  // Whether some result has not been taken.
  [[nodiscard]] bool busy() const;
  // Returns within moments, or within seconds if there is a large batch or a very long number.
  void work();
  // The next results, in order, up to the first number that is still open.
  [[nodiscard]] std::vector<Factorization> take();
  // The hard number that was last worked on, if it is still open.
  [[nodiscard]] std::optional<FactorProgress> progress() const;

  // Call it once all results are safe elsewhere. Removes the checkpoints that are of no more use.
  void finish();

 private:
  std::unique_ptr<factoring::List> list_;
};

}  // namespace residua
