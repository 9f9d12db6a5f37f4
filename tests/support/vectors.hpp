// Reads the public test vectors, which are kept outside the project.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/rsa_keys.hpp"

namespace residua::test {

// $RESIDUA_VECTORS, or else ../shared/vectors from the checkout, where the tests run.
std::filesystem::path vectors_directory();

#define RESIDUA_SKIP_WITHOUT_VECTORS()                                        \
  if (!std::filesystem::is_directory(residua::test::vectors_directory()))     \
  GTEST_SKIP() << "no test vectors in " << residua::test::vectors_directory() \
               << "; set RESIDUA_VECTORS"

// The `Name = value` lines between two blank lines, in Botan's layout or OpenSSL's.
struct Record {
  std::string place;    // file and line
  std::string section;  // the latest [section]
  std::vector<std::pair<std::string, std::string>> fields;
  std::string other_lines;  // a PEM block

  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const { return !all(name).empty(); }
  // The last value with this name; empty if there is none.
  [[nodiscard]] std::string text(std::string_view name) const;
  // All the values with this name, joined. Each is hex or "quoted".
  [[nodiscard]] ByteString bytes(std::string_view name) const;
  // Decimal, or hex after 0x.
  [[nodiscard]] mpz_class number(std::string_view name) const;
};

std::vector<Record> read_records(const std::string& relative_path);

// The records that have the field `marker`, each completed with what earlier records set.
std::vector<Record> read_inheriting_records(const std::string& relative_path,
                                            std::string_view marker);

// A line of keys/index.tsv.
struct KeyFileRow {
  std::filesystem::path path;
  std::string password;
  std::string type;  // "RSA", "EC:prime256v1", "ED25519"
  unsigned long bits;
  bool is_private;

  [[nodiscard]] LoadOptions options() const {
    return {[this] { return password; }, std::nullopt};
  }
};

std::vector<KeyFileRow> read_key_index();

ByteString from_hex(std::string_view hex);

// Reads "SHA-256" and "SHA256" too.
std::optional<Hash> hash_spelled(std::string name);

}  // namespace residua::test
