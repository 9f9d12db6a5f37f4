// Runs one suite on every back end, skipping those that this machine lacks.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "residua/engine.hpp"

namespace residua::test {

struct Backend {
  std::string name;
  EngineOptions options;
  bool slow = false;  // keep batches small
};

inline std::ostream& operator<<(std::ostream& out, const Backend& backend) {
  return out << backend.name;
}

const std::vector<Backend>& all_backends();

inline std::string backend_name(const testing::TestParamInfo<Backend>& info) {
  return info.param.name;
}

// The runtime mends a wrong result by computing it elsewhere, which would hide a broken back end.
// So a test also fails if anything was recomputed, or if a GPU's items ran on the CPU.
class BackendTest : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override;
  void TearDown() override;

  [[nodiscard]] const Engine& engine() const { return *engine_; }
  // For a test that causes recomputation on purpose.
  void allow_recomputation() { recomputation_allowed_ = true; }

 private:
  std::unique_ptr<Engine> engine_;
  bool recomputation_allowed_ = false;
};

}  // namespace residua::test
