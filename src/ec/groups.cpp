#include "ec/groups.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

#include "ec/library.hpp"

namespace residua::ec {
namespace {

// The longest message that a GPU hashes for ECDSA: the host hashes a longer one as fast as it could
// copy it. Ed25519 and SM2 hash the signer's points with the message, so longer ones stay on the
// CPU.
constexpr std::size_t kMaxEcdsaCopy = 256;
constexpr std::size_t kMaxCopy = 16384;

// Longer ones share a class, which is past CurveProgram::has_long_messages().
constexpr std::size_t kMaxClassLength = std::size_t{1} << 17;

// Rows are as long as a group's longest message, so lengths in a class differ by half at most.
unsigned length_class(std::size_t length) {
  constexpr std::size_t kShort = 128;
  return static_cast<unsigned>(std::bit_width(std::clamp(length, kShort, kMaxClassLength) - 1));
}

struct Survey {
  unsigned curves = 0;  // a bit for each
  std::size_t longest = 0;
  std::size_t total = 0;

  void include(const Survey& other) {
    curves |= other.curves;
    longest = std::max(longest, other.longest);
    total += other.total;
  }
};

// Measured on Zen 5, against OpenSSL 3.0. It has assembly for its hashes and for these curves,
// which beats our portable field, and a vector that is nearly empty.
bool library_is_quicker(engine::Runtime& runtime, const Group& group, Operation operation) {
  constexpr std::size_t kShortMessage = 1024;
  if (!runtime.may_use_libraries()) return false;
  const bool is_edwards = group.curve == Curve::ed25519;
  const bool signs = operation == Operation::sign;
  // Signing hashes a message twice.
  if (!runtime.cpu_is_vectorised() || (is_edwards && group.longest > kMaxCopy / (signs ? 2 : 1)))
    return true;
  if (is_edwards && signs && group.longest <= kShortMessage) return false;
  return group.count <= (group.curve == Curve::x25519 ? 2 : 1) * runtime.pool().threads();
}

// Returns the items that failed.
std::vector<std::size_t> run_by_library(engine::Runtime& runtime, backend::ItemRun items,
                                        const std::function<Status(std::size_t)>& call) {
  std::vector<std::size_t> failed;
  std::mutex mutex;
  runtime.pool().for_each(items.size(), 1, [&](std::size_t i, std::size_t /*count*/) {
    if (call(items[i]) != Status::fault) return;
    const std::lock_guard lock(mutex);
    failed.push_back(items[i]);
  });
  runtime.count_items(&Counters::cpu_items, items.size() - failed.size());
  return failed;
}

}  // namespace

std::vector<Group> group_items(ThreadPool& pool, std::size_t count, const CurveSource& curves,
                               const Items* messages) {
  constexpr std::size_t kGrain = 16384;
  if (curves.shared && (count == 0 || messages == nullptr)) return {{*curves.shared, 0, count}};
  const auto curve_of = [&](std::size_t item) {
    return curves.shared ? *curves.shared : curves.of_item(item);
  };
  const auto length_of = [&](std::size_t item) {
    return messages != nullptr ? (*messages)[item].size() : 0;
  };

  Survey all;
  std::mutex mutex;
  pool.for_each(count, kGrain, [&](std::size_t first, std::size_t size) {
    Survey part;
    for (std::size_t item = first; item < first + size; ++item) {
      const std::size_t length = length_of(item);
      part.include({1U << static_cast<unsigned>(curve_of(item)), length, length});
    }
    const std::lock_guard lock(mutex);
    all.include(part);
  });
  if (std::has_single_bit(all.curves) && all.longest <= kMaxCopy &&
      length_class(all.longest) <= length_class(2 * all.total / count)) {
    return {{curve_of(0), all.longest, count}};
  }

  constexpr std::size_t kClasses = std::bit_width(kMaxClassLength);
  std::vector<Group> groups(kCurveCount * kClasses);
  for (std::size_t item = 0; item < count; ++item) {
    const Curve curve = curve_of(item);
    const std::size_t length = length_of(item);
    Group& group = groups[static_cast<std::size_t>(curve) * kClasses + length_class(length)];
    group.curve = curve;
    group.longest = std::max(group.longest, length);
    group.list.push_back(item);
    ++group.count;
  }
  std::erase_if(groups, [](const Group& group) { return group.count == 0; });
  return groups;
}

void run_group(engine::Runtime& runtime, const Group& group, const Ways& ways) {
  if (group.count == 0) return;
  const bool tasks_must_hash =
      ways.has_messages && (group.curve == Curve::sm2 || group.curve == Curve::ed25519);

  if (runtime.may_use_gpus(group.count) && (!tasks_must_hash || group.longest <= kMaxCopy)) {
    const bool copies = tasks_must_hash || (ways.has_messages && group.longest <= kMaxEcdsaCopy);
    const std::unique_ptr<CurveJob> job =
        ways.make_job({copies ? Feed::Kind::copies : Feed::Kind::digests, group.longest});
    const std::vector<backend::Backend*> gpus = runtime.choose_gpus(*job, group.count);
    if (!gpus.empty()) return runtime.run_on(gpus, *job, group.items());
  }

  backend::ItemRun items = group.items();
  std::vector<std::size_t> failed;
  if (ways.by_library && library_has(group.curve) &&
      library_is_quicker(runtime, group, ways.operation)) {
    failed = run_by_library(runtime, items, ways.by_library);
    items = backend::ItemRun(failed);
  }
  if (items.empty()) return;
  // Ed25519 hashes a message twice, and signing one that changed in between would give the key
  // away.
  const bool copies = ways.operation == Operation::sign && group.curve == Curve::ed25519 &&
                      group.longest <= kMaxCopy;
  const Feed::Kind kind = copies            ? Feed::Kind::copies
                          : tasks_must_hash ? Feed::Kind::addresses
                                            : Feed::Kind::digests;
  runtime.run_on({}, *ways.make_job({kind, group.longest}), items);
}

}  // namespace residua::ec
