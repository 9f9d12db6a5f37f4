#include "rsa/operation.hpp"

#include <algorithm>
#include <cstring>

#include "engine/runtime.hpp"
#include "rsa/formulas.hpp"
#include "rsa/key_data.hpp"
#include "rsa/key_groups.hpp"

namespace residua::rsa {
namespace {

using backend::Fill;
using backend::Row;

// An item's block on the stack.
class Block {
 public:
  Block(const PublicKeyData& key, Secrecy secrecy)
      : size_(key.modulus_bytes.size()), secrecy_(secrecy) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() {
    if (secrecy_ == Secrecy::secret_blocks) wipe(bytes_, size_);
  }
  std::span<std::uint8_t> bytes() { return {bytes_, size_}; }

 private:
  std::size_t size_;
  Secrecy secrecy_;
  std::uint8_t bytes_[kMaxKeyBits / 8];
};

// What the public and private jobs share: blocks in, blocks out.
template <class Key>
class BlockJob : public backend::Job {
 public:
  BlockJob(Keys<Key> keys, const KeyGroupItems& group, Codec& codec, Secrecy secrecy)
      : keys_(keys), group_(group), codec_(codec), secrecy_(secrecy) {}

  [[nodiscard]] bool shares_moduli() const override { return group_.one_key; }
  [[nodiscard]] const backend::Moduli& moduli(std::size_t item) const override {
    const Key& key = keys_[item];
    return key.data().prepared.get(public_part(key).numbers, primes_of(key));
  }

  Fill fill(std::size_t item, Row row) override {
    Block block(public_part(keys_[item]), secrecy_);
    return encode(item, block, row) ? Fill::ready : Fill::finished;
  }

  bool drain(std::size_t item, Row row) override {
    if constexpr (std::is_same_v<Key, PrivateKey>) {
      if (!proof_holds(group_.keys.shape, row[kProofColumn].data())) return false;
    }
    Block block(public_part(keys_[item]), secrecy_);
    tables::to_big_endian(row[kResultColumn], block.bytes());
    codec_.decode(item, block.bytes());
    return true;
  }

  void give_up(std::size_t item) override { codec_.fail(item, Status::fault); }

 protected:
  // Leaves the input in both the block and the row, or fails the item.
  bool encode(std::size_t item, Block& block, Row row) {
    Status status = codec_.encode(item, block.bytes());
    if (status == Status::ok) {
      tables::from_big_endian(block.bytes(), row[kInputColumn]);
      if (!below_modulus(item, block, row)) status = Status::out_of_range;
    }
    if (status != Status::ok) codec_.fail(item, status);
    return status == Status::ok;
  }

  [[nodiscard]] const Key& key(std::size_t item) const { return keys_[item]; }
  [[nodiscard]] const KeyGroup& group() const { return group_.keys; }
  [[nodiscard]] Secrecy secrecy() const { return secrecy_; }

 private:
  bool below_modulus(std::size_t item, Block& block, Row row) const {
    const PublicKeyData& key = public_part(keys_[item]);
    if (secrecy_ == Secrecy::public_blocks) {
      return std::memcmp(block.bytes().data(), key.modulus_bytes.data(), block.bytes().size()) < 0;
    }
    // The caller is told this.
    return declassified(tables::less(row[kInputColumn], key.numbers.n).bits) != 0;
  }

  Keys<Key> keys_;
  const KeyGroupItems& group_;
  Codec& codec_;
  Secrecy secrecy_;
};

// libcrypto computes the result. A private one still goes through our check.
template <class Key>
class LibraryJob final : public BlockJob<Key> {
 public:
  using BlockJob<Key>::BlockJob;

  [[nodiscard]] backend::Pipeline pipeline(const backend::Backend& /*backend*/,
                                           std::size_t /*count*/) const override {
    if constexpr (std::is_same_v<Key, PrivateKey>) return check_pipeline(this->group());
    const backend::ColumnSpec column{backend::ColumnRole::input, this->group().shape.modulus_width};
    return {{}, {column, column}, {}};
  }

  Fill fill(std::size_t item, Row row) override {
    Block block(public_part(this->key(item)), this->secrecy());
    if (!this->encode(item, block, row)) return Fill::finished;
    const LibcryptoKey* library = this->key(item).data().libcrypto.get();
    if (library == nullptr || !library->apply(block.bytes())) return Fill::declined;
    tables::from_big_endian(block.bytes(), row[kResultColumn]);
    return Fill::ready;
  }
};

template <class Key>
class RingJob final : public BlockJob<Key> {
 public:
  RingJob(Keys<Key> keys, const KeyGroupItems& group, Codec& codec, Secrecy secrecy)
      : BlockJob<Key>(keys, group, codec, secrecy), by_library_(keys, group, codec, secrecy) {}

  [[nodiscard]] backend::Pipeline pipeline(const backend::Backend& backend,
                                           std::size_t count) const override {
    const KeyShape& shape = this->group().shape;
    if constexpr (std::is_same_v<Key, PrivateKey>) {
      return private_pipeline(this->group(),
                              backend.window(shape.prime_width, count * shape.primes));
    }
    backend::Pipeline pipeline = public_pipeline(this->group());
    pipeline.secret = this->secrecy() == Secrecy::secret_blocks;
    return pipeline;
  }

  backend::Job* by_library() override { return &by_library_; }

 private:
  LibraryJob<Key> by_library_;
};

template <class Key>
void apply(const Engine& engine, Keys<Key> keys, std::size_t count, Codec& codec, Secrecy secrecy) {
  engine::Runtime& runtime = engine.runtime();
  for (const KeyGroupItems& group : group_keys(keys, count, runtime.pool())) {
    RingJob<Key> job(keys, group, codec, secrecy);
    runtime.run(job,
                group.items.empty() ? backend::ItemRun(0, count) : backend::ItemRun(group.items));
  }
}

}  // namespace

void apply_public(const Engine& engine, Keys<PublicKey> keys, std::size_t count, Codec& codec,
                  Secrecy secrecy) {
  apply(engine, keys, count, codec, secrecy);
}

void apply_private(const Engine& engine, Keys<PrivateKey> keys, std::size_t count, Codec& codec) {
  apply(engine, keys, count, codec, Secrecy::secret_blocks);
}

}  // namespace residua::rsa
