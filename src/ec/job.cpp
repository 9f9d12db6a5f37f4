#include "ec/job.hpp"

#include "ec/options.hpp"
#include "tables/natural.hpp"

namespace residua::ec {
namespace {

void put_text(Word* cell, Bytes text) {
  cell[0] = static_cast<Word>(text.size());
  if (!text.empty()) std::memcpy(cell + 1, text.data(), text.size());
}

}  // namespace

backend::Pipeline CurveJob::pipeline(const backend::Backend& backend, std::size_t /*count*/) const {
  backend::Pipeline pipeline = pipeline_;
  if (backend.residence().gpu()) adapt_to_gpu(pipeline);
  return pipeline;
}

const backend::Moduli& CurveJob::moduli(std::size_t /*item*/) const {
  throw Error(ErrorCode::internal, "a curve operation has no records");
}

MessageJob::Request::Request(Curve on, Items items, const SignatureOptions& chosen, Feed feed,
                             const PublicKey* shared_key)
    : curve(on),
      messages(items),
      options(chosen),
      shape{scheme_of(on), signature_hash(on, chosen), feed, 0} {
  if (on != Curve::sm2 || feed.kind == Feed::Kind::digests) return;
  if (shared_key != nullptr) {
    const auto hash = sm2_identity_hash(*shared_key, chosen);
    identity.assign(hash.begin(), hash.end());
  } else {
    identity = sm2_identity_prefix(chosen);
    shape.identity_bytes = identity.size();
  }
}

void MessageJob::put_identity(Row row) const {
  const Bytes identity = as_bytes(request_.identity);
  if (request_.shape.identity_bytes != 0) {
    put_text(start(row, Cell::identity), identity);
  } else if (!identity.empty()) {
    tables::from_big_endian(identity, integer(row, Cell::own_point));
  }
}

bool MessageJob::put_message(Row row, std::size_t item) const {
  const Bytes message = request_.messages[item];
  const Feed& feed = request_.shape.feed;
  if (feed.kind == Feed::Kind::copies) {
    put_text(start(row, Cell::message), message.first(std::min(message.size(), feed.longest)));
  } else if (feed.kind == Feed::Kind::addresses) {
    const arith::curve::FarText text{.bytes = message.data(), .length = message.size()};
    std::memcpy(start(row, Cell::message), static_cast<const void*>(&text), sizeof text);
  } else {
    hash::DigestBuffer buffer;
    const Bytes digest =
        digest_of(message, request_.shape.hash, request_.options.prehashed, buffer);
    const std::span<Word> target = integer(row, Cell::digest);
    tables::from_big_endian(digest.first(std::min(digest.size(), target.size_bytes())), target);
    return !digest.empty();
  }
  return true;
}

Bytes digest_of(Bytes message, Hash hash, bool prehashed, hash::DigestBuffer& buffer) {
  if (!prehashed) return hash::digest(hash, {message}, buffer);
  return message.size() == digest_size(hash) ? message : Bytes{};
}

}  // namespace residua::ec
