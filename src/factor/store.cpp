#include "factor/store.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>

#include "factor/encoding.hpp"
#include "residua/error.hpp"

namespace residua::factoring {
namespace {

bool names_folder(const std::string& path) {
  struct stat status {};
  return path.ends_with('/') || (stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode));
}

std::string prefix_of(const std::string& path, bool is_folder) {
  if (!is_folder) return path + '.';
  return path.ends_with('/') ? path : path + '/';
}

std::uint64_t key_of(const mpz_class& n) { return fingerprint(decimal(n)); }

std::string hex(std::uint64_t key) {
  char text[17];
  static_cast<void>(std::snprintf(text, sizeof text, "%016" PRIx64, key));
  return text;
}

std::string abridged(const mpz_class& n) {
  std::string text = decimal(n);
  if (text.size() <= 40) return text;
  return text.substr(0, 20) + "... (" + std::to_string(text.size()) + " digits)";
}

// Whatever the first number, there is one file of the name that the options give.
constexpr std::uint64_t kNamedKey = 0;

}  // namespace

Store::Store(const FactorOptions& options, const mpz_class& first)
    : options_(options),
      first_(first),
      is_folder_(names_folder(options.checkpoint)),
      prefix_(prefix_of(options.checkpoint, is_folder_)),
      locks_(prefix_ + "lock"),
      journal_(prefix_ + (is_folder_ ? hex(key_of(first)) + '.' : "") + "factors") {
  if (is_folder_) return;
  load(first);
  lock(place_of(first));
}

Store::Place Store::place_of(const mpz_class& n) const {
  if (is_named(n)) return {options_.checkpoint, kNamedKey};
  const std::uint64_t key = key_of(n);
  return {prefix_ + hex(key) + ".checkpoint", key};
}

bool Store::try_lock(std::uint64_t key) {
  if (held_.contains(key)) return true;
  if (is_folder_) create_folders(prefix_);
  return locks_.try_lock(key) && held_.insert(key).second;
}

void Store::lock(const Place& place) {
  if (try_lock(place.key)) return;
  throw Error(ErrorCode::checkpoint_in_use,
              "the checkpoint " + place.path + " is locked: another run is using it");
}

template <class Write>
bool Store::attempt(std::optional<Trouble>& trouble, Write write) {
  try {
    write();
    trouble.reset();
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::io) throw;
    if (!checkpoint_trouble_ && !journal_trouble_ && options_.on_warning) {
      options_.on_warning(std::string(error.what()) + "; the run will stop if this lasts");
    }
    if (!trouble) trouble = Trouble{error.what(), {}};
    return false;
  }
}

// Runs whose inputs start alike have the same journal. The first to write keeps it.
void Store::write_journal(bool sync) {
  attempt(journal_trouble_, [&] {
    if (!try_lock(~key_of(first_))) return journal_.drop_unwritten();
    journal_.write();
    if (sync) journal_.sync();
  });
}

std::optional<Record> Store::load(const mpz_class& n) {
  const Place place = place_of(n);
  if (access(place.path.c_str(), F_OK) != 0) return std::nullopt;
  lock(place);
  const std::optional<std::string> bytes = read_file(place.path);
  if (!bytes || bytes->empty()) return std::nullopt;  // as mktemp leaves it
  Record record = decode_checkpoint(*bytes, place.path);
  if (record.number != n) {
    throw Error(ErrorCode::bad_checkpoint, "the checkpoint " + place.path +
                                               " does not match: it is for another number, " +
                                               abridged(record.number));
  }
  return record;
}

bool Store::save(const Record& record) {
  return attempt(checkpoint_trouble_, [&] {
    const Place place = place_of(record.number);
    lock(place);
    replace_file(place.path, encode_checkpoint(record));
  });
}

void Store::retire(const Record& record) {
  if (!save(record)) checkpoint_trouble_.reset();  // there will be no further try
  const Place place = place_of(record.number);
  if (record.composites.empty()) completed_.push_back(place.path);
  if (!is_named(record.number) && held_.erase(place.key) != 0) locks_.unlock(place.key);
}

void Store::check_health() const {
  for (const std::optional<Trouble>* trouble : {&checkpoint_trouble_, &journal_trouble_}) {
    if (*trouble && (*trouble)->duration.seconds() > options_.checkpoint_seconds) {
      throw Error(ErrorCode::io, (*trouble)->cause + "; stopping, as further work could be lost");
    }
  }
}

void Store::clean_up(bool all_complete) {
  if (all_complete) {
    for (const std::string& path : completed_) remove_file(path);
  }
  if (!journal_.is_on_disk() || !journal_.is_history_used()) return;
  attempt(journal_trouble_, [&] {
    if (try_lock(~key_of(first_))) remove_file(journal_.path());
  });
}

}  // namespace residua::factoring
