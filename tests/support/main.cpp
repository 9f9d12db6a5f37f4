// The entry point of every test executable. CTest hides the output of a test that passes, so the
// reasons for skipped cases also go to the file that RESIDUA_SKIP_REPORT names, which it prints.

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <string>

namespace {

class SkipReport : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (result.skipped()) {
      ++counts_[result.message()];
    }
  }

  void OnTestProgramEnd(const testing::UnitTest& /*unit_test*/) override {
    const char* path = std::getenv("RESIDUA_SKIP_REPORT");
    if (path == nullptr) {
      return;
    }
    std::ofstream report(path);
    for (const auto& [reason, count] : counts_) {
      report << count << " skipped: " << reason << '\n';
    }
  }

  std::map<std::string, int> counts_;
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new SkipReport);  // GoogleTest owns it.
  return RUN_ALL_TESTS();
}
