// ec::derive().
#include "ec/groups.hpp"
#include "ec/key_data.hpp"
#include "tables/natural.hpp"

namespace residua::ec {
namespace {

class AgreementJob final : public CurveJob {
 public:
  AgreementJob(Curve curve, Keys<PrivateKey> keys, Items peers, Results& secrets)
      : CurveJob(agreement_program(constants_of(curve), keys.shared())),
        keys_(keys),
        peers_(peers),
        secrets_(secrets) {}

  void fill_common(Row row) override {
    if (keys_.shared()) put_words(row, Cell::secret, keys_[0].data().scalar);
  }

  Fill fill(std::size_t item, Row row) override {
    if (!keys_.shared()) put_words(row, Cell::secret, keys_[item].data().scalar);
    if (put_point(row, peers_[item])) return Fill::ready;
    secrets_.finish(item, Status::bad_point, 0);
    return Fill::finished;
  }

  bool drain(std::size_t item, Row row) override {
    const Outcome result = outcome(row);
    if (result == Outcome::bad_point) secrets_.finish(item, Status::bad_point, 0);
    if (result != Outcome::good) return result == Outcome::bad_point;

    const std::span<Word> x = integer(row, Cell::result_x);
    const std::span<std::uint8_t> secret = secrets_.buffer(item).first(x.size_bytes());
    bool is_void = false;
    if (curve().shape == Shape::weierstrass) {
      tables::to_big_endian(x, secret);
    } else {
      std::memcpy(secret.data(), x.data(), secret.size());
      Word any = 0;
      for (const Word word : x) any |= word;
      is_void = declassified(arith::Mask::equal(any, 0).bits) != 0;  // The peer alone decides it.
    }
    declassify(secret.data(), secret.size());  // This is what the caller asked for.
    secrets_.finish(item, is_void ? Status::small_order : Status::ok, is_void ? 0 : secret.size());
    return true;
  }

  void give_up(std::size_t item) override { secrets_.finish(item, Status::fault, 0); }

 private:
  Keys<PrivateKey> keys_;
  Items peers_;
  Results& secrets_;
};

}  // namespace

void derive(const Engine& engine, Keys<PrivateKey> keys, Items peers, Results& secrets) {
  engine::Runtime& runtime = engine.runtime();
  const std::vector<Group> groups =
      group_items(runtime.pool(), peers.size(), curves_of(keys, peers.size()), nullptr);
  std::size_t longest = 0;
  for (const Group& group : groups) {
    if (!can_derive(group.curve)) {
      refuse_argument("a key on " + std::string(curve_name(group.curve)) +
                      " is for signatures, not key agreement");
    }
    longest = std::max(longest, curve_size(group.curve));
  }
  reset_results(secrets, peers, longest);

  const auto by_library = [&](std::size_t item) {
    const PrivateKey& key = keys[item];
    const std::size_t size = curve_size(key.curve());
    const Status status = with_library_key(key, keys.shared(), [&](const LibraryKey& library) {
      return library.derive(peers[item], secrets.buffer(item).first(size));
    });
    secrets.finish(item, status, status == Status::ok ? size : 0);
    return status;
  };
  for (const Group& group : groups) {
    const auto make_job = [&](Feed /*feed*/) {
      return std::make_unique<AgreementJob>(group.curve, keys, peers, secrets);
    };
    run_group(runtime, group,
              {Operation::derive, false, std::cref(make_job), std::cref(by_library)});
  }
}

}  // namespace residua::ec
