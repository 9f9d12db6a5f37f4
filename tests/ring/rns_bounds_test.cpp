// The proof of the RNS ring's bounds, and the ring on residues that reach them.
#include "tables/rns_bounds.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "residua/arith/ring/rns.hpp"
#include "residua/arith/ring/rns_host_tile.hpp"
#include "ring/harness.hpp"
#include "tables/record.hpp"

namespace residua::test {
namespace {

using arith::RnsForm;
using arith::Word;
namespace rns = arith::rns;

constexpr unsigned kRnsWidths[] = {8, 16, 32, 48, 64};

TEST(RnsBounds, HoldAtEveryWidth) {
  for (const unsigned width : kRnsWidths) {
    EXPECT_STREQ(tables::prove_rns_bounds(tables::rns_tables(width)).failure, nullptr);
  }
}

TEST(RnsBounds, UnsafeTablesAreRefused) {
  const auto failure = [](unsigned width, auto spoil) {
    tables::RnsTables tables = tables::rns_tables(width);
    spoil(tables);
    return tables::prove_rns_bounds(tables).failure;
  };
  EXPECT_STREQ(failure(64, [](auto& t) { t.layout.trims = false; }),
               "a sum or difference overflows");
  EXPECT_STREQ(
      failure(64,
              [](auto& t) { std::fill_n(&t.words[t.layout.down], t.layout.matrix_words, ~0U); }),
      "a reduced column sum overflows");
  EXPECT_STREQ(failure(32, [](auto& t) { t.first_product.resize(32); }),
               "M1 is too small for a product of sums");
  EXPECT_STREQ(failure(32, [](auto& t) { t.second_product.resize(32); }),
               "M2 is too small for a product");
}

// The largest word up to `bound` that is congruent to `word`.
Word inflated(Word word, Word prime, Word bound) { return word + (bound - word) / prime * prime; }

template <unsigned Width, RnsForm Form>
class ExtremeOperands {
  using Tile = arith::RnsHostTile<Width>;
  using Ring = arith::RnsRing<Tile, Form>;
  using Value = typename Ring::Value;

 public:
  explicit ExtremeOperands(const mpz_class& n)
      : n_(n), hot_(tables_.words), ring_(Tile(hot_.data(), tables_.words.data(), slots_.data())) {
    tables::Modulus modulus{tables::Natural(Width), Width * arith::kWordBits, {}, {}};
    mpz_export(modulus.value.data(), nullptr, -1, sizeof(Word), 0, 0, n.get_mpz_t());
    const tables::RecordFormat format(tables::RecordForm::rns(), {Width, 0, 0});
    record_.resize(format.words());
    EXPECT_TRUE(format.encode(modulus, record_));
    for (unsigned block = 0; Form == RnsForm::folded && block < kPositions * kPositions; ++block) {
      rns::fold_block(hot_.data(), tables_.words.data(), tables_.layout, record_.data(), block);
    }
    ring_.bind({{record_.data()}});
  }

  // Operands as large as the longest sum, in words as large as the proof allows.
  void check_products(NumberSource& source) const {
    const mpz_class limit = n_ * bounds_.quotient * 2 * arith::kMaxSumTerms;
    for (int trial = 0; trial < 40; ++trial) {
      const mpz_class a = limit - source.below_power_of_two(Width * arith::kWordBits);
      const mpz_class b = trial % 2 == 0 ? a : mpz_class(-a);
      Value x = encode(a);
      ring_.multiply(x, encode(b));
      const mpz_class product = decode(x);
      ASSERT_EQ(mod(product * m1_ - a * b, n_), 0);
      ASSERT_GT(product, -n_ * bounds_.quotient);
      ASSERT_LT(product, 2 * n_ * bounds_.quotient);
    }
  }

  void check_sums(NumberSource& source) const {
    for (int trial = 0; trial < 8; ++trial) {
      // A multiple of a prime is at that prime's limit, or at 0.
      const mpz_class a = trial < 2 ? 0 : source.below_power_of_two(Width * arith::kWordBits);
      const mpz_class b = trial % 2 == 0 ? a : mpz_class(-1);
      Value x = encode(a);
      ring_.add(x, encode(b));
      EXPECT_EQ(decode(x), a + b);
      x = encode(a);
      ring_.subtract(x, encode(b));
      EXPECT_EQ(decode(x), a - b);
      x = {};
      ring_.subtract(x, encode(a));
      EXPECT_EQ(decode(x), -a);
    }
  }

  // Every input byte of each matrix at its maximum: a word that overflowed would break the
  // congruence with the same sum in big integers.
  void check_saturated_columns() const {
    const Tile tile(hot_.data(), tables_.words.data(), nullptr);
    Word in[kPositions][1];
    for (auto& word : in) word[0] = bounds_.second_residue;
    tile.extend(
        tables_.layout.down, in, [] {},
        [&](int i, int, rns::Halves sum) {
          const Word prime = tables_.first_prime(static_cast<unsigned>(i)).value;
          const Word reduced = rns::reduce_sum<rns::kFirstPrimeBits>(sum, prime);
          const mpz_class exact = column(tables_.layout.down, i, in[0][0], rns::kHalfBits);
          EXPECT_EQ(mod(exact - reduced, prime), 0);
          EXPECT_TRUE(i == rns::kFractionPosition || reduced <= bounds_.first_residue);
        });
    const arith::DoubleWord largest = bounds_.first_residue;
    const Word digit = arith::high_word(largest * largest) + (1U << rns::kFirstPrimeBits);
    for (auto& word : in) word[0] = digit | 0xffffffU;
    const unsigned shift = Form == RnsForm::folded ? arith::kWordBits : rns::kHalfBits;
    tile.extend(
        tables_.layout.up, in, [] {},
        [&](int i, int, rns::Halves sum) {
          EXPECT_EQ((mpz_class(sum.high) << shift) + sum.low,
                    column(tables_.layout.up, i, in[0][0], shift));
        });
  }

 private:
  static constexpr unsigned kPositions = Tile::kShare;

  [[nodiscard]] mpz_class column(unsigned matrix, int to, Word input, unsigned high_shift) const {
    mpz_class total;
    for (unsigned from = 0; from < kPositions; ++from) {
      for (unsigned part = 0; part < 4; ++part) {
        const Word bytes =
            hot_[matrix + rns::matrix_word(kPositions, from, static_cast<unsigned>(to), part)];
        for (unsigned bit = 0; bit < arith::kWordBits; bit += 8) {
          total += mpz_class((bytes >> bit & 0xffU) * (input >> bit & 0xffU))
                   << (part / 2 * high_shift + part % 2 * 8);
        }
      }
    }
    return total;
  }

  static Word ratio(const mpz_class& a, const mpz_class& b, Word prime) {
    mpz_class inverse;
    mpz_invert(inverse.get_mpz_t(), b.get_mpz_t(), mpz_class(prime).get_mpz_t());
    return static_cast<Word>(mod(a * inverse, prime).get_ui());
  }

  [[nodiscard]] Word first_limit(Word prime) const {
    return tables_.layout.trims ? bounds_.first_residue : rns::kFirstLimit * prime;
  }

  [[nodiscard]] Value encode(const mpz_class& v) const {
    Value x;
    for (unsigned i = 0; i < kPositions; ++i) {
      const Word p = tables_.first_prime(i).value;
      const Word q = tables_.second_prime(i).value;
      x.first[i][0] = inflated(ratio(-v, m2_, p), p, first_limit(p));
      x.second[i][0] = inflated(ratio(v << arith::kWordBits, m1_, q), q, rns::kSecondLimit * q);
    }
    return x;
  }

  // From the second base; the first must agree, and both must be within their bounds.
  [[nodiscard]] mpz_class decode(const Value& x) const {
    mpz_class v;
    for (unsigned i = 0; i < kPositions; ++i) {
      const Word q = tables_.second_prime(i).value;
      v += m2_ / q * ratio(m1_ * x.second[i][0], m2_ / q << arith::kWordBits, q);
      EXPECT_LE(x.second[i][0], rns::kSecondLimit * q);
    }
    v = mod(v + m2_ / 2, m2_) - m2_ / 2;
    for (unsigned i = rns::kFractionPosition + 1; i < kPositions; ++i) {
      EXPECT_EQ(mod(v + m2_ * x.first[i][0], tables_.first_prime(i).value), 0);
      EXPECT_LE(x.first[i][0], first_limit(tables_.first_prime(i).value));
    }
    return v;
  }

  const tables::RnsTables& tables_ = tables::rns_tables(Width);
  tables::RnsBounds bounds_ = tables::prove_rns_bounds(tables_);
  mpz_class m1_ = from_words(tables_.first_product);
  mpz_class m2_ = from_words(tables_.second_product);
  mpz_class n_;
  std::vector<Word> hot_;
  std::vector<Word> record_;
  std::vector<rns::Packet> slots_{Tile::kSlotPackets};
  Ring ring_;
};

template <RnsForm Form>
void check_extremes() {
  for (const unsigned width : kRnsWidths) {
    SCOPED_TRACE("width and seed " + std::to_string(width));
    NumberSource source(width);
    rns::with_width(width, [&](auto constant) {
      const ExtremeOperands<constant, Form> operands(power_of_two(width * arith::kWordBits) - 3);
      operands.check_products(source);
      operands.check_sums(source);
      operands.check_saturated_columns();
    });
  }
}

TEST(RnsBounds, GeneralFormAtItsLimits) { check_extremes<RnsForm::general>(); }
TEST(RnsBounds, FoldedFormAtItsLimits) { check_extremes<RnsForm::folded>(); }

}  // namespace
}  // namespace residua::test
