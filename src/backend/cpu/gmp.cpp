// The ring for public moduli of any length, on GMP's limb functions.
#include <gmpxx.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "backend/cpu/rings.hpp"
#include "residua/arith/algo/execute.hpp"
#include "support/mpz_words.hpp"

namespace residua::cpu {
namespace {

using arith::Lanes;
using arith::Slot;
using arith::Word;

// One number at a time, always below N.
class VartimeGmpRing {
 public:
  static constexpr int kLanes = 1;
  using Value = std::vector<mp_limb_t>;

  explicit VartimeGmpRing(const arith::Launch& launch)
      : width_(launch.width),
        limbs_(launch.radix_bits / GMP_NUMB_BITS),
        slots_(launch.slots * limbs_),
        product_(2 * limbs_),
        scratch_(limbs_ < kLongLimbs ? 0 : 4 * limbs_) {}

  void bind(const Lanes<const Word*, 1>& records) {
    if (record_ == records[0]) return;
    record_ = records[0];
    read(modulus_, record_, 2 * limbs_);
    read(inverse_, record_ + width_, 2);
    if (limbs_ < kLongLimbs) return;
    const mpz_class radix = mpz_class(1) << limbs_ * GMP_NUMB_BITS;
    mpz_class inverse = radix - from_words({record_, width_});
    mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), radix.get_mpz_t());
    std::copy_n(mpz_limbs_read(inverse.get_mpz_t()), mpz_size(inverse.get_mpz_t()),
                inverse_.data());
  }
  void constant(Value& x, unsigned index) const {
    read(x, record_ + (1 + index) * width_ + arith::kRecordInverseWords, 2 * limbs_);
  }

  void load(Value& x, Slot slot) const {
    x.resize(limbs_);
    mpn_copyi(x.data(), &slots_[slot.index * limbs_], limbs_);
  }
  void store(Slot slot, const Value& x) {
    mpn_copyi(&slots_[slot.index * limbs_], x.data(), limbs_);
  }
  void select(Value& x, Slot slot, const Lanes<arith::Mask, 1>& masks) const {
    if (masks[0].bits != 0) load(x, slot);
  }

  void add(Value& x, const Value& y) const {
    reduce_once(x, mpn_add_n(x.data(), x.data(), y.data(), limbs_));
  }
  void subtract(Value& x, const Value& y) const {
    if (mpn_sub_n(x.data(), x.data(), y.data(), limbs_) != 0) {
      mpn_add_n(x.data(), x.data(), modulus_.data(), limbs_);
    }
  }
  void multiply(Value& x, const Value& y) {
    mpn_mul_n(product_.data(), x.data(), y.data(), limbs_);
    reduce_product(x);
  }
  void square(Value& x) {
    mpn_sqr(product_.data(), x.data(), limbs_);
    reduce_product(x);
  }

  void import_integer(Value& x, const Lanes<const Word*, 1>& sources, unsigned words) const {
    read(x, sources[0], words == 0 ? 2 * limbs_ : std::min<mp_size_t>(words, 2 * limbs_));
  }
  void exit_factor(Value& x) const {
    x.assign(limbs_, 0);
    x[0] = 1;
  }
  void export_integer(const Lanes<Word*, 1>& targets, const Value& x) const {
    std::fill_n(targets[0], width_, 0);
    std::memcpy(targets[0], x.data(), limbs_ * sizeof(mp_limb_t));
  }

 private:
  // From here on, two subquadratic products reduce faster than a limb at a time.
  static constexpr mp_size_t kLongLimbs = 128;

  void read(Value& x, const Word* source, mp_size_t words) const {
    x.assign(limbs_, 0);
    std::memcpy(x.data(), source, words * sizeof(Word));
  }

  void reduce_once(Value& x, mp_limb_t carry) const {
    if (carry != 0 || mpn_cmp(x.data(), modulus_.data(), limbs_) >= 0) {
      mpn_sub_n(x.data(), x.data(), modulus_.data(), limbs_);
    }
  }

  void reduce_product(Value& x) {
    mp_limb_t* const low = product_.data();
    mp_limb_t* const high = low + limbs_;
    if (limbs_ < kLongLimbs) {
      // Each row's carry waits in the limb that the row cancels.
      for (mp_size_t i = 0; i < limbs_; ++i) {
        low[i] = mpn_addmul_1(low + i, modulus_.data(), limbs_, low[i] * inverse_[0]);
      }
      reduce_once(x, mpn_add_n(x.data(), high, low, limbs_));
      return;
    }
    mp_limb_t* const quotient = scratch_.data();
    mp_limb_t* const multiple = quotient + 2 * limbs_;
    mpn_mul_n(quotient, low, inverse_.data(), limbs_);
    mpn_mul_n(multiple, quotient, modulus_.data(), limbs_);
    const mp_limb_t carry = mpn_add_n(low, low, multiple, 2 * limbs_);
    mpn_copyi(x.data(), high, limbs_);
    reduce_once(x, carry);
  }

  unsigned width_;
  mp_size_t limbs_;
  const Word* record_ = nullptr;
  Value modulus_;
  Value inverse_;  // -1/N, modulo a limb or, for a long N, the radix
  Value slots_;
  Value product_;
  Value scratch_;
};

}  // namespace

void run_gmp_vartime(const arith::Launch& launch) {
  VartimeGmpRing ring(launch);
  VartimeGmpRing::Value x;
  VartimeGmpRing::Value y;
  for (std::uint32_t item = 0; item < launch.items; ++item) {
    for (std::uint32_t plane = 0; plane < launch.planes; ++plane) {
      arith::execute(ring, x, y, launch, {{{item, plane}}});
    }
  }
}

}  // namespace residua::cpu
