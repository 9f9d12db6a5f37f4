#include "tables/curves.hpp"

#include <map>
#include <mutex>
#include <tuple>
#include <vector>

#include "residua/arith/curve/run.hpp"
#include "residua/arith/curve/tensor_table.hpp"
#include "support/mpz_words.hpp"

namespace residua::tables {
namespace {

using arith::FieldInteger;
using arith::Word;
using arith::curve::Constants;
using arith::curve::Shape;

FieldInteger integer_of(const mpz_class& n) {
  FieldInteger integer{};
  to_words(n, integer.word);
  return integer;
}

mpz_class power_modulo(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  mpz_class power;
  mpz_powm(power.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return power;
}

arith::FieldModulus modulus_of(const mpz_class& n, unsigned words) {
  const mpz_class radix = mpz_class(1) << words * arith::kWordBits;
  return {integer_of(n), integer_of(radix - power_modulo(n, -1, radix)),
          integer_of(radix * radix % n)};
}

std::vector<Word> in_tensor_order(const std::vector<Word>& table, std::size_t entry_words) {
  const std::size_t row_words = entry_words * arith::curve::kTensorEntries;
  std::vector<Word> ordered(table.size());
  for (std::size_t i = 0; i < table.size(); ++i) {
    const auto entry = static_cast<unsigned>(i % row_words / entry_words);
    for (unsigned byte = 0; byte < sizeof(Word); ++byte) {
      const unsigned offset =
          arith::curve::tensor_offset(entry, static_cast<unsigned>(i % entry_words), byte);
      ordered[i / row_words * row_words + offset / 4] |= (table[i] >> 8 * byte & 0xffU)
                                                         << offset % 4 * 8;
    }
  }
  return ordered;
}

template <int N>
class TableBuilder {
 public:
  TableBuilder(const Constants& curve, arith::TableForm form)
      : curve_(curve),
        form_(form),
        field_(curve.field),
        scale_(element(integer_of(power_modulo(2, form.radix_bits, prime())))) {}

  std::vector<Word> build(unsigned window) {
    std::vector<Point> points;
    Point power{element(curve_.generator_x), element(curve_.generator_y), one_};
    for (unsigned row = curve_.windows(window); row > 0; --row) {
      const Point step = sum(power, power);
      points.push_back(power);
      for (unsigned i = 1; i < 1U << (window - 1); ++i) points.push_back(sum(points.back(), step));
      power = sum(points.back(), power);
    }
    const std::vector<FieldInteger> inverses = z_inverses(points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const E z_inverse = element(inverses[i]);
      append_entry(points[i].x * z_inverse, points[i].y * z_inverse);
    }
    return form_.is_for_tensor_cores ? in_tensor_order(table_, table_.size() / points.size())
                                     : std::move(table_);
  }

 private:
  using Field = arith::GeneralField<N>;
  using E = typename Field::Element;
  using Point = arith::weierstrass::Projective<E>;

  [[nodiscard]] mpz_class prime() const { return from_words(curve_.field.value.word); }
  [[nodiscard]] E element(const FieldInteger& n) const { return field_.from_integer(n.part<N>()); }

  [[nodiscard]] Point sum(const Point& p, const Point& q) const {
    if (curve_.shape == Shape::weierstrass)
      return arith::weierstrass::add({a_, b_ + b_ + b_}, p, q);
    using Group = arith::curve::EdwardsGroup<Field>;
    auto result = Group::from_projective(p.x, p.y, p.z);
    Group::add(result, Group::entry_of(Group::from_projective(q.x, q.y, q.z), b_ + b_));
    return {result.x, result.y, result.z};
  }

  [[nodiscard]] std::vector<FieldInteger> z_inverses(const std::vector<Point>& points) const {
    std::vector<FieldInteger> z(points.size());
    std::vector<FieldInteger> inverses(points.size());
    for (std::size_t i = 0; i < z.size(); ++i) store_words(z[i].word, to_integer(points[i].z));
    constexpr std::size_t kStride = std::size(FieldInteger{}.word);
    arith::curve::invert_all<N>({z.front().word, kStride}, {inverses.front().word, kStride},
                                curve_.field, {0, 1, static_cast<unsigned>(z.size())});
    return inverses;
  }

  void append_entry(const E& x, const E& y) {
    if (curve_.shape == Shape::weierstrass) {
      append(x), append(y);
    } else {
      append(halved(y - x)), append(halved(y + x)), append(b_ * x * y);
    }
  }

  void append(const E& x) {
    const auto words = to_integer(x * scale_);
    for (unsigned bit = 0; bit < form_.limbs * form_.limb_bits; bit += form_.limb_bits) {
      const std::uint64_t limb = arith::bit_field(words, bit, form_.limb_bits);
      table_.push_back(arith::low_word(limb));
      if (form_.limb_bits > arith::kWordBits) table_.push_back(arith::high_word(limb));
    }
  }

  const Constants& curve_;
  arith::TableForm form_;
  Field field_;
  E scale_;
  E one_ = field_.small(1);
  E a_ = element(curve_.a);
  E b_ = element(curve_.b);
  std::vector<Word> table_;
};

}  // namespace

Constants curve_constants(const CurveDefinition& definition) {
  constexpr int kHex = 16;
  const bool is_special = definition.prime == nullptr;
  const mpz_class p =
      is_special
          ? from_words(
                arith::words_of<arith::kMaxFieldWords>(form_of(definition.special_prime)).word)
          : mpz_class(definition.prime, kHex);
  const auto residue = [&](const char* hex) { return integer_of((mpz_class(hex, kHex) + p) % p); };
  const unsigned words = bit_length(p) <= 256 ? 8 : bit_length(p) <= 384 ? 12 : 14;

  Constants curve{};
  curve.field = modulus_of(p, words);
  curve.a = residue(definition.a);
  curve.generator_x = residue(definition.generator_x);
  curve.shape = definition.shape;
  curve.prime = definition.special_prime;
  curve.is_special = is_special;
  curve.a_is_zero = mpz_class(definition.a, kHex) == 0;
  curve.words = words;
  curve.scalar_bits = static_cast<unsigned>(bit_length(p));
  if (curve.shape == Shape::montgomery) return curve;

  const mpz_class order(definition.order, kHex);
  curve.order = modulus_of(order, words);
  curve.b = residue(definition.b);
  curve.generator_y = residue(definition.generator_y);
  curve.scalar_bits = static_cast<unsigned>(bit_length(order + (2U << arith::curve::kBaseWindow)));
  if (curve.shape == Shape::weierstrass) {
    curve.root_exponent = integer_of((p + 1) / 4);
  } else {
    curve.root_exponent = integer_of((p - 5) / 8);
    curve.root_of_minus_one = integer_of(power_modulo(2, (p - 1) / 4, p));
  }
  return curve;
}

std::span<const Word> base_table(const Constants& curve, unsigned window, arith::TableForm form) {
  using Key = std::tuple<const Constants*, unsigned, unsigned, unsigned, bool>;
  static std::mutex mutex;
  static auto& tables = *new std::map<Key, std::vector<Word>>();  // outlives every thread
  const std::lock_guard lock(mutex);
  std::vector<Word>& table =
      tables[{&curve, window, form.radix_bits, form.limb_bits, form.is_for_tensor_cores}];
  if (table.empty()) {
    table = curve.words == 8 ? TableBuilder<8>(curve, form).build(window)
                             : TableBuilder<12>(curve, form).build(window);
  }
  return table;
}

}  // namespace residua::tables
