// The checkpoint's format, and the journal's.
#include <gtest/gtest.h>
#include <unistd.h>

#include "factor/encoding.hpp"
#include "factor/file.hpp"
#include "factor/journal.hpp"
#include "factor/locks.hpp"
#include "factor/numbers.hpp"
#include "residua/error.hpp"

namespace residua::test {
namespace {

using factoring::decode_checkpoint;
using factoring::encode_checkpoint;
using factoring::Journal;
using factoring::Record;

// Written by format 1, between the stages of two curves, of which the second finds the 60-bit
// prime in stage 2. A change that breaks these tests needs a new kCheckpointVersion.
std::string fixture() { return factoring::read_file("tests/factor/format-1.checkpoint").value(); }

std::string refusal(std::string_view bytes) {
  try {
    decode_checkpoint(bytes, "file");
  } catch (const Error& error) {
    return error.code() == ErrorCode::bad_checkpoint ? error.what() : "";
  }
  return "";
}

class ScratchPath {
 public:
  ScratchPath() = default;
  ScratchPath(const ScratchPath&) = delete;
  ScratchPath& operator=(const ScratchPath&) = delete;
  ~ScratchPath() { factoring::remove_file(path); }

  const std::string path = testing::TempDir() + "residua-" + std::to_string(getpid());
};

TEST(Checkpoint, TheFixtureKeepsItsMeaning) {
  const Record record = decode_checkpoint(fixture(), "fixture");
  const Factorization summary = record.summary(FactorStatus::unfinished);
  EXPECT_EQ(parts_of(summary),
            (Parts{{3, 2}, {safe_prime(40), 1}, {-safe_prime(60) * safe_prime(200), 1}}));
  EXPECT_EQ(summary.factors[1].found.method, FactorMethod::ecm);
  EXPECT_EQ(summary.factors[1].found.sigma, "11");
  EXPECT_EQ(summary.seconds, 2.5);
  EXPECT_EQ(record.composites[0].credit, 12);
  EXPECT_NEAR(record.composites[0].curves.level(), 12.5, 0.5);
  EXPECT_EQ(record.composites[0].pm1.b1_finished, 1000U);
  EXPECT_EQ(record.closed_runs.at(0).count, 16U);
  EXPECT_EQ(encode_checkpoint(record), fixture());
}

TEST(Checkpoint, TheFixturesCurvesGoOnWithStage2) {
  const Engine engine;
  factoring::Worker worker(engine);
  const factoring::Report report =
      worker.obey({.kind = factoring::Order::Kind::start,
                   .run = decode_checkpoint(fixture(), "fixture").open_runs.at(0)});
  EXPECT_EQ(report.error, "");
  ASSERT_EQ(report.finds.size(), 1U);
  EXPECT_EQ(report.finds[0].curve, 1U);
  EXPECT_EQ(report.finds[0].stage, 2);
  EXPECT_EQ(report.finds[0].factor, safe_prime(60));
}

TEST(Checkpoint, EveryChangedByteAndEveryCutIsNamedAsDamage) {
  const std::string whole = fixture();
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::string changed = whole;
    changed[i] ^= 0x40;
    ASSERT_TRUE(refusal(changed).starts_with("file is damaged")) << i;
    ASSERT_TRUE(refusal(whole.substr(0, i)).starts_with("file is damaged")) << i;
  }
}

TEST(Checkpoint, AnotherVersionIsNamed) {
  EXPECT_NE(refusal("residua checkpoint 27\nanything").find("of format 27"), std::string::npos);
}

TEST(Checkpoint, AFalsePrimeOrAWrongProductIsRefusedDespiteItsChecksum) {
  Record false_prime = decode_checkpoint(fixture(), "fixture");
  Record wrong_product = false_prime;
  false_prime.primes.push_back({false_prime.composites[0].value});
  false_prime.composites.clear();
  wrong_product.primes[0].multiplicity = 1;
  for (const Record* record : {&false_prime, &wrong_product}) {
    EXPECT_NE(refusal(encode_checkpoint(*record)).find("do not fit"), std::string::npos);
  }
}

TEST(Journal, GoesOnAfterALineThatWasCutShort) {
  const ScratchPath scratch;
  factoring::replace_file(scratch.path, "residua factors 1\n1001 7 t12.25\n1001 11\n221 1");
  std::string line;
  Journal::format(Record(3 * 5 * 17).summary(FactorStatus::complete), line);
  Journal appended(scratch.path);
  appended.add(line);
  appended.write();

  const Journal journal(scratch.path);
  const Journal::History twice = journal.history(1001).value_or(Journal::History{});
  EXPECT_EQ(twice.divisors.size(), 2U);
  EXPECT_EQ(twice.level, 12.25);
  EXPECT_EQ(journal.history(255).value_or(twice).divisors, (std::vector<mpz_class>{3, 5}));
  EXPECT_FALSE(journal.history(15));
}

TEST(Locks, KeepKeysApartAndLeaveNoFile) {
  const ScratchPath scratch;
  {
    factoring::Locks first(scratch.path);
    ASSERT_TRUE(first.try_lock(100));
    {
      factoring::Locks second(scratch.path);
      EXPECT_FALSE(second.try_lock(100));
      EXPECT_TRUE(second.try_lock(200));
    }
    factoring::Locks third(scratch.path);
    EXPECT_FALSE(third.try_lock(100));
    EXPECT_TRUE(third.try_lock(200));
    first.unlock(100);
    EXPECT_TRUE(third.try_lock(100));
  }
  EXPECT_FALSE(factoring::read_file(scratch.path));
}

}  // namespace
}  // namespace residua::test
