#include "factor/record.hpp"

#include <algorithm>
#include <cstring>

#include "factor/primes.hpp"
#include "support/mpz_words.hpp"

namespace residua::factoring {
namespace {

// A longer table pays where it may spare a primality test of many milliseconds.
std::uint32_t trial_limit(const mpz_class& n) {
  if (bit_length(n) <= 128) return 1U << 12;
  return bit_length(n) <= 4096 ? 1U << 16 : 1U << 20;
}

bool divides(const mpz_class& divisor, const mpz_class& n) {
  return mpz_divisible_p(n.get_mpz_t(), divisor.get_mpz_t()) != 0;
}

void add_curves(ecm::Depth& depth, const OpenRun& run, const Composite& part, double share) {
  if (!divides(part.value, run.n)) return;
  depth.add(ecm::Family::edwards, run.bounds(), share * static_cast<double>(run.curves.count));
}

}  // namespace

std::string decimal(const mpz_class& n) {
  std::string text(mpz_sizeinbase(n.get_mpz_t(), 10) + 1, '\0');
  text.resize(std::strlen(mpz_get_str(text.data(), 10, n.get_mpz_t())));
  return text;
}

ecm::Depth Composite::depth() const {
  ecm::Depth all = curves;
  if (credit > 0) all.credit(credit);
  return all;
}

Record::Record(const mpz_class& n) : number(n) {
  if (n == 0) return;
  mpz_class rest = n;
  divide_out_small_primes(rest, trial_limit(n), [&](std::uint64_t prime, std::uint64_t count) {
    primes.push_back({prime, count, {FactorMethod::trial_division}});
  });
  absorb({Composite{{rest}}});
}

// Refines the pending numbers, last first, until they are coprime to each other and to the parts.
void Record::absorb(std::vector<Composite> pending) {
  while (!pending.empty()) {
    Composite part = std::move(pending.back());
    pending.pop_back();
    mpz_ptr value = part.value.get_mpz_t();
    for (Part& prime : primes) {
      prime.multiplicity += part.multiplicity * mpz_remove(value, value, prime.value.get_mpz_t());
    }
    if (part.value == 1) continue;
    part.multiplicity *= take_root(part.value);
    part.verdict = Verdict::open;

    const auto other = std::ranges::find_if(
        composites, [&](const Composite& c) { return gcd(c.value, part.value) != 1; });
    if (other != composites.end()) {
      const Part common{gcd(other->value, part.value), other->multiplicity + part.multiplicity,
                        other->found};
      other->value /= common.value;
      part.value /= common.value;
      pending.push_back(std::move(*other));
      pending.push_back(std::move(part));
      pending.push_back({common});
      composites.erase(other);
    } else if (is_probable_prime(part.value)) {
      primes.push_back({part.value, part.multiplicity, part.found});
    } else {
      composites.push_back(std::move(part));
    }
  }
}

bool Record::split(const mpz_class& divisor, const Discovery& found) {
  return split({&divisor, 1}, [&](std::size_t) { return found; });
}

// A divisor that is composite starts with no depth: its primes are evidently within reach, and
// large bounds would only find them together again.
bool Record::split(std::span<const mpz_class> divisors,
                   const std::function<Discovery(std::size_t)>& describe) {
  std::vector<Composite> pieces;
  for (std::size_t i = 0; i < divisors.size(); ++i) {
    const auto is_split = [&](const Composite& part) {
      const mpz_class common = gcd(part.value, divisors[i]);
      return common != 1 && common != part.value;
    };
    std::ranges::copy_if(composites, std::back_inserter(pieces), is_split);
    std::erase_if(composites, is_split);
    for (std::size_t j = pieces.size(); j-- > 0;) {
      if (!is_split(pieces[j])) continue;
      const Part common{gcd(pieces[j].value, divisors[i]), pieces[j].multiplicity, describe(i)};
      pieces[j].value /= common.value;
      pieces.push_back({common});
    }
  }
  if (pieces.empty()) return false;
  absorb(std::move(pieces));
  return true;
}

Composite* Record::composite(const mpz_class& value) {
  const auto part = std::ranges::find(composites, value, &Composite::value);
  return part == composites.end() ? nullptr : &*part;
}

mpz_class Record::unsplit_share(const mpz_class& n) const {
  mpz_class share = 1;
  for (const Composite& part : composites) {
    if (divides(part.value, n)) share *= part.value;
  }
  return share;
}

void Record::credit(double digits) {
  for (Composite& part : composites) part.credit = std::max(part.credit, digits);
}

OpenRun& Record::run(std::uint64_t first_curve) {
  return *std::ranges::find(open_runs, first_curve, [](auto& run) { return run.curves.first; });
}

void Record::close_run(std::uint64_t first_curve) {
  const OpenRun& closing = run(first_curve);
  if (closing.curves.done >= 1) {
    for (Composite& part : composites) add_curves(part.curves, closing, part, 1);
  }
  closed_runs.push_back(closing.curves);
  open_runs.erase(open_runs.begin() + (&closing - open_runs.data()));
}

ecm::Depth Record::promised_depth(const Composite& part) const {
  ecm::Depth depth = part.depth();
  for (const OpenRun& open : open_runs) add_curves(depth, open, part, 1);
  return depth;
}

ecm::Depth Record::present_depth(const Composite& part) const {
  ecm::Depth depth = part.depth();
  for (const OpenRun& open : open_runs) add_curves(depth, open, part, open.curves.done);
  return depth;
}

bool Record::has_part_from(FactorMethod method) const {
  const auto matches = [&](const Part& part) { return part.found.method == method; };
  return std::ranges::any_of(primes, matches) || std::ranges::any_of(composites, matches);
}

bool Record::is_consistent() const {
  mpz_class rest = number;
  const auto take = [&](const Part& part, bool is_prime) {
    return part.value > 1 && part.found.method <= FactorMethod::journal &&
           mpz_remove(rest.get_mpz_t(), rest.get_mpz_t(), part.value.get_mpz_t()) ==
               part.multiplicity &&
           is_probable_prime(part.value) == is_prime;
  };
  const auto is_sound = [&](const Composite& part) {
    return take(part, false) && part.value % 2 == 1 && part.credit <= kMaxFactorDigits;
  };
  const auto can_run = [&](const OpenRun& open) {
    return open.n > 1 && open.n % 2 == 1 && divides(open.n, number) && open.curves.count > 0 &&
           std::max(open.curves.b1, open.curves.b2) <= ecm::kMaxBound;
  };
  return std::ranges::all_of(primes, [&](const Part& part) { return take(part, true); }) &&
         std::ranges::all_of(composites, is_sound) && std::ranges::all_of(open_runs, can_run) &&
         rest == 1;
}

Factorization Record::summary(FactorStatus status) const {
  Factorization result;
  result.status = status;
  result.number = decimal(number);
  result.seconds = seconds;
  result.curves = closed_runs;
  for (const OpenRun& open : open_runs) result.curves.push_back(open.curves);

  std::vector<std::pair<const Part*, bool>> parts;
  for (const Part& part : primes) parts.emplace_back(&part, true);
  for (const Composite& part : composites) {
    const double level = part.depth().level();
    result.level = &part == composites.data() ? level : std::min(result.level, level);
    parts.emplace_back(&part, false);
  }
  std::ranges::sort(parts, [](auto a, auto b) { return a.first->value < b.first->value; });
  for (const auto& [part, is_prime] : parts) {
    result.factors.push_back({decimal(part->value), part->multiplicity, is_prime, part->found});
  }
  return result;
}

}  // namespace residua::factoring
