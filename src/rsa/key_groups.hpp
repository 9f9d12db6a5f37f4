// Sorts a batch's items into groups whose keys can share a launch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <vector>

#include "rsa/formulas.hpp"
#include "rsa/key_data.hpp"
#include "support/thread_pool.hpp"

namespace residua::rsa {

inline const PublicKeyData& public_part(const PublicKey& key) { return key.data(); }
inline const PublicKeyData& public_part(const PrivateKey& key) {
  return key.data().public_key.data();
}
inline std::span<const PrimeNumbers> primes_of(const PublicKey& /*key*/) { return {}; }
inline std::span<const PrimeNumbers> primes_of(const PrivateKey& key) { return key.data().primes; }

struct KeyGroupItems {
  KeyGroup keys;
  const void* first_key;
  bool one_key = true;
  std::vector<std::size_t> items = {};  // empty if the group is the whole batch
};

inline auto find_group(std::vector<KeyGroupItems>& groups, const KeyShape& shape) {
  return std::ranges::find(groups, shape,
                           [](const KeyGroupItems& group) { return group.keys.shape; });
}

template <class Key>
std::vector<KeyGroupItems> survey_keys(std::span<const Key> keys) {
  std::vector<KeyGroupItems> groups;
  for (const Key& key : keys) {
    const PublicNumbers& numbers = public_part(key).numbers;
    const auto group = find_group(groups, KeyShape(numbers, primes_of(key)));
    if (group == groups.end()) {
      groups.push_back({KeyGroup(numbers, primes_of(key)), &key.data()});
    } else if (group->first_key != &key.data()) {
      group->keys.include(numbers, primes_of(key));
      group->one_key = false;
    }
  }
  return groups;
}

template <class Key>
std::vector<KeyGroupItems> group_keys(Keys<Key> keys, std::size_t count, ThreadPool& pool) {
  constexpr std::size_t kGrain = 512;
  if (keys.all().size() <= 1) return survey_keys(keys.all());

  std::vector<KeyGroupItems> groups;
  std::mutex mutex;
  const std::size_t grain = std::max(kGrain, count / (std::size_t{4} * pool.threads()));
  pool.for_each(count, grain, [&](std::size_t first, std::size_t size) {
    std::vector<KeyGroupItems> found = survey_keys(keys.all().subspan(first, size));
    const std::lock_guard lock(mutex);
    for (KeyGroupItems& part : found) {
      const auto group = find_group(groups, part.keys.shape);
      if (group == groups.end()) {
        groups.push_back(std::move(part));
      } else {
        group->keys.include(part.keys);
        group->one_key = group->one_key && part.one_key && group->first_key == part.first_key;
      }
    }
  });

  for (std::size_t item = 0; groups.size() > 1 && item < count; ++item) {
    const KeyShape shape(public_part(keys[item]).numbers, primes_of(keys[item]));
    find_group(groups, shape)->items.push_back(item);
  }
  return groups;
}

}  // namespace residua::rsa
