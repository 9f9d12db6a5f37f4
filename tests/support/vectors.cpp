#include "support/vectors.hpp"

#include <array>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>

namespace residua::test {
namespace {

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t\r");
  if (first == std::string::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

}  // namespace

std::filesystem::path vectors_directory() {
  const char* chosen = std::getenv("RESIDUA_VECTORS");
  return chosen != nullptr ? chosen : "../shared/vectors";
}

ByteString from_hex(std::string_view hex) {
  if (hex.empty()) return {};
  return to_bytes(mpz_class(std::string(hex), 16), (hex.size() + 1) / 2);
}

std::optional<Hash> hash_spelled(std::string name) {
  std::erase(name, '-');
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return hash_named(name);
}

std::vector<std::string> Record::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [field, value] : fields) {
    if (field == name) values.push_back(value);
  }
  return values;
}

std::string Record::text(std::string_view name) const { return has(name) ? all(name).back() : ""; }

ByteString Record::bytes(std::string_view name) const {
  ByteString joined;
  for (const std::string& value : all(name)) {
    const ByteString part =
        value.starts_with('"') ? ByteString(value.begin() + 1, value.end() - 1) : from_hex(value);
    joined.insert(joined.end(), part.begin(), part.end());
  }
  return joined;
}

mpz_class Record::number(std::string_view name) const {
  const std::string value = text(name);
  return value.starts_with("0x") ? mpz_class(value.substr(2), 16) : mpz_class(value, 10);
}

std::vector<Record> read_records(const std::string& relative_path) {
  std::ifstream file(vectors_directory() / relative_path);
  if (!file) throw std::runtime_error("cannot read the test vectors in " + relative_path);
  std::vector<Record> records;
  std::string section;
  bool in_record = false;
  std::string line;
  for (int number = 1; std::getline(file, line); ++number) {
    line = trimmed(line);
    if (line.starts_with('#')) continue;
    if (line.empty() || line.starts_with('[')) {
      if (!line.empty()) section = line.substr(1, line.size() - 2);
      in_record = false;
      continue;
    }
    if (!std::exchange(in_record, true)) {
      records.push_back({relative_path + ":" + std::to_string(number), section, {}, {}});
    }
    Record& record = records.back();
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos || !record.other_lines.empty()) {
      record.other_lines += line + '\n';
    } else {
      record.fields.emplace_back(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)));
    }
  }
  return records;
}

std::vector<Record> read_inheriting_records(const std::string& relative_path,
                                            std::string_view marker) {
  std::vector<Record> completed;
  std::map<std::string, std::string> latest;
  for (const Record& record : read_records(relative_path)) {
    for (const auto& [name, value] : record.fields) latest[name] = value;
    if (record.has(marker)) {
      completed.push_back({record.place, record.section, {latest.begin(), latest.end()}, {}});
    }
  }
  return completed;
}

std::vector<KeyFileRow> read_key_index() {
  std::ifstream index(vectors_directory() / "keys/index.tsv");
  index.ignore(1000, '\n');
  std::vector<KeyFileRow> rows;
  for (std::string line; std::getline(index, line);) {
    std::istringstream row(line);
    std::array<std::string, 5> fields;
    for (std::string& field : fields) std::getline(row, field, '\t');
    const auto& [name, password, type, bits, is_private] = fields;
    rows.push_back({vectors_directory() / "keys" / name, password, type, std::stoul(bits),
                    is_private == "yes"});
  }
  return rows;
}

}  // namespace residua::test
