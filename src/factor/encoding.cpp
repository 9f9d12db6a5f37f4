#include "factor/encoding.hpp"

#include <bit>
#include <cstring>
#include <type_traits>

#include "residua/error.hpp"

namespace residua::factoring {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "residua checkpoint ";

// The fields of each structure, in order, for both writing and reading.
void fields(auto& io, Discovery& x) { io(x.method, x.stage, x.b1, x.b2, x.sigma); }
void fields(auto& io, Part& x) { io(x.value, x.multiplicity, x.found); }
void fields(auto& io, ecm::Depth& x) {
  for (double& finds : x.finds) io(finds);
}
void fields(auto& io, Composite& x) {
  io(static_cast<Part&>(x), x.curves, x.credit, x.pm1.b1, x.pm1.x, x.pm1.b1_finished);
}
void fields(auto& io, Factorization::Curves& x) {
  io(x.first, x.count, x.b1, x.b2, x.done, x.rank);
}
void fields(auto& io, OpenRun& x) { io(x.n, x.curves, x.snapshot); }
void fields(auto& io, Record& x) {
  io(x.number, x.seconds, x.primes, x.composites, x.closed_runs, x.open_runs);
}
void fields(auto& io, Order& x) {
  io(x.kind, x.run, x.depth, x.goal.max_digits, x.goal.max_seconds, x.may_wake_gpu,
     x.wants_snapshot);
}
void fields(auto& io, ecm::Find& x) { io(x.curve, x.stage, x.factor); }
void fields(auto& io, Report& x) {
  io(x.error, x.seconds, x.plan.curves, x.plan.bounds.b1, x.plan.bounds.b2, x.plan.seconds,
     x.seconds_per_factor, x.on_gpu, x.finds, x.done, x.snapshot);
}

template <class T>
concept Whole = std::is_integral_v<T> || std::is_enum_v<T>;

class Writer {
 public:
  void operator()(const auto&... values) { (put(values), ...); }

  std::string bytes;

 private:
  void raw(const void* data, std::size_t size) {
    if (size != 0) bytes.append(static_cast<const char*>(data), size);
  }
  void put(double x) { raw(&x, sizeof x); }
  void put(const std::string& x) {
    put(x.size());
    bytes += x;
  }
  void put(const mpz_class& x) { put(decimal(x)); }
  void put(const std::vector<std::uint32_t>& words) {
    put(words.size());
    raw(words.data(), words.size() * sizeof words[0]);
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }
  template <class T>
  void put(const T& x) {
    if constexpr (Whole<T>) {
      const auto wide = static_cast<std::uint64_t>(x);
      raw(&wide, sizeof wide);
    } else {
      fields(*this, const_cast<T&>(x));  // only read
    }
  }
};

// After a failure it reads zeros, so that one check at the end is enough.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }
  [[nodiscard]] bool read_everything() const { return !failed_ && rest_.empty(); }

 private:
  void raw(void* data, std::size_t size) {
    failed_ = failed_ || size > rest_.size();
    if (failed_ || size == 0) return;
    std::memcpy(data, rest_.data(), size);
    rest_.remove_prefix(size);
  }
  std::size_t count(std::size_t least_bytes_each) {
    std::size_t items = 0;
    get(items);
    failed_ = failed_ || items > rest_.size() / least_bytes_each;
    return failed_ ? 0 : items;
  }
  void get(double& x) {
    raw(&x, sizeof x);
    failed_ = failed_ || !(x >= 0);
  }
  void get(std::string& x) {
    x.resize(count(1));
    raw(x.data(), x.size());
  }
  void get(mpz_class& x) {
    std::string text;
    get(text);
    failed_ = failed_ || x.set_str(text, 10) != 0 || x < 0;
  }
  void get(std::vector<std::uint32_t>& words) {
    words.resize(count(sizeof words[0]));
    raw(words.data(), words.size() * sizeof words[0]);
  }
  template <class T>
  void get(std::vector<T>& items) {
    for (std::size_t left = count(1); left > 0 && !failed_; --left) get(items.emplace_back());
  }
  template <class T>
  void get(T& x) {
    if constexpr (Whole<T>) {
      std::uint64_t wide = 0;
      raw(&wide, sizeof wide);
      x = static_cast<T>(wide);
    } else {
      fields(*this, x);
    }
  }

  std::string_view rest_;
  bool failed_ = false;
};

std::string heading() { return std::string(kMagic) + std::to_string(kCheckpointVersion) + '\n'; }

template <class Message>
std::string encode_message(const Message& message) {
  Writer writer;
  writer(message);
  return std::move(writer.bytes);
}

template <class Message>
Message decode_message(std::string_view bytes) {
  Message message;
  Reader reader(bytes);
  reader(message);
  if (!reader.read_everything()) {
    throw Error(ErrorCode::internal, "a message from another rank is malformed");
  }
  return message;
}

}  // namespace

std::uint64_t fingerprint(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

std::string encode_checkpoint(const Record& record) {
  Writer writer{heading()};
  writer(record);
  writer(fingerprint(writer.bytes));
  return std::move(writer.bytes);
}

Record decode_checkpoint(std::string_view bytes, const std::string& path) {
  const auto refuse = [&](const std::string& fault) {
    throw Error(ErrorCode::bad_checkpoint, path + fault + "; remove it to start again");
  };
  if (!bytes.starts_with(kMagic)) refuse(" is damaged, or is not a checkpoint");
  if (!bytes.starts_with(heading())) {
    const std::string_view rest = bytes.substr(kMagic.size());
    const std::string_view version = rest.substr(0, rest.find_first_not_of("0123456789"));
    if (version.empty() || !rest.substr(version.size()).starts_with('\n')) refuse(" is damaged");
    refuse(" is a checkpoint of format " + std::string(version) + ", and this program reads " +
           std::to_string(kCheckpointVersion));
  }

  Record record;
  std::uint64_t checksum = 0;
  Reader reader(bytes.substr(heading().size()));
  reader(record, checksum);
  if (!reader.read_everything() ||
      checksum != fingerprint(bytes.substr(0, bytes.size() - sizeof checksum))) {
    refuse(" is damaged: it is cut short or its checksum is wrong");
  }
  if (!record.is_consistent()) refuse(" is damaged: its factors do not fit its number");
  return record;
}

std::string encode(const Order& order) { return encode_message(order); }
std::string encode(const Report& report) { return encode_message(report); }
Order decode_order(std::string_view bytes) { return decode_message<Order>(bytes); }
Report decode_report(std::string_view bytes) { return decode_message<Report>(bytes); }

}  // namespace residua::factoring
