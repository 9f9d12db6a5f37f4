#include "ecm/merge.hpp"

#include "support/mpz_words.hpp"

namespace residua::ecm {
namespace {

constexpr unsigned kFanIn = 32;
constexpr std::size_t kHostGrain = 64;

arith::Formula product_formula(unsigned width) {
  arith::Formula f(width);
  const arith::Slot product = f.allocate();
  read(f, product, {0, 0});
  for (unsigned i = 1; i < kFanIn; ++i) {
    f.read(Field{0, i}.in(f), kUnscaled), f.multiply(product), f.store(product);
  }
  write(f, {1, 0}, product);
  return f;
}

Rows products_of(const Site& site, std::size_t count, const ValueSource& value) {
  const Rows groups = site.rows((count + kFanIn - 1) / kFanIn, kFanIn);
  site.runtime().pool().for_each(
      groups.count() * kFanIn, kHostGrain * kFanIn, [&](std::size_t first, std::size_t size) {
        for (std::size_t i = first; i < first + size; ++i) {
          const std::span<Word> target = groups.all().subspan(i * site.width(), site.width());
          const std::span<const Word> source = i < count ? value(i) : std::span<const Word>();
          std::fill(std::ranges::copy(source, target.begin()).out, target.end(), 0);
          if (source.empty()) target[0] = 1;
        }
      });
  Rows products = site.rows(groups.count(), 1);
  site.run({product_formula(site.width())}, groups.count(),
           {{&groups, backend::ColumnRole::input}, {&products, backend::ColumnRole::output}});
  return products;
}

// The indices whose group has a common factor.
std::vector<std::size_t> suspects(const Site& site, std::size_t count, const ValueSource& value) {
  std::vector<std::size_t> indices;
  const auto add_group = [&](std::size_t group) {
    for (std::size_t i = group * kFanIn; i < std::min(count, (group + 1) * kFanIn); ++i) {
      indices.push_back(i);
    }
  };
  if (count <= kFanIn) {
    add_group(0);
    return indices;
  }
  const Rows products = products_of(site, count, value);
  for (const CommonFactor& group :
       common_factors(site, products.count(), [&](std::size_t i) { return products[i]; })) {
    add_group(group.index);
  }
  return indices;
}

}  // namespace

std::vector<CommonFactor> common_factors(const Site& site, std::size_t count,
                                         const ValueSource& value) {
  const std::vector<std::size_t> indices = suspects(site, count, value);
  std::vector<CommonFactor> found(indices.size());
  site.runtime().pool().for_each(
      indices.size(), kHostGrain, [&](std::size_t first, std::size_t size) {
        for (std::size_t i = first; i < first + size; ++i) {
          const std::span<const Word> words = value(indices[i]);
          found[i] = {indices[i], words.empty() ? mpz_class(1) : gcd(from_words(words), site.n())};
        }
      });
  std::erase_if(found, [](const CommonFactor& common) { return common.factor == 1; });
  return found;
}

}  // namespace residua::ecm
