// Opening PKCS#12 files (RFC 7292).
#pragma once

#include <openssl/pkcs12.h>

#include <vector>

#include "keyfile/entries.hpp"

namespace residua::keyfile {

// Appends every key and certificate. PKCS12_parse() would silently take the first
// of several keys. Throws Error.
void append_pkcs12_entries(PKCS12& file, Password& password, std::vector<Entry>& entries);

}  // namespace residua::keyfile
