// The keys of a batch, and the calls that take them.
#pragma once

#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include "capi/any_key.hpp"
#include "strings.hpp"

namespace residua::python {

// One key for a whole batch, or one for each item. All are RSA's, or all are on curves. It does not
// change once Python has it.
class KeyList {
 public:
  KeyList() = default;
  explicit KeyList(capi::AnyKey shared_key);

  void reserve(std::size_t count) { keys_.reserve(count); }
  void add(capi::AnyKey key);

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] const capi::AnyKey& at(std::size_t i) const { return keys_.at(i); }
  [[nodiscard]] std::size_t most_bits() const { return most_bits_; }
  // Throws Error if an array is asked for, but the keys' results would not be of one form.
  void check_output(nb::handle allocate) const;

  // Throws Error unless the keys are of this type, and suit the count of the items. Needs the GIL.
  template <class Key>
  [[nodiscard]] Keys<Key> for_items(const Strings& items) const {
    if (!shared_) items.match(size(), "keys");
    auto& typed = std::get<std::vector<Key>>(typed_);
    if (typed.empty()) {
      std::vector<Key> all;
      all.reserve(size());
      for (const capi::AnyKey& key : keys_) all.push_back(key.as<Key>());
      typed = std::move(all);
    }
    return shared_ ? Keys<Key>(typed.front()) : Keys<Key>(typed);
  }

 private:
  std::vector<capi::AnyKey> keys_;
  bool shared_ = false;
  bool alike_ = true;
  std::size_t most_bits_ = 0;
  // As the library takes them, each made on first use.
  mutable std::tuple<std::vector<rsa::PublicKey>, std::vector<rsa::PrivateKey>,
                     std::vector<ec::PublicKey>, std::vector<ec::PrivateKey>>
      typed_;
};

template <class Key>
Keys<Key> part(Keys<Key> keys, Slice slice) {
  return keys.shared() ? keys : Keys<Key>(keys.all().subspan(slice.first, slice.count));
}

// A byte string for each input, from `operation(keys, inputs, results)`.
template <class Key, class Operation>
nb::tuple transform(const Pace& pace, const KeyList& list, const Strings& inputs,
                    nb::handle allocate, std::size_t row_bytes, Operation operation) {
  const Keys<Key> keys = list.for_items<Key>(inputs);
  list.check_output(allocate);
  return collect(pace, inputs.size(), allocate, row_bytes, [&](Slice slice, Results& results) {
    operation(part(keys, slice), inputs.part(slice), results);
  });
}

// The key's type chooses between rsa::verify and ec::verify.
template <class Key, class Options>
nb::tuple verify_with(const Pace& pace, const KeyList& list, const Options& options,
                      nb::handle first, nb::handle second) {
  const Strings messages(first, "messages");
  const Strings signatures(second, "signatures");
  signatures.match(messages.size(), "messages");
  const Keys<Key> keys = list.for_items<Key>(messages);
  return judge(pace, messages.size(), [&](Slice slice, std::vector<Status>& verdicts) {
    verify(pace.engine, part(keys, slice), messages.part(slice), signatures.part(slice), verdicts,
           options);
  });
}

}  // namespace residua::python
