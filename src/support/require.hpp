// Refusing a call whose arguments break a rule.
#pragma once

#include <string>
#include <string_view>

#include "residua/batch.hpp"

namespace residua {

[[noreturn]] inline void refuse_argument(const std::string& reason) {
  throw Error(ErrorCode::invalid_argument, reason);
}

inline void require_argument(bool holds, std::string_view rule) {
  if (!holds) refuse_argument(std::string(rule));
}

inline void require_equal_counts(std::size_t count, std::string_view what, std::size_t other_count,
                                 std::string_view other) {
  if (count == other_count) return;
  refuse_argument("the batch has " + std::to_string(count) + " " + std::string(what) + " but " +
                  std::to_string(other_count) + " " + std::string(other));
}

// Resetting the input would empty its items, and the empty message would be signed in their place.
inline void reset_results(Results& results, Items input, std::size_t max_length) {
  require_argument(!input.views(&results), "one Results cannot be both input and output");
  results.reset(input.size(), max_length);
}

}  // namespace residua
