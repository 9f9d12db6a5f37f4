#include "ec/programs.hpp"

#include <algorithm>
#include <initializer_list>

namespace residua::ec {
namespace {

using arith::curve::kSeedWords;
using arith::curve::Piece;
using arith::curve::Task;
using arith::curve::TaskKind;
using backend::ColumnRole;

enum Column : std::uint8_t {
  kCommon,
  kSecrets,
  kInputs,
  kTexts,
  kForms,
  kOutputs,
  kOutcomes,
  kScratch
};

arith::hash::Algorithm algorithm_of(Hash hash) {
  static_assert(static_cast<int>(Hash::sm3) == static_cast<int>(arith::hash::Algorithm::sm3));
  return static_cast<arith::hash::Algorithm>(hash);
}

unsigned text_words(std::size_t bytes) {
  return static_cast<unsigned>(1 + (bytes + 3) / sizeof(Word));
}

class Builder {
 public:
  Builder(const Constants& curve, bool is_secret)
      : curve_(curve), words_(static_cast<std::uint8_t>(curve.words)) {
    constexpr std::size_t kMostTasks = 10;
    pipeline_.columns = {{ColumnRole::common, 0},
                         {ColumnRole::input, 0},
                         {ColumnRole::input, 0, 1, {}, true},
                         {ColumnRole::input, 0, 1, {}, true},
                         {ColumnRole::input, 0, 1, {}, true},
                         {ColumnRole::output, 0},
                         {ColumnRole::output, 0, 1, {}, true},
                         {ColumnRole::scratch, 0}};
    pipeline_.secret = is_secret;
    pipeline_.program.curve = &curve;
    tasks().reserve(kMostTasks);
    place_words(kOutcomes, Cell::outcome, 1);
  }

  backend::Pipeline signing(const SignatureShape& shape, bool shares_key, bool deterministic) {
    scheme_ = shape.scheme;
    const Column keys = shares_key ? kCommon : kSecrets;
    const bool is_edwards = scheme_ == Scheme::ed25519;
    pipeline_.columns[kOutputs].is_public = !is_edwards && !deterministic;  // a faulty one is not
    place(keys, {Cell::secret});
    place_words(is_edwards ? keys : kCommon, Cell::seed, kSeedWords);
    place(kOutputs, {Cell::r, Cell::s});
    place_words(kScratch, Cell::wide_nonce, 2 * words_);
    place(kScratch, {Cell::nonce, Cell::base_scalar, Cell::result_x, Cell::result_y});
    if (shape.identity_bytes != 0) place(keys, {Cell::point_x, Cell::point_y});
    if (is_edwards) place(keys, {Cell::own_point});
    place_message(shape);

    if (is_edwards) {
      hash_wide(Cell::wide_nonce, {{Piece::Kind::bytes, Cell::seed, kSeedWords}, kMessage});
    } else {
      hash_message(shape);
      derive_nonce(shape.hash, deterministic);
    }
    add(TaskKind::prepare_nonce);
    multiply(TaskKind::multiply_base, Cell::product_x);
    make_affine(false);
    if (is_edwards) {
      hash_wide(Cell::digest, {bytes(Cell::result_x), bytes(Cell::own_point), kMessage});
    } else {
      if (scheme_ == Scheme::sm2) place(kScratch, {Cell::divisor});
      invert(TaskKind::invert_scalar, scheme_ == Scheme::sm2 ? Cell::divisor : Cell::nonce,
             Cell::reciprocal);
    }
    add(TaskKind::finish_signature);
    return finished();
  }

  backend::Pipeline verifying(const SignatureShape& shape) {
    scheme_ = shape.scheme;
    place(kInputs, {Cell::r, Cell::s});
    place(kScratch, {Cell::base_scalar, Cell::point_scalar});
    place_message(shape);
    decode(kScratch);
    if (scheme_ == Scheme::ed25519) {
      hash_wide(Cell::digest, {bytes(Cell::r), bytes(Cell::given_y), kMessage});
    } else {
      hash_message(shape);
      if (scheme_ != Scheme::sm2) invert(TaskKind::invert_scalar, Cell::s, Cell::reciprocal);
    }
    add(TaskKind::prepare_scalars);
    multiply(TaskKind::multiply_base, Cell::other_x);
    multiply(TaskKind::multiply_point, Cell::product_x);
    if (scheme_ == Scheme::ed25519) {
      place(kScratch, {Cell::result_x});
      make_affine(true);
    }
    add(TaskKind::compare);
    return finished();
  }

  backend::Pipeline agreement(bool shares_key) {
    const bool is_ladder = curve_.shape == Shape::montgomery;
    place(shares_key ? kCommon : kSecrets, {Cell::secret});
    place(kOutputs, {Cell::result_x});
    if (is_ladder) {
      place(kInputs, {Cell::given_x});
    } else {
      place(kScratch, {Cell::point_scalar, Cell::result_y});
      add(TaskKind::recode_secret);
      decode(kScratch);
    }
    multiply(TaskKind::multiply_point, Cell::product_x);
    make_affine(!is_ladder);
    return finished();
  }

  backend::Pipeline public_key() {
    if (curve_.shape == Shape::montgomery) return agreement(false);
    place_words(kSecrets, Cell::wide_nonce, 2 * words_);
    place(kScratch, {Cell::nonce, Cell::base_scalar});
    place(kOutputs, {Cell::result_x, Cell::result_y});
    add(TaskKind::prepare_nonce);
    multiply(TaskKind::multiply_base, Cell::product_x);
    make_affine(false);
    return finished();
  }

  backend::Pipeline decoding() {
    decode(kOutputs);
    return finished();
  }

 private:
  static constexpr Piece kMessage{Piece::Kind::text, Cell::message};
  [[nodiscard]] Piece bytes(Cell cell) const { return {Piece::Kind::bytes, cell, words_}; }
  [[nodiscard]] Piece number(Cell cell) const { return {Piece::Kind::big_endian, cell, words_}; }

  backend::Pipeline finished() {
    tasks().back().is_last = true;
    return std::move(pipeline_);
  }

  std::vector<Task>& tasks() { return pipeline_.program.tasks; }
  Task& add(TaskKind kind) {
    return tasks().emplace_back(
        Task{.kind = kind, .scheme = scheme_, .base_window = arith::curve::kBaseWindow});
  }

  void place_words(Column column, Cell cell, unsigned words) {
    unsigned& used = pipeline_.columns[column].words;
    pipeline_.program.cells[static_cast<unsigned>(cell)] = {column, used};
    used += words;
  }
  void place(Column column, std::initializer_list<Cell> cells) {
    for (const Cell cell : cells) place_words(column, cell, arith::padded_words(words_));
  }

  void place_message(const SignatureShape& shape) {
    const Feed& feed = shape.feed;
    pipeline_.program.longest_message = feed.longest;
    if (feed.kind == Feed::Kind::digests) return place(kInputs, {Cell::digest});
    place_words(kScratch, Cell::digest, (scheme_ == Scheme::ed25519 ? 2 : 1) * words_);
    place_words(kTexts, Cell::message,
                feed.kind == Feed::Kind::copies ? text_words(feed.longest)
                                                : sizeof(arith::curve::FarText) / sizeof(Word));
    if (scheme_ != Scheme::sm2) return;
    if (shape.identity_bytes == 0) return place(kCommon, {Cell::own_point});
    place_words(kCommon, Cell::identity, arith::padded_words(text_words(shape.identity_bytes)));
    place(kScratch, {Cell::own_point});
  }

  Task& hash(Hash hash, Cell target, std::initializer_list<Piece> pieces) {
    Task& task = add(TaskKind::hash);
    task.target = target;
    task.algorithm = algorithm_of(hash);
    task.digest_words =
        static_cast<std::uint8_t>(std::min<unsigned>(words_, digest_words(task.algorithm)));
    task.target_words = words_;
    std::ranges::copy(pieces, task.pieces);
    return task;
  }
  void hash_wide(Cell target, std::initializer_list<Piece> pieces) {
    Task& task = hash(Hash::sha512, target, pieces);
    task.digest_words = 0;
    task.target_words = 2 * words_;
  }

  void hash_message(const SignatureShape& shape) {
    if (shape.feed.kind == Feed::Kind::digests) return;
    if (shape.identity_bytes != 0) {
      hash(shape.hash, Cell::own_point,
           {{Piece::Kind::text, Cell::identity}, number(Cell::point_x), number(Cell::point_y)});
    }
    if (scheme_ == Scheme::sm2) {
      hash(shape.hash, Cell::digest, {number(Cell::own_point), kMessage});
    } else {
      hash(shape.hash, Cell::digest, {kMessage});
    }
  }

  // The seed is fresh for each chunk, so with the row's number it is fresh for each item. SHA-512
  // has 128 bits more than the longest n, which hides the bias of reducing it.
  void derive_nonce(Hash hash, bool deterministic) {
    if (deterministic) {
      Task& task = add(TaskKind::rfc6979);
      task.algorithm = algorithm_of(hash);
      task.attempts = 1;
    } else {
      hash_wide(Cell::wide_nonce, {{Piece::Kind::bytes, Cell::seed, kSeedWords},
                                   {Piece::Kind::row_number},
                                   bytes(Cell::secret),
                                   bytes(Cell::digest)});
    }
  }

  void decode(Column decoded) {
    if (curve_.shape == Shape::weierstrass) {
      place(kInputs, {Cell::given_x});
      place_words(kForms, Cell::given_form, 1);
    }
    place(kInputs, {Cell::given_y});
    place(decoded, {Cell::point_x, Cell::point_y});
    add(TaskKind::decode);
  }

  void multiply(TaskKind kind, Cell target) {
    place(kScratch, {target, target + 1, target + 2});
    add(kind).target = target;
  }

  void invert(TaskKind kind, Cell source, Cell target) {
    place(kScratch, {target});
    Task& task = add(kind);
    task.source = source;
    task.target = target;
  }

  void make_affine(bool follows_decode) {
    invert(TaskKind::invert_coordinate, Cell::product_z, Cell::z_inverse);
    add(TaskKind::make_affine).follows_decode = follows_decode;
  }

  const Constants& curve_;
  std::uint8_t words_;
  Scheme scheme_ = {};
  backend::Pipeline pipeline_;
};

}  // namespace

backend::Pipeline signing_program(const Constants& curve, const SignatureShape& shape,
                                  bool shares_key, bool deterministic) {
  return Builder(curve, true).signing(shape, shares_key, deterministic);
}

backend::Pipeline verifying_program(const Constants& curve, const SignatureShape& shape) {
  return Builder(curve, false).verifying(shape);
}

backend::Pipeline agreement_program(const Constants& curve, bool shares_key) {
  return Builder(curve, true).agreement(shares_key);
}

backend::Pipeline public_key_program(const Constants& curve) {
  return Builder(curve, true).public_key();
}

backend::Pipeline decoding_program(const Constants& curve) {
  return Builder(curve, false).decoding();
}

void adapt_to_gpu(backend::Pipeline& pipeline) {
  std::vector<Task>& tasks = pipeline.program.tasks;
  for (Task& task : tasks) {
    task.base_window =
        pipeline.secret ? arith::curve::kTensorWindow : arith::curve::kPublicBaseWindow;
    if (task.kind == TaskKind::multiply_base && !pipeline.secret)
      task.kind = TaskKind::multiply_base_vartime;
  }
}

void sign_twice(backend::CurveProgram& program) {
  std::vector<Task>& tasks = program.tasks;
  tasks.back().is_last = false;
  for (std::size_t i = 0, count = tasks.size(); i < count; ++i) tasks.push_back(tasks[i]);
  tasks.back().is_last = tasks.back().confirms = true;
}

void allow_more_nonce_attempts(backend::CurveProgram& program) {
  constexpr std::uint8_t kAttempts = 4;
  for (Task& task : program.tasks) task.attempts = kAttempts;
}

}  // namespace residua::ec
