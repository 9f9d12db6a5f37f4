// What the jobs of all curve operations share.
#pragma once

#include <cstring>

#include "backend/backend.hpp"
#include "ec/encoding.hpp"
#include "ec/programs.hpp"
#include "hash/digest.hpp"
#include "support/secret.hpp"

namespace residua::ec {

using arith::curve::Outcome;
using backend::Fill;
using backend::Row;

// A job that works with no modulus but its curve's.
class CurveJob : public backend::Job {
 public:
  explicit CurveJob(backend::Pipeline pipeline) : pipeline_(std::move(pipeline)) {}

  [[nodiscard]] backend::Pipeline pipeline(const backend::Backend& backend,
                                           std::size_t count) const override;
  [[nodiscard]] bool shares_moduli() const final { return true; }
  [[nodiscard]] const backend::Moduli& moduli(std::size_t item) const final;

 protected:
  [[nodiscard]] const Constants& curve() const { return *pipeline_.program.curve; }

  [[nodiscard]] Word* start(Row row, Cell cell) const {
    const auto place = pipeline_.program.cells[static_cast<unsigned>(cell)];
    return row[place.column].data() + place.offset;
  }
  [[nodiscard]] std::span<Word> integer(Row row, Cell cell) const {
    return {start(row, cell), curve().words};
  }
  [[nodiscard]] Outcome outcome(Row row) const {
    // The caller is told this, or sees the item take longer. It says nothing of a nonce in use.
    return static_cast<Outcome>(declassified(*start(row, Cell::outcome)));
  }
  [[nodiscard]] bool put_point(Row row, Bytes encoded) const {
    return read_point(
        curve(), encoded,
        {integer(row, Cell::given_x), integer(row, Cell::given_y), start(row, Cell::given_form)});
  }
  template <int N>
  void put_words(Row row, Cell cell, const arith::Words<N>& words) const {
    std::memcpy(start(row, cell), words.word,
                std::min<std::size_t>(N, curve().words) * sizeof(Word));
  }

 private:
  backend::Pipeline pipeline_;
};

// A job with a message for each item.
class MessageJob : public CurveJob {
 public:
  struct Request {
    Curve curve;
    Items messages;
    const SignatureOptions& options;
    SignatureShape shape;
    std::string identity;  // SM2's prefix, or the hash of that and a shared key

    // `shared_key` is null if each item has its own.
    Request(Curve on, Items items, const SignatureOptions& chosen, Feed feed,
            const PublicKey* shared_key);
  };

 protected:
  MessageJob(backend::Pipeline pipeline, Request request)
      : CurveJob(std::move(pipeline)), request_(std::move(request)) {}

  [[nodiscard]] const Request& request() const { return request_; }
  void put_identity(Row row) const;
  // False for a digest of the wrong length.
  [[nodiscard]] bool put_message(Row row, std::size_t item) const;

 private:
  Request request_;
};

// The digest of an ECDSA message, which is empty if the caller's has the wrong length.
Bytes digest_of(Bytes message, Hash hash, bool prehashed, hash::DigestBuffer& buffer);

}  // namespace residua::ec
