#include "keyfile/pem.hpp"

#include <openssl/bio.h>
#include <openssl/pem.h>

#include <algorithm>
#include <optional>
#include <string>

namespace residua::keyfile {
namespace {

constexpr std::string_view kDashes = "-----";
constexpr std::size_t kNowhere = std::string_view::npos;

std::optional<Entry::Kind> kind_of(std::string_view label) {
  if (label.ends_with("PRIVATE KEY")) return Entry::Kind::private_key;
  if (label.ends_with("PUBLIC KEY")) return Entry::Kind::public_key;
  if (label.ends_with("CERTIFICATE")) return Entry::Kind::certificate;
  return std::nullopt;
}

// The block as libcrypto reads it: lines that end in LF, with no indentation, and none blank but
// the one after the headers.
SecretVector<char> tidied(std::string_view block) {
  SecretVector<char> result;
  for (std::size_t start = 0; (start = block.find_first_not_of(" \t\r\n")) != kNowhere;) {
    block.remove_prefix(start);
    const std::string_view line = block.substr(0, block.find_first_of("\r\n"));
    result.insert(result.end(), line.begin(), line.end());
    result.insert(result.end(), line.starts_with("DEK-Info:") ? 2 : 1, '\n');
    block.remove_prefix(line.size());
  }
  return result;
}

std::optional<Entry> read_block(Entry::Kind kind, std::string_view block) {
  const SecretVector<char> text = tidied(block);
  const Owned<BIO, BIO_free> source(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
  char* label = nullptr;
  char* headers = nullptr;
  std::uint8_t* der = nullptr;
  long size = 0;
  if (!source || PEM_read_bio_ex(source.get(), &label, &headers, &der, &size,
                                 PEM_FLAG_SECURE | PEM_FLAG_EAY_COMPATIBLE) != 1) {
    return std::nullopt;
  }
  Entry entry{kind, SecretBytes(der, der + size), headers};
  OPENSSL_secure_free(label);
  OPENSSL_secure_free(headers);
  OPENSSL_secure_clear_free(der, static_cast<std::size_t>(size));
  return entry;
}

// `text` runs from the block's first dash to the next block or the end of the file.
Entry read_entry(Entry::Kind kind, const std::string& label, std::string_view text) {
  const std::string end_line = "-----END " + label + "-----";
  const std::size_t end = text.find(end_line);
  if (end == kNowhere) {
    throw Error(ErrorCode::malformed_key,
                "the PEM block is cut short: no \"" + end_line + "\" line follows it");
  }
  const std::string_view block = text.substr(0, end + end_line.size());
  if (std::optional<Entry> entry = read_block(kind, block)) return std::move(*entry);
  throw Error(ErrorCode::malformed_key,
              block.find_first_of("\r\n") == kNowhere
                  ? "the PEM block is all on one line; restore its line breaks"
                  : "the PEM block \"" + label + "\" is damaged: it is not valid base64");
}

// Empty unless a plausible label and five dashes begin the text.
std::string_view label_at(std::string_view text) {
  constexpr std::size_t kMaxLabel = 64;
  const std::size_t end =
      text.substr(0, kMaxLabel).find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ");
  return end != kNowhere && text.substr(end).starts_with(kDashes) ? text.substr(0, end) : "";
}

int copy_password(char* buffer, int capacity, int /*writing*/, void* source) {
  const std::string_view password = *static_cast<const std::string_view*>(source);
  if (password.size() > static_cast<std::size_t>(capacity)) return -1;
  std::ranges::copy(password, buffer);
  return static_cast<int>(password.size());
}

}  // namespace

std::vector<Entry> pem_entries(std::string_view text) {
  std::vector<Entry> entries;
  for (std::size_t start = text.find(kPemBegin); start != kNowhere;) {
    const std::size_t next = text.find(kPemBegin, start + kPemBegin.size());
    const std::string_view rest = text.substr(start, next - start);
    const std::string label(label_at(rest.substr(kPemBegin.size())));
    if (label == "OPENSSH PRIVATE KEY") {
      throw Error(ErrorCode::unsupported_key,
                  "this is an OpenSSH private key; convert a copy of it with "
                  "`ssh-keygen -p -m PKCS8 -f COPY` (OpenSSH 9.2, for one, leaves an Ed25519 key "
                  "as it is)");
    }
    if (const auto kind = kind_of(label)) entries.push_back(read_entry(*kind, label, rest));
    start = next;
  }
  return entries;
}

SecretBytes decrypt_pem(const Entry& entry, Password& password) {
  std::string headers = entry.pem_headers;
  EVP_CIPHER_INFO cipher{};
  if (PEM_get_EVP_CIPHER_INFO(headers.data(), &cipher) != 1) {
    throw Error(ErrorCode::unsupported_key,
                "the PEM block's headers do not name a cipher that libcrypto knows");
  }
  SecretBytes der = entry.der;
  password.unlock([&](const char* text, int length) {
    std::string_view source(text, static_cast<std::size_t>(length));
    auto size = static_cast<long>(der.size());
    if (PEM_do_header(&cipher, der.data(), &size, copy_password, &source) != 1) return false;
    der.resize(static_cast<std::size_t>(size));
    return looks_decrypted(der);
  });
  return der;
}

}  // namespace residua::keyfile
