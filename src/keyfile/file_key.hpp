// The key that a file holds, out of its envelopes but not yet read as a key of any algorithm.
#pragma once

#include <openssl/x509.h>

#include <optional>
#include <string>

#include "keyfile/key_file.hpp"

namespace residua::keyfile {

class FileKey {
 public:
  // Throws Error.
  FileKey(Bytes file_contents, const LoadOptions& options, Need need);

  [[nodiscard]] bool is_private() const { return entry_.kind == Entry::Kind::private_key; }
  // For a bare key, which has no envelope, it is told from the key's shape and has no parameters.
  [[nodiscard]] const X509_ALGOR& algorithm() const { return *algorithm_; }
  [[nodiscard]] bool is_rsa() const;
  // For messages: "RSA", "EC", "ED448" and so on.
  [[nodiscard]] std::string type_name() const;

  // In the algorithm's own encoding.
  [[nodiscard]] Bytes key() const { return key_; }
  // Version 2 of PKCS#8 can put one beside the private key.
  [[nodiscard]] std::optional<Bytes> attached_public_key() const { return attached_public_key_; }

  [[noreturn]] void refuse_damaged() const;

 private:
  // Trying one format after another leaves errors in the thread's queue, where they would mislead
  // an application that uses OpenSSL itself.
  struct ErrorQueueCleaner {
    ErrorQueueCleaner() = default;
    ErrorQueueCleaner(const ErrorQueueCleaner&) = delete;
    ErrorQueueCleaner& operator=(const ErrorQueueCleaner&) = delete;
    ~ErrorQueueCleaner();
  };

  void open_private_key();
  void open_public_key();
  void take_algorithm(DerReader& fields);
  void take_as_bare(int algorithm);

  ErrorQueueCleaner cleaner_;
  Entry entry_;
  Owned<X509_ALGOR, X509_ALGOR_free> algorithm_;
  Bytes key_;
  std::optional<Bytes> attached_public_key_;
};

[[noreturn]] void refuse_foreign_public_key();

}  // namespace residua::keyfile
