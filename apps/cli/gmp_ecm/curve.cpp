#include "gmp_ecm/curve.hpp"

#include "io/report.hpp"
#include "support/mpz_words.hpp"

namespace residua::cli::gmp_ecm {

void Curve::restart() {
  outcome = {.x = attempt.x,
             .b1_done = attempt.b1_done,
             .family = attempt.family.value_or(Family::suyama),
             .parameter = attempt.parameter};
  started = false;
  spoiled = false;
  lines_shown = 0;
}

libecm::Attempt Curve::named_attempt() const {
  libecm::Attempt named = attempt;
  if (started && attempt.method == Method::ecm) {
    named.family = outcome.family;
    named.parameter = outcome.parameter;
  }
  return named;
}

libecm::Attempt Curve::remaining_attempt() const {
  libecm::Attempt remaining = named_attempt();
  if (outcome.x) {
    remaining.x = outcome.x;
    remaining.b1_done = outcome.b1_done;
  }
  return remaining;
}

const char* method_name(Method method) {
  constexpr const char* kNames[] = {"ECM", "P-1", "P+1"};
  return kNames[static_cast<int>(method)];
}

void check_parameter(Family family, const mpz_class& parameter) {
  const std::size_t bits = bit_length(parameter);
  if (family == Family::suyama && parameter < 6 && parameter != 2 && parameter != 4) {
    refuse("with param 0, sigma must be 2, 4, or at least 6");
  }
  if (family == Family::param2 && (parameter < 2 || bits > 256)) {
    refuse("with param 2, sigma must be from 2 to 2^256 - 1");
  }
  if ((family == Family::param1 || family == Family::param3) && (parameter < 1 || bits > 32)) {
    refuse("with params 1 and 3, sigma must be from 1 to 2^32 - 1");
  }
}

ecm::Bounds bounds_of(const libecm::Attempt& attempt) {
  const mpz_class b2 = attempt.b2.value_or(0);
  const mpz_class b2_min = attempt.b2_min.value_or(0);
  if (b2 > ecm::kMaxBound || b2 <= attempt.b1 || b2_min > b2) return {.b1 = attempt.b1};
  return {.b1 = attempt.b1, .b2 = b2.get_ui(), .b2_min = b2_min.get_ui()};
}

}  // namespace residua::cli::gmp_ecm
