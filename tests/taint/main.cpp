#include "backend/cpu/rings.hpp"
#include "taint/cases.hpp"
#include "taint/harness.hpp"

namespace residua::taint {
namespace {

using tables::RecordForm;

std::vector<RingUnderTest> rings() {
  const auto word_form = [](unsigned width) { return RecordForm{width * arith::kWordBits}; };
  const auto ifma_form = [](unsigned width) { return RecordForm{cpu::ifma_radix_bits(width)}; };
  const auto rns_form = [](unsigned /*width*/) { return RecordForm::rns(); };
  const auto run_general = [](const arith::Launch& launch) { cpu::run_rns(launch, false); };
  const auto run_folded = [](const arith::Launch& launch) { cpu::run_rns(launch, true); };
  const std::vector<unsigned> widths{8, 16, 32, 48, 64};

  std::vector<RingUnderTest> result{{"portable", word_form, widths, cpu::run_portable}};
  // Valgrind cannot run AVX-512, and encoding an RNS record declassifies.
  if (!kSeesDeclassify) return result;

  if (cpu::has_ifma()) {
    result.push_back({"IFMA", ifma_form, widths, cpu::run_ifma});
    result.push_back({"lone IFMA", ifma_form, widths, cpu::run_lone_ifma});
  } else {
    skip("the IFMA ring: this processor has no AVX-512 IFMA");
  }
  result.push_back({"general RNS", rns_form, widths, run_general});
  result.push_back({"folded RNS", rns_form, widths, run_folded});
  return result;
}

void check_all() {
  check_natural();
  check_gcd();
  check_modular();
  check_curves();
  check_key_generation();
  for (const RingUnderTest& ring : rings()) {
    check_ring(ring);
    check_rsa(ring);
  }
  if (kSeesDeclassify) {
    check_key_consistency();
    check_padding();
  }
}

}  // namespace
}  // namespace residua::taint

int main() {
  residua::taint::check_all();
  return residua::taint::all_passed() ? 0 : 1;
}
