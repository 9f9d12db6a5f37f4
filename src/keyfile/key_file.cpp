#include "keyfile/key_file.hpp"

#include <openssl/x509.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>
#include <utility>

namespace residua::keyfile {
namespace {

bool is_private(const Entry& entry) { return entry.kind == Entry::Kind::private_key; }

// Whether each entry is a certificate that names the next as its issuer.
bool is_chain(const std::vector<Entry>& entries) {
  Owned<X509, X509_free> previous;
  for (const Entry& entry : entries) {
    auto certificate = decode<d2i_X509, X509_free>(entry.der);
    if (!certificate) return false;
    if (previous && X509_NAME_cmp(X509_get_issuer_name(previous.get()),
                                  X509_get_subject_name(certificate.get())) != 0) {
      return false;
    }
    previous = std::move(certificate);
  }
  return true;
}

std::size_t chosen_index(const std::vector<Entry>& entries, std::optional<std::size_t> index) {
  const std::size_t count = entries.size();
  const std::string holds = "the file holds " + std::to_string(count) +
                            (is_private(entries.front()) ? " private key" : " public key") +
                            (count == 1 ? "" : "s");
  if (index && *index >= count) {
    throw Error(ErrorCode::invalid_argument,
                holds + ", so none has index " + std::to_string(*index) + " (the first is 0)");
  }
  if (!index && count > 1 && !is_chain(entries)) {
    throw Error(ErrorCode::invalid_argument,
                holds + "; choose one by its index, from 0 to " + std::to_string(count - 1));
  }
  return index.value_or(0);
}

void close_file(std::FILE* file) { static_cast<void>(std::fclose(file)); }

[[noreturn]] void refuse_unreadable() {
  throw Error(ErrorCode::io, "cannot read the key file: " + std::generic_category().message(errno));
}

}  // namespace

SecretBytes read_file(const std::filesystem::path& path) {
  constexpr std::size_t kStep = 16384;
  const Owned<std::FILE, close_file> file(std::fopen(path.c_str(), "rbe"));
  // Unbuffered, as stdio would not wipe its buffer.
  if (!file || std::setvbuf(file.get(), nullptr, _IONBF, 0) != 0) refuse_unreadable();
  SecretBytes contents;
  while (std::feof(file.get()) == 0 && contents.size() <= kMaxKeyFileBytes) {
    const std::size_t size = contents.size();
    const std::size_t wanted = std::min(kStep, kMaxKeyFileBytes + 1 - size);
    contents.resize(size + wanted);
    contents.resize(size + std::fread(&contents[size], 1, wanted, file.get()));
    if (std::ferror(file.get()) != 0) refuse_unreadable();
  }
  return contents;
}

Entry choose_entry(Bytes file_contents, const LoadOptions& options, Need need) {
  if (file_contents.size() > kMaxKeyFileBytes) {
    throw Error(ErrorCode::unsupported_key, "the key file is larger than the limit of " +
                                                std::to_string(kMaxKeyFileBytes) + " bytes");
  }
  Password password(options.password);
  std::vector<Entry> entries = split_entries(file_contents, password);
  if (std::ranges::any_of(entries, is_private)) {
    std::erase_if(entries, std::not_fn(is_private));
  } else if (need == Need::private_key) {
    const bool certificate = entries.front().kind == Entry::Kind::certificate;
    throw Error(
        ErrorCode::private_key_required,
        std::string("a private key is needed, but this is ") +
            (certificate ? "a certificate, which holds only a public key" : "a public key"));
  }
  Entry& entry = entries[chosen_index(entries, options.index)];
  if (is_private(entry)) return {entry.kind, unlocked(entry, password), {}};
  return std::move(entry);
}

}  // namespace residua::keyfile
