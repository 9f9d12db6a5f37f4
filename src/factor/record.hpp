// All that is known about one number. A checkpoint holds exactly this.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "ecm/depth.hpp"
#include "residua/factor.hpp"

namespace residua::factoring {

using Discovery = Factorization::Discovery;

struct Part {
  mpz_class value;
  std::uint64_t multiplicity = 1;
  Discovery found = {};
};

// How far p - 1 has come.
struct Pm1State {
  std::uint64_t b1 = 1;
  mpz_class x = 0;                // the base's power, once b1 is above 1
  std::uint64_t b1_finished = 0;  // where the last stage 2 began
};

// What is left to do with a composite. It is not saved, as the next run may have other options.
enum class Verdict : std::uint8_t { open, unsievable, needs_nfs };

struct Composite : Part {
  ecm::Depth curves = {};
  double credit = 0;  // the t-level reached by other means
  Pm1State pm1 = {};
  Verdict verdict = Verdict::open;

  [[nodiscard]] ecm::Depth depth() const;
};

// A run of Edwards curves that has begun.
struct OpenRun {
  mpz_class n;  // a composite at the time; it may have been split since
  Factorization::Curves curves;
  std::vector<std::uint32_t> snapshot = {};  // empty: from the start
  bool taken = false;                        // a worker has it; not saved

  [[nodiscard]] ecm::Bounds bounds() const { return {curves.b1, curves.b2}; }
};

// The parts are coprime, none is a perfect power, and their product is the number, unless it is 0.
class Record {
 public:
  Record() = default;
  // Does trial division.
  explicit Record(const mpz_class& n);

  // Splits each composite that has a proper divisor in common with this one. False if none has.
  bool split(const mpz_class& divisor, const Discovery& found);
  // The same for several, with one primality test of what is left. `describe` is given the index of
  // each divisor that splits something.
  bool split(std::span<const mpz_class> divisors,
             const std::function<Discovery(std::size_t)>& describe);
  // Null if there is no such composite.
  [[nodiscard]] Composite* composite(const mpz_class& value);
  // The product of the composites that divide n.
  [[nodiscard]] mpz_class unsplit_share(const mpz_class& n) const;

  // Raises each composite's credit to this t-level.
  void credit(double digits);
  [[nodiscard]] std::size_t parts() const { return primes.size() + composites.size(); }

  [[nodiscard]] OpenRun& run(std::uint64_t first_curve);
  // Moves a run to `closed_runs`, and credits its curves if they finished.
  void close_run(std::uint64_t first_curve);
  // The depth that a composite will have once the open runs finish, or that it has so far.
  [[nodiscard]] ecm::Depth promised_depth(const Composite& part) const;
  [[nodiscard]] ecm::Depth present_depth(const Composite& part) const;

  [[nodiscard]] bool has_part_from(FactorMethod method) const;
  // Whether it keeps the promises above, for one that was read from a file.
  [[nodiscard]] bool is_consistent() const;
  [[nodiscard]] Factorization summary(FactorStatus status) const;

  mpz_class number;
  std::vector<Part> primes;
  std::vector<Composite> composites;
  std::vector<Factorization::Curves> closed_runs;
  std::vector<OpenRun> open_runs;
  double seconds = 0;

 private:
  void absorb(std::vector<Composite> pending);
};

// In decimal.
std::string decimal(const mpz_class& n);

}  // namespace residua::factoring
