// Keys, crossing the boundary.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "capi/any_key.hpp"
#include "capi/boundary.hpp"

struct residua_key : residua::capi::AnyKey {
  using AnyKey::AnyKey;
};

namespace residua::capi {

// One key for a whole batch, or one for each item, as the C++ API takes them. The handles must
// outlive it.
template <class Key>
class KeyList {
 public:
  KeyList(residua_key* const* keys, std::size_t count);

  [[nodiscard]] Keys<Key> view() const {
    return keys_.size() == 1 ? Keys<Key>(keys_.front()) : Keys<Key>(keys_);
  }

 private:
  std::vector<Key> keys_;
};

// As ec::verify() does with a KeyList.
void verify_on_curves(const Engine& engine, residua_key* const* keys, std::size_t count,
                      Items messages, Items signatures, std::vector<Status>& verdicts,
                      const ec::SignatureOptions& options);

// Fills `keys` with those in the vector that `generate` returns, or with nulls if anything throws.
template <class Generate>
residua_status create_keys(residua_key** keys, std::size_t count, Generate generate) noexcept {
  return guarded([&] {
    std::ranges::fill(required(keys, count, "the keys"), nullptr);
    std::vector<std::unique_ptr<residua_key>> made;
    for (auto& key : generate()) made.push_back(std::make_unique<residua_key>(std::move(key)));
    std::ranges::transform(made, keys, [](auto& key) { return key.release(); });
  });
}

}  // namespace residua::capi
