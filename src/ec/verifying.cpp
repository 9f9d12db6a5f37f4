// ec::verify().
#include "ec/groups.hpp"
#include "ec/library.hpp"
#include "hash/digest.hpp"

namespace residua::ec {
namespace {

struct Batch {
  Items points;
  Items messages;
  Items signatures;
  std::span<Status> verdicts;
  const SignatureOptions& options;
  const PublicKey* shared_key = nullptr;
};

class VerifyingJob final : public MessageJob {
 public:
  VerifyingJob(const Request& request, const Batch& batch)
      : MessageJob(verifying_program(constants_of(request.curve), request.shape), request),
        batch_(batch) {}

  void fill_common(Row row) override { put_identity(row); }

  Fill fill(std::size_t item, Row row) override {
    Status status = Status::wrong_digest_length;
    if (put_message(row, item)) {
      status = read_signature(curve(), batch_.options.format, batch_.signatures[item],
                              integer(row, Cell::r), integer(row, Cell::s));
    }
    if (status == Status::ok && !put_point(row, batch_.points[item])) status = Status::bad_point;
    if (status == Status::ok) return Fill::ready;
    // An s that is not below n would spoil the inversion that it shares.
    std::ranges::fill(integer(row, Cell::s), 0);
    batch_.verdicts[item] = status;
    return Fill::finished;
  }

  bool drain(std::size_t item, Row row) override {
    const Outcome result = outcome(row);
    if (result != Outcome::good && result != Outcome::mismatch && result != Outcome::bad_point)
      return false;
    batch_.verdicts[item] = result == Outcome::good       ? Status::ok
                            : result == Outcome::mismatch ? Status::bad_signature
                                                          : Status::bad_point;
    return true;
  }

  void give_up(std::size_t item) override { batch_.verdicts[item] = Status::fault; }

 private:
  const Batch& batch_;
};

Status verify_by_library(Curve curve, const Batch& batch, std::size_t item) {
  const Constants& constants = constants_of(curve);
  hash::DigestBuffer buffer;
  Bytes input = batch.messages[item];
  if (curve != Curve::ed25519) {
    input = digest_of(input, signature_hash(curve, batch.options), batch.options.prehashed, buffer);
    if (input.empty()) return Status::wrong_digest_length;
  }
  arith::Words<8> r{};
  arith::Words<8> s{};
  const Status status =
      read_signature(constants, batch.options.format, batch.signatures[item], r.word, s.word);
  if (status != Status::ok) return status;
  std::array<std::uint8_t, 64> raw{};
  write_signature(constants, SignatureFormat::raw, r.word, s.word, raw);
  return library_verify(curve, batch.points[item], input, raw);
}

void verify_batch(const Engine& engine, const CurveSource& curves, const Batch& batch) {
  engine::Runtime& runtime = engine.runtime();
  const SignatureOptions& options = batch.options;
  require_equal_counts(batch.messages.size(), "messages", batch.signatures.size(), "signatures");
  const std::vector<Group> groups = group_items(runtime.pool(), batch.messages.size(), curves,
                                                options.prehashed ? nullptr : &batch.messages);
  for (const Group& group : groups) static_cast<void>(signature_hash(group.curve, options));

  for (const Group& group : groups) {
    const auto by_library = [&](std::size_t item) {
      return batch.verdicts[item] = verify_by_library(group.curve, batch, item);
    };
    const auto make_job = [&](Feed feed) {
      return std::make_unique<VerifyingJob>(
          MessageJob::Request(group.curve, batch.messages, options, feed, batch.shared_key), batch);
    };
    run_group(runtime, group,
              {Operation::verify, !options.prehashed, std::cref(make_job), std::cref(by_library)});
  }
}

// The keys' encoded points, as Items can view them.
struct PointsOf {
  Keys<PublicKey> keys;
  std::size_t count;

  [[nodiscard]] std::size_t size() const { return count; }
  Bytes operator[](std::size_t item) const { return keys[item].bytes(); }
};

}  // namespace

// Each sets the verdicts first, so that no exception leaves an earlier batch's `ok` behind.

void verify(const Engine& engine, Keys<PublicKey> keys, Items messages, Items signatures,
            std::vector<Status>& verdicts, const SignatureOptions& options) {
  verdicts.assign(messages.size(), Status::bad_signature);
  const PointsOf points{keys, messages.size()};
  verify_batch(
      engine, curves_of(keys, messages.size()),
      {points, messages, signatures, verdicts, options, keys.shared() ? &keys[0] : nullptr});
}

void verify(const Engine& engine, Curve curve, Items points, Items messages, Items signatures,
            std::vector<Status>& verdicts, const SignatureOptions& options) {
  verdicts.assign(messages.size(), Status::bad_signature);
  require_equal_counts(messages.size(), "messages", points.size(), "points");
  verify_batch(engine, {curve}, {points, messages, signatures, verdicts, options});
}

}  // namespace residua::ec
