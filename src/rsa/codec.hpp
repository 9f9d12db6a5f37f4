// What the signature and encryption schemes share in running a batch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

#include "residua/rsa.hpp"
#include "rsa/key_data.hpp"
#include "rsa/operation.hpp"
#include "support/require.hpp"
#include "support/secret.hpp"

namespace residua::rsa {

inline const PublicKeyData& public_data(const PublicKey& key) { return key.data(); }
inline const PublicKeyData& public_data(const PrivateKey& key) {
  return key.data().public_key.data();
}

// Checks a batch's keys and returns the longest modulus's size in bytes. `check` throws if the
// options do not suit a key. Options that suit an ordinary key suit any longer one, so it is spared
// most keys: this pass is serial, and there can be a key for each of millions of items.
template <class Key, class Check>
std::size_t check_keys(Keys<Key> keys, std::size_t count, Check check) {
  if (!keys.shared()) require_equal_counts(count, "items", keys.all().size(), "keys");
  unsigned shortest_checked = std::numeric_limits<unsigned>::max();
  unsigned longest = 0;
  for (const Key& key : keys.all()) {
    const PublicKeyData& data = public_data(key);
    if (data.pss_only) {
      check(data);
    } else if (data.numbers.bits < shortest_checked) {
      check(data);
      shortest_checked = data.numbers.bits;
    }
    longest = std::max(longest, data.numbers.bits);
  }
  return (longest + 7) / 8;
}

inline Status copy_whole_block(Bytes item, std::span<std::uint8_t> block) {
  if (item.size() != block.size()) return Status::wrong_length;
  std::ranges::copy(item, block.begin());
  return Status::ok;
}

// A codec whose items end in a Results; by default, each as its whole block.
class ResultsCodec : public Codec {
 public:
  explicit ResultsCodec(Results& results) : results_(results) {}

  void decode(std::size_t item, std::span<std::uint8_t> block) override { deliver(item, block); }
  void fail(std::size_t item, Status status) final { results_.finish(item, status, 0); }

 protected:
  void deliver(std::size_t item, Bytes result) {
    const std::span<std::uint8_t> buffer = results_.buffer(item);
    std::ranges::copy(result, buffer.begin());
    declassify(buffer.data(), result.size());  // This is what the caller asked for.
    results_.finish(item, Status::ok, result.size());
  }

 private:
  Results& results_;
};

}  // namespace residua::rsa
