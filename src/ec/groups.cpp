#include "ec/groups.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

namespace residua::ec {
namespace {

// The longest message that a GPU hashes for ECDSA: the host hashes a longer one as fast as it could
// copy it. Ed25519 and SM2 hash the signer's points with the message, so longer ones stay on the
// CPU.
constexpr std::size_t kMaxEcdsaCopy = 256;
constexpr std::size_t kMaxCopy = 16384;

// Rows are as long as a group's longest message, so lengths in a class differ by half at most.
unsigned length_class(std::size_t length) {
  constexpr std::size_t kShort = 128;
  return static_cast<unsigned>(std::bit_width(std::clamp(length, kShort, kMaxCopy + 1) - 1));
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

  constexpr std::size_t kClasses = std::bit_width(kMaxCopy) + 1;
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

// With IFMA a back end asks only for a lone item. Measured on Zen 5 against OpenSSL 3.0.
bool library_is_quicker(const engine::Runtime& runtime, Curve curve, Operation operation) {
  static_cast<void>(operation);
  if (runtime.cpu_is_vectorised()) return false;
  return curve == Curve::p256 || curve == Curve::x25519 || curve == Curve::x448;
}

void run_messages(engine::Runtime& runtime, const Group& group, bool prehashed, Operation operation,
                  const std::function<std::unique_ptr<CurveJob>(Feed)>& make_job,
                  LibraryJob* library) {
  if (group.count == 0) return;
  const bool host_can_hash =
      prehashed || (group.curve != Curve::sm2 && group.curve != Curve::ed25519);
  const bool fits_rows = host_can_hash || group.longest <= kMaxCopy;
  // Hashing is then most of the work, and libcrypto has it in assembly.
  if (!fits_rows && library != nullptr && runtime.may_use_libraries()) {
    return runtime.run_on({}, *library, group.items());
  }

  std::unique_ptr<CurveJob> job =
      make_job({host_can_hash ? Feed::Kind::digests : Feed::Kind::addresses});
  std::vector<backend::Backend*> gpus;
  if (fits_rows) gpus = runtime.choose_gpus(*job, group.count);
  if (!gpus.empty() && !prehashed && (!host_can_hash || group.longest <= kMaxEcdsaCopy)) {
    job = make_job({Feed::Kind::copies, group.longest});
  }
  if (library_is_quicker(runtime, group.curve, operation)) job->offer_library(library);
  runtime.run_on(gpus, *job, group.items());
}

}  // namespace residua::ec
