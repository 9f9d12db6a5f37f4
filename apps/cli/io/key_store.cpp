#include "io/key_store.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "io/input.hpp"
#include "io/output.hpp"
#include "io/report.hpp"

namespace residua::cli {
namespace {

constexpr std::size_t kWriteBytes = std::size_t{128} << 10;

class KeyFile final : public KeyStore {
 public:
  explicit KeyFile(const std::string& path) : output_(path, {}, Secrecy::irreplaceable) {}

  void add(std::span<const Buffer> pems) override {
    Buffer text;
    for (const Buffer& pem : pems) {
      text.append(pem.view());
      if (text.size() < kWriteBytes && &pem != &pems.back()) continue;
      output_.write(text.view());
      text.clear();
    }
  }
  void commit() override { output_.commit(); }
  [[nodiscard]] bool writes_to_terminal() const override { return output_.is_terminal(); }

 private:
  Output output_;
};

class KeyFolder final : public KeyStore {
 public:
  explicit KeyFolder(const std::string& path) : prefix_(path.ends_with('/') ? path : path + '/') {
    const bool exists = mkdir(path.c_str(), 0700) == 0 || errno == EEXIST;
    if (!exists || access(prefix_.c_str(), W_OK | X_OK) != 0) throw_errno("write", path);
  }

  void add(std::span<const Buffer> pems) override {
    for (const Buffer& pem : pems) {
      const std::string path = free_path();
      KeyFile file(path);
      file.add({&pem, 1});
      file.commit();
      listing_.write(path + '\n');
    }
  }
  void commit() override { listing_.commit(); }
  [[nodiscard]] bool writes_to_terminal() const override { return listing_.is_terminal(); }

 private:
  std::string free_path() {
    while (true) {
      std::string path = fmt::format("{}key-{:06}.pem", prefix_, ++number_);
      if (struct stat status{}; lstat(path.c_str(), &status) != 0) return path;
    }
  }

  std::string prefix_;
  std::uint64_t number_ = 0;
  Output listing_{kStandardStream};
};

}  // namespace

std::unique_ptr<KeyStore> open_key_file(const std::string& path) {
  return std::make_unique<KeyFile>(path);
}

std::unique_ptr<KeyStore> open_key_folder(const std::string& path) {
  return std::make_unique<KeyFolder>(path);
}

}  // namespace residua::cli
