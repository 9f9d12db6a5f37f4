// The search for one number's factors: what is left of it, and what becomes of each curve's result.
#pragma once

#include <atomic>
#include <span>

#include "gmp_ecm/save_file.hpp"
#include "gmp_ecm/transcript.hpp"

namespace residua::cli::gmp_ecm {

// GMP-ECM's exit status. The last three bits describe the latest find.
enum ExitBit : std::uint8_t {
  kError = 1,
  kProperFactor = 2,
  kFactorIsPrime = 4,
  kCofactorIsPrime = 8,  // alone: the number itself was found
};

// What all the hunts of a run share.
struct Session {
  explicit Session(const Options& given) : options(given), transcript(given) {}

  const Options& options;
  Transcript transcript;
  std::optional<SaveFile> save_file;
  int status = 0;

  // Tells of an error that the run survives.
  void complain(const std::string& message);
};

// One thread at a time may use it, except for over().
class Hunt {
 public:
  Hunt(Session& session, Number number);
  // Call once, last.
  void finish();

  [[nodiscard]] Session& session() const { return session_; }
  // The number less the factors found so far.
  [[nodiscard]] const Number& rest() const { return rest_; }
  [[nodiscard]] bool rest_is_prime() const { return rest_is_prime_; }
  // Whether no more curves are wanted.
  [[nodiscard]] bool over() const { return over_; }
  void give_up() { over_ = true; }
  // The options' tuning, with -go's multiplier for this number.
  [[nodiscard]] const libecm::Tuning& tuning() const { return tuning_; }

  // Shows a curve that has ended or was stopped, and takes any factor that it found modulo n.
  // Marks it spoiled instead if that factor is no news.
  void conclude(Curve& curve, const mpz_class& n);
  // A factor of the rest that took no curve to find.
  void take_plain_factor(const mpz_class& factor);
  // a / b modulo the rest, after taking any factors that b shares with it.
  std::optional<mpz_class> divide(const mpz_class& a, const mpz_class& b);
  // Adds to the save file, if there is one, the residues that it lacks.
  void save(std::span<Curve> curves);

 private:
  void take_factor(mpz_class factor, const Curve& curve);
  void set_find_bits(int bits);

  Session& session_;
  Number rest_;
  libecm::Tuning tuning_;
  bool rest_is_prime_ = false;  // tested only after a find
  bool has_split_ = false;
  std::atomic<bool> over_ = false;
  // The stage that found all of the rest. Later curves may do better, so it is told only at the
  // end.
  int whole_stage_ = 0;
};

}  // namespace residua::cli::gmp_ecm
