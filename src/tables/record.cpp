#include "tables/record.hpp"

#include <algorithm>
#include <cassert>

#include "residua/arith/ring/ring.hpp"
#include "tables/rns_tables.hpp"

namespace residua::tables {
namespace {

using arith::DoubleWord;
using arith::kWordBits;
namespace rns = arith::rns;

// One base's primes side by side, so that the loops over them vectorise.
class BaseResidues {
 public:
  // The Horner residues of `value`, which has the ring's width.
  BaseResidues(const RnsTables& tables, unsigned primes_offset, NaturalView value)
      : primes_(tables.words.data() + primes_offset), residues_(tables.layout.positions) {
    SecretVector<rns::Horner> sums(residues_.size());
    for (unsigned i = 0; i < sums.size(); ++i) sums[i] = rns::Horner::start(prime(i));
    for (const Word word : value) {
      for (unsigned i = 0; i < sums.size(); ++i) sums[i].push(word, prime(i));
    }
    for (unsigned i = 0; i < sums.size(); ++i) residues_[i] = sums[i].residue();
  }

  // As Montgomery numbers, by Fermat's theorem. 0 stays 0.
  void invert() {
    const SecretVector<Word> bases = residues_;
    for (unsigned bit = rns::kFirstPrimeBits - 1; bit-- > 0;) {
      for (unsigned i = 0; i < bases.size(); ++i) {
        Word& x = residues_[i];
        x = rns::montgomery_product(x, x, prime(i));
        if (((prime(i).value - 2) >> bit & 1U) != 0) {
          x = rns::montgomery_product(x, bases[i], prime(i));
        }
      }
    }
  }

  // Fully reduced.
  [[nodiscard]] Word scaled(unsigned i, Word scale) const {
    return rns::trim(rns::montgomery_product(residues_[i], scale, prime(i)), prime(i).value);
  }

 private:
  [[nodiscard]] rns::Prime prime(unsigned i) const { return rns::prime_at(primes_, i); }

  const Word* primes_;
  SecretVector<Word> residues_;
};

enum class Meaning : std::uint8_t { constant, modulus };

void write_residues(const RnsTables& tables, NaturalView value, Meaning meaning, Word* out) {
  BaseResidues first(tables, tables.layout.first_primes, value);
  const BaseResidues second(tables, tables.layout.second_primes, value);
  if (meaning == Meaning::modulus) first.invert();
  const auto& scale = meaning == Meaning::modulus ? tables.modulus_scale : tables.value_scale;
  for (unsigned i = 0; i < tables.layout.positions; ++i) {
    *out++ = first.scaled(i, scale[i].first);
    *out++ = second.scaled(i, scale[i].second);
  }
}

bool has_inverses(const RnsTables& tables, const Word* description) {
  Mask missing{0};
  for (unsigned i = rns::kFractionPosition + 1; i < tables.layout.positions; ++i) {
    missing = missing | Mask::equal(rns::residues_at(description, i).first, 0);
  }
  // Discloses only that the modulus has a 30-bit factor, which anyone could find by trying.
  return declassified(missing.bits) == 0;
}

}  // namespace

RecordFormat::RecordFormat(RecordForm form, ModulusShape shape) : form_(form), shape_(shape) {}

unsigned RecordFormat::value_words() const {
  return form_.is_rns() ? 2 * rns::Layout(shape_.width).positions : shape_.width;
}

unsigned RecordFormat::constants_offset() const {
  return shape_.width + arith::kRecordInverseWords + (form_.is_rns() ? value_words() : 0);
}

unsigned RecordFormat::integers_offset() const {
  return constants_offset() + (1 + shape_.factors) * value_words();
}

unsigned RecordFormat::words() const {
  return integers_offset() + ((shape_.integer_words + 3) & ~3U);
}

Natural RecordFormat::radix() const {
  if (form_.is_rns()) return rns_tables(shape_.width).first_product;
  return power_of_two(form_.radix_bits);
}

bool RecordFormat::encode(const Modulus& modulus, std::span<Word> record) const {
  assert(record.size() == words() && modulus.bits <= shape_.width * kWordBits &&
         modulus.factors.size() == shape_.factors &&
         modulus.integers.size() <= shape_.integer_words);
  const RnsTables* rns = form_.is_rns() ? &rns_tables(shape_.width) : nullptr;

  const Natural n = resized(modulus.value, shape_.width);
  std::ranges::copy(n, record.begin());
  const DoubleWord inverse = arith::negated_inverse(DoubleWord{n[1]} << kWordBits | n[0]);
  record[shape_.width] = arith::low_word(inverse);
  record[shape_.width + 1] = arith::high_word(inverse);
  if (rns != nullptr) {
    Word* description = &record[shape_.width + arith::kRecordInverseWords];
    write_residues(*rns, n, Meaning::modulus, description);
    if (!has_inverses(*rns, description)) return false;
  }

  std::ranges::copy(modulus.integers, record.begin() + integers_offset());
  Word* next = &record[constants_offset()];
  if (rns == nullptr && shape_.public_bits != 0) {
    write_limb_constants_vartime(modulus, next);
    return true;
  }
  const auto append = [&](NaturalView value) {
    if (rns != nullptr) {
      write_residues(*rns, value, Meaning::constant, next);
    } else {
      std::ranges::copy(value, next);
    }
    next += value_words();
  };
  const auto reduced = [&](NaturalView value) { return remainder(value, n, modulus.bits); };
  const Natural one = reduced(radix());
  const Natural radix_squared = reduced(multiply(one, one));
  append(one);
  for (const Natural& factor : modulus.factors) append(reduced(multiply(factor, radix_squared)));
  return true;
}

}  // namespace residua::tables
