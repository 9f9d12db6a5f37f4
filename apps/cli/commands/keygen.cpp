#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <limits>
#include <thread>

#include "commands/commands.hpp"
#include "engine/runtime.hpp"
#include "io/interrupt.hpp"
#include "io/key_store.hpp"
#include "options/common.hpp"
#include "options/key_options.hpp"
#include "pipeline/progress.hpp"

namespace residua::cli {
namespace {

using namespace std::chrono_literals;

// An interrupt loses the call in progress, and a short call leaves a GPU idle.
constexpr std::chrono::duration<double> kCallTime = 2s;
constexpr double kMaxGrowth = 8;
constexpr std::size_t kMaxRsaBatch = 16384;
constexpr std::size_t kMaxCurveBatch = 131072;
constexpr std::size_t kKeysInPiece = 256;

std::string key_types() { return "rsa:BITS (such as rsa:2048), " + curve_names(); }

unsigned bits_of(std::string_view type) {
  constexpr std::string_view kPrefix = "rsa:";
  if (type == "rsa") return rsa::GenerateOptions().bits;
  unsigned bits = 0;
  const char* end = type.data() + type.size();
  if (!type.starts_with(kPrefix) || std::from_chars(type.data() + kPrefix.size(), end, bits) !=
                                        std::from_chars_result{end, std::errc()}) {
    refuse(fmt::format("the type of key is {}, not '{}'", key_types(), type));
  }
  return bits;
}

class Keygen final : public Command {
 public:
  void declare(Arguments& arguments) override {
    constexpr unsigned kMost = std::numeric_limits<unsigned>::max();
    arguments.value({"TYPE", "", key_types(), true}, [this](const std::string& given) {
      curve_ = ec::curve_named(given);
      if (!curve_) options_.bits = bits_of(given);
    });
    arguments.number({"--count", "N", "How many keys (default: 1)"}, count_, 1, kMost);
    arguments.number({"--exponent", "E", "RSA: the public exponent (default: 65537)"}, exponent_, 0,
                     kMost);
    declare_output(arguments, output_);
    arguments.text({"--out-dir", "DIR", "Write each key to a new file here, and print its name"},
                   folder_);
    declare_progress(arguments, progress_);
    declare_engine(arguments, engine_);
  }

  ExitStatus run() override {
    if (output_ && folder_) refuse("--output and --out-dir contradict each other");
    if (curve_ && exponent_) refuse("--exponent is for RSA, not for keys on a curve");
    options_.exponent = exponent_.value_or(options_.exponent);
    const Engine engine(engine_);
    rsa::generate(engine, 0, options_);  // checks the options
    const std::unique_ptr<KeyStore> store =
        folder_ ? open_key_folder(*folder_) : open_key_file(output_.value_or(kStandardStream));

    defer_interrupts();
    const std::size_t made = make_keys(engine, *store);
    if (made != 0) store->commit();
    warn_of_faults(engine);
    if (made == count_) return ExitStatus::done;
    write_stderr(diagnostic(fmt::format("stopped; {} of {} keys were made and written",
                                        with_commas(made), with_commas(count_))));
    deliver_interrupt();
    return ExitStatus::could_not_run;
  }

 private:
  // Returns how many, which is fewer than were asked for only after an interrupt.
  std::size_t make_keys(const Engine& engine, KeyStore& store) {
    options_.stop = stop_.get_token();
    const std::jthread watcher([this](const std::stop_token& finished) {
      while (!finished.stop_requested() && !interrupted()) std::this_thread::sleep_for(5ms);
      stop_.request_stop();
    });

    Progress progress(progress_, store.writes_to_terminal(), "key");
    std::size_t made = 0;
    for (std::size_t batch = engine.threads(); made < count_ && !interrupted();) {
      const auto start = std::chrono::steady_clock::now();
      const std::size_t count = std::min(batch, count_ - made);
      const std::span<const Buffer> pems =
          curve_ ? pems_of(engine, ec::generate(engine, *curve_, count))
                 : pems_of(engine, generate_rsa(engine, count));
      store.add(pems);
      made += pems.size();
      progress.update(made, static_cast<double>(made) / static_cast<double>(count_));
      const double growth = kCallTime / (std::chrono::steady_clock::now() - start);
      const double wanted = static_cast<double>(batch) * std::min(growth, kMaxGrowth);
      batch = std::clamp<std::size_t>(static_cast<std::size_t>(wanted), engine.threads(),
                                      curve_ ? kMaxCurveBatch : kMaxRsaBatch);
    }
    progress.finish(made);
    return made;
  }

  // They last until the next call.
  template <class Key>
  std::span<const Buffer> pems_of(const Engine& engine, const std::vector<Key>& keys) {
    pems_.resize(keys.size());
    engine.runtime().pool().for_each(keys.size(), kKeysInPiece,
                                     [&](std::size_t first, std::size_t count) {
                                       for (std::size_t i = first; i < first + count; ++i) {
                                         std::string pem = keys[i].pem();
                                         pems_[i].clear();
                                         pems_[i].append(pem);
                                         wipe(pem.data(), pem.size());
                                       }
                                     });
    return pems_;
  }

  // None after an interrupt.
  [[nodiscard]] std::vector<rsa::PrivateKey> generate_rsa(const Engine& engine,
                                                          std::size_t count) const {
    try {
      return rsa::generate(engine, count, options_);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::stopped) throw;
      return {};
    }
  }

  std::optional<ec::Curve> curve_;  // none: RSA
  rsa::GenerateOptions options_;
  std::optional<unsigned> exponent_;
  std::vector<Buffer> pems_;
  std::stop_source stop_;
  std::size_t count_ = 1;
  std::optional<std::string> output_;
  std::optional<std::string> folder_;
  std::optional<bool> progress_;
  EngineOptions engine_;
};

}  // namespace

std::unique_ptr<Command> make_keygen() { return std::make_unique<Keygen>(); }

}  // namespace residua::cli
