#include "gmp_ecm/save_line.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "residua/error.hpp"

namespace residua::cli::gmp_ecm {
namespace {

// Written by GMP-ECM 7.0.5, up to the checksum.
constexpr std::array<std::string_view, 4> kLines = {
    "METHOD=ECM; PARAM=3; SIGMA=7; B1=1000; N=(2^61-1)*(2^89-1); "
    "X=0x1790a2cba873870fbd10a93d6601195470dda1; CHECKSUM=2459487292;",
    "METHOD=P-1; B1=1000; N=(2^61-1)*(2^89-1); X=0x19b48dfa3b5916b7cae67d9250738dadd1d302; "
    "CHECKSUM=3903073499;",
    "METHOD=P+1; B1=1000; N=(2^61-1)*(2^89-1); X=0x116bbc24c658924c78ad22f16c28a391b0397d; "
    "CHECKSUM=4051064956;",
    "METHOD=ECM; ETYPE=1; A=22; B1=1000; N=(2^61-1)*(2^89-1); "
    "X=0x162c5e7f47c579ba7e8e419f0ba52636e5c12e; CHECKSUM=2444483187;"};

// The line as we would write it, up to the checksum; or "refused: " and the reason.
std::string rewritten(std::string_view line) {
  try {
    Residue residue = parse_save_line(line, 50);
    residue.curve.restart();
    const std::string ours = save_line(residue.number, residue.curve);
    return ours.substr(0, ours.find(" PROGRAM="));
  } catch (const Error& error) {
    return std::string("refused: ") + error.what();
  }
}

TEST(SaveLine, GmpEcmsLinesComeBackUnchanged) {
  for (const std::string_view line : kLines) EXPECT_EQ(rewritten(line), line);
}

TEST(SaveLine, Prime95AndProjectiveLinesAreRead) {
  const Residue prime95 = parse_save_line("N=0x7FF; QX=0x12; SIGMA=1234", 50);
  EXPECT_EQ(prime95.number.value, 2047);
  EXPECT_EQ(prime95.curve.attempt.x, 18);
  EXPECT_EQ(prime95.curve.attempt.family, Family::suyama);
  EXPECT_EQ(prime95.curve.attempt.b1_done, 50U);
  // 9 * 100 * 77 * 5 * 3
  EXPECT_EQ(parse_save_line("METHOD=ECM;;SIGMA=9;B1=100;N=77;X=5;Z=3;CHECKSUM=1039500", 1).z, 3);
}

TEST(SaveLine, FaultsAreNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"METHOD=ECM; SIGMA=9; B1=100; N=77; X=5; CHECKSUM=1;", "checksum"},
      {"METHOD=ECM; SIGMA=9; B1=100; N=77; X=0x5", "cut short"},
      {"METHOD=ECM; SIGMA=9; B1=100; N=77;", "X is missing"},
      {"METHOD=ECM; SIGMA=9; N=77; X=5;", "B1 is missing"},
      {"METHOD=ECM; B1=100; N=77; X=5;", "SIGMA or A"},
      {"METHOD=ECM; SIGMA=5; B1=100; N=77; X=5;", "sigma must be"},
      {"METHOD=ECM; PARAM=5; SIGMA=9; B1=100; N=77; X=5;", "PARAM must be from 0 to 3"},
      {"METHOD=ECM; ETYPE=2; A=9; B1=100; N=77; X=5;", "Montgomery"},
      {"METHOD=QS; B1=100; N=77; X=5;", "not 'QS'"},
      {"METHOD=P-1; B1=1e99; N=77; X=5;", "B1 must be"},
      {"METHOD=P-1; B1=100; N=0; X=5;", "at least 2"},
      {"METHOD=P-1; B1=100; N=99999999!; X=5;", "limit"},
      {"METHOD=P-1; B1=100; N=77; X=5; METHOD=P-1;", "twice"},
      {"METHOD=P-1; B1=100; N=77; X=5; FOO=1;", "'FOO=1'"},
      {"2^101-1", "not a field"}};
  for (const auto& [line, reason] : cases) {
    EXPECT_NE(rewritten(line).find(reason), std::string::npos) << line << ": " << rewritten(line);
  }
}

TEST(SaveLine, NoBeginningOfALinePassesForAnotherResidue) {
  for (const std::string_view line : kLines) {
    for (std::size_t size = 0; size < line.size(); ++size) {
      const std::string result = rewritten(line.substr(0, size));
      EXPECT_TRUE(result == line || result.starts_with("refused")) << line.substr(0, size);
    }
  }
}

// Any exception but Error fails the test. What is accepted can be written and read again.
TEST(SaveLine, FuzzedLinesAreReadOrRefused) {
  constexpr std::array<std::string_view, 18> kPieces = {"",  "",   ";", "=",     " ",    "0",
                                                        "9", "-",  "x", "e",     ".",    "(",
                                                        "!", "Z=", "Q", "; Z=0", "\xC3", "A"};
  std::mt19937 random(3);
  int accepted = 0;
  for (std::size_t i = 0; i < 20000; ++i) {
    std::string line(kLines.at(i % kLines.size()));
    if (random() % 2 == 0) line.resize(line.find(" CHECKSUM"));
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      line.replace(random() % line.size(), random() % 3, kPieces.at(random() % kPieces.size()));
    }
    const std::string result = rewritten(line);
    if (result.starts_with("refused")) continue;
    ++accepted;
    ASSERT_EQ(rewritten(result), result) << line;
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace residua::cli::gmp_ecm
