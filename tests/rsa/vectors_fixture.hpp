// What the tests of published vectors share.
#pragma once

#include "rsa/fixture.hpp"
#include "support/vectors.hpp"

namespace residua::test {

class VectorsTest : public RsaTest {
 protected:
  void SetUp() override {
    RESIDUA_SKIP_WITHOUT_VECTORS();
    RsaTest::SetUp();
  }

  // Counts an applicable case and says whether to run it: a slow back end runs a sample.
  bool take_case() { return applicable_cases_++ % 16 == 0 || !GetParam().slow; }
  [[nodiscard]] int applicable_cases() const { return applicable_cases_; }

 private:
  int applicable_cases_ = 0;
};

}  // namespace residua::test
