// ec::sign().
#include <atomic>

#include "ec/groups.hpp"
#include "ec/key_data.hpp"
#include "hash/digest.hpp"
#include "support/random.hpp"
#include "tables/natural.hpp"

namespace residua::ec {
namespace {

class SigningJob final : public MessageJob {
 public:
  SigningJob(const Request& request, Keys<PrivateKey> keys, Results& signatures)
      : MessageJob(signing_program(constants_of(request.curve), request.shape, keys.shared(),
                                   request.options.deterministic),
                   request),
        keys_(keys),
        signatures_(signatures) {}

  [[nodiscard]] backend::Pipeline pipeline(const backend::Backend& backend,
                                           std::size_t count) const override {
    backend::Pipeline pipeline = CurveJob::pipeline(backend, count);
    if (needs_another_nonce_) allow_more_nonce_attempts(pipeline.program);
    // A right and a wrong signature with one nonce give the key away.
    if (is_deterministic() && backend.residence().gpu()) sign_twice(pipeline.program);
    return pipeline;
  }

  void fill_common(Row row) override {
    put_identity(row);
    if (keys_.shared()) put_key(row, keys_[0].data());
    if (!is_deterministic())
      secret_random(start(row, Cell::seed), arith::curve::kSeedWords * sizeof(Word));
  }

  Fill fill(std::size_t item, Row row) override {
    if (!keys_.shared()) put_key(row, keys_[item].data());
    if (put_message(row, item)) return Fill::ready;
    signatures_.finish(item, Status::wrong_digest_length, 0);
    return Fill::finished;
  }

  [[nodiscard]] bool was_declined(Row row) const override {
    if (outcome(row) != Outcome::needs_another_nonce) return false;
    needs_another_nonce_ = true;
    return true;
  }

  bool drain(std::size_t item, Row row) override {
    if (outcome(row) != Outcome::good) return false;
    const std::span<Word> r = integer(row, Cell::r);
    const std::span<Word> s = integer(row, Cell::s);
    declassify(r.data(), r.size_bytes());  // The signature is what the caller asked for.
    declassify(s.data(), s.size_bytes());
    signatures_.finish(
        item, Status::ok,
        write_signature(curve(), request().options.format, r, s, signatures_.buffer(item)));
    return true;
  }

  void give_up(std::size_t item) override { signatures_.finish(item, Status::fault, 0); }

 private:
  [[nodiscard]] bool is_deterministic() const {
    return request().curve == Curve::ed25519 || request().options.deterministic;
  }

  void put_key(Row row, const PrivateKeyData& key) const {
    const Bytes point = key.public_key.bytes();
    put_words(row, Cell::secret, key.scalar);
    if (request().curve == Curve::ed25519) {
      put_words(row, Cell::seed, key.nonce_seed);
      std::memcpy(start(row, Cell::own_point), point.data(), point.size());
    } else if (request().shape.identity_bytes != 0) {
      const std::size_t size = point.size() / 2;
      tables::from_big_endian(point.subspan(1, size), integer(row, Cell::point_x));
      tables::from_big_endian(point.last(size), integer(row, Cell::point_y));
    }
  }

  Keys<PrivateKey> keys_;
  Results& signatures_;
  mutable std::atomic<bool> needs_another_nonce_ = false;
};

// The raw signature. The library's curves all have 32 bytes.
Status sign_raw(const LibraryKey& library, Curve curve, Bytes message,
                const SignatureOptions& options, std::span<std::uint8_t, 64> raw) {
  // A copy, for the reason that run_group() gives.
  if (curve == Curve::ed25519)
    return library.sign(std::vector(message.begin(), message.end()), raw);
  hash::DigestBuffer buffer;
  const Bytes digest =
      digest_of(message, signature_hash(curve, options), options.prehashed, buffer);
  return digest.empty() ? Status::wrong_digest_length : library.sign(digest, raw);
}

Status sign_by_library(Keys<PrivateKey> keys, Items messages, const SignatureOptions& options,
                       Results& signatures, std::size_t item) {
  const PrivateKey& key = keys[item];
  std::array<std::uint8_t, 64> raw{};
  const Status status = with_library_key(key, keys.shared(), [&](const LibraryKey& library) {
    return sign_raw(library, key.curve(), messages[item], options, raw);
  });
  if (status != Status::ok) {
    signatures.finish(item, status, 0);
    return status;
  }
  const Constants& curve = constants_of(key.curve());
  arith::Words<8> r{};
  arith::Words<8> s{};
  if (read_signature(curve, SignatureFormat::raw, raw, r.word, s.word) != Status::ok)
    return Status::fault;
  signatures.finish(
      item, status,
      write_signature(curve, options.format, r.word, s.word, signatures.buffer(item)));
  return status;
}

}  // namespace

void sign(const Engine& engine, Keys<PrivateKey> keys, Items messages, Results& signatures,
          const SignatureOptions& options) {
  engine::Runtime& runtime = engine.runtime();
  const std::vector<Group> groups =
      group_items(runtime.pool(), messages.size(), curves_of(keys, messages.size()),
                  options.prehashed ? nullptr : &messages);
  std::size_t longest = 0;
  for (const Group& group : groups) {
    static_cast<void>(signature_hash(group.curve, options));
    longest = std::max(longest, max_signature_size(group.curve, options.format));
  }
  reset_results(signatures, messages, longest);

  const auto by_library = [&](std::size_t item) {
    return sign_by_library(keys, messages, options, signatures, item);
  };
  for (const Group& group : groups) {
    const auto make_job = [&](Feed feed) {
      return std::make_unique<SigningJob>(
          MessageJob::Request(group.curve, messages, options, feed,
                              keys.shared() ? &keys[0].public_key() : nullptr),
          keys, signatures);
    };
    Ways ways{Operation::sign, !options.prehashed, std::cref(make_job), {}};
    // OpenSSL 3.0 lacks RFC 6979.
    if (group.curve == Curve::ed25519 || !options.deterministic)
      ways.by_library = std::cref(by_library);
    run_group(runtime, group, ways);
  }
}

}  // namespace residua::ec
