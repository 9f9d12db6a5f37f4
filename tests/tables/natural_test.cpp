#include "tables/natural.hpp"

#include <gmpxx.h>
#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>
#include <vector>

namespace residua::tables {
namespace {

constexpr unsigned kSeed = 20260;
constexpr int kRounds = 3000;

mpz_class value(NaturalView words) {
  mpz_class result;
  mpz_import(result.get_mpz_t(), words.size(), -1, sizeof(Word), 0, 0, words.data());
  return result;
}

Natural natural(const mpz_class& number) {
  Natural words(words_for_bits(mpz_sizeinbase(number.get_mpz_t(), 2)));
  mpz_export(words.data(), nullptr, -1, sizeof(Word), 0, 0, number.get_mpz_t());
  return words;
}

void expect_remainder(NaturalView a, NaturalView m) {
  const mpz_class modulus = value(m);
  const Natural rest = remainder(a, m, mpz_sizeinbase(modulus.get_mpz_t(), 2));
  EXPECT_EQ(rest.size(), m.size());
  EXPECT_EQ(value(rest), value(a) % modulus) << std::hex << value(a) << " mod " << modulus;
}

class NaturalTest : public testing::Test {
 protected:
  NaturalTest() { RecordProperty("seed", std::to_string(kSeed)); }

  // Either uniform words, or runs of the words at which carries and estimates go wrong.
  Natural operand(unsigned max_words) {
    constexpr std::array<Word, 6> kEdges = {0, 1, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};
    Natural words(random_() % (max_words + 1));
    const bool uniform = random_() % 3 == 0;
    Word edge = kEdges.back();
    for (Word& word : words) {
      if (random_() % 3 == 0) edge = kEdges.at(random_() % kEdges.size());
      word = uniform ? static_cast<Word>(random_()) : edge;
    }
    return words;
  }

 private:
  std::mt19937 random_{kSeed};  // NOLINT(cert-msc*): tests are repeatable
};

TEST_F(NaturalTest, ConvertsBytesOfEveryLength) {
  for (unsigned length = 0; length < 70; ++length) {
    std::vector<std::uint8_t> bytes(length);
    mpz_class expected;
    for (unsigned i = 0; i < length; ++i) {
      bytes[i] = static_cast<std::uint8_t>(255 - 3 * i);
      expected = expected * 256 + bytes[i];
    }
    EXPECT_EQ(value(natural_from_big_endian(bytes)), expected);

    Natural padded(20, 0xdeadbeef);
    from_big_endian(bytes, padded);
    EXPECT_EQ(value(padded), expected);
    std::vector<std::uint8_t> again(length);
    to_big_endian(padded, again);
    EXPECT_EQ(again, bytes);
  }
}

TEST_F(NaturalTest, ResizesAndMakesPowersOfTwo) {
  EXPECT_EQ(resized(Natural{1, 2, 3}, 2), (Natural{1, 2}));
  EXPECT_EQ(resized(Natural{1}, 3), (Natural{1, 0, 0}));
  for (unsigned exponent = 0; exponent < 130; ++exponent) {
    EXPECT_EQ(power_of_two(exponent), natural(mpz_class(1) << exponent));
  }
}

TEST_F(NaturalTest, Compares) {
  for (int round = 0; round < kRounds; ++round) {
    const Natural a = operand(5);
    const Natural b = round % 4 == 0 ? resized(a, 7) : operand(5);
    EXPECT_EQ(equal(a, b).bits, value(a) == value(b) ? ~Word{0} : 0);
    EXPECT_EQ(less(a, b).bits, value(a) < value(b) ? ~Word{0} : 0);
  }
}

TEST_F(NaturalTest, AddsSubtractsAndMultiplies) {
  for (int round = 0; round < kRounds; ++round) {
    const Natural a = operand(40);
    const Natural b = operand(40);
    const Natural sum = add(a, b);
    EXPECT_EQ(value(sum), value(a) + value(b));
    EXPECT_EQ(subtract(sum, resized(b, 50)), resized(a, sum.size()));
    EXPECT_EQ(multiply(a, b), resized(natural(value(a) * value(b)), a.size() + b.size()));
  }
}

TEST_F(NaturalTest, FindsRemainders) {
  for (int round = 0; round < 10 * kRounds; ++round) {
    const unsigned words = round % 100 == 0 ? 256 : 8;
    const Natural m = operand(words);
    if (value(m) != 0) expect_remainder(operand(2 * words), m);
  }
}

// Just around a multiple of m, the quotient's estimate is at its worst.
TEST_F(NaturalTest, FindsRemaindersBesideMultiples) {
  for (int round = 0; round < kRounds; ++round) {
    const Natural m = natural(value(operand(8)) + 1);
    const mpz_class multiple = value(m) * (value(operand(8)) + 1);
    for (const int offset : {-1, 0, 1}) expect_remainder(natural(multiple + offset), m);
  }
}

}  // namespace
}  // namespace residua::tables
