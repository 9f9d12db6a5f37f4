// Finding the PEM blocks in a text (RFC 7468).
#pragma once

#include <string_view>
#include <vector>

#include "keyfile/entries.hpp"

namespace residua::keyfile {

inline constexpr std::string_view kPemBegin = "-----BEGIN ";

// The keys and certificates, without other blocks or the text around them. Throws Error.
std::vector<Entry> pem_entries(std::string_view text);

// Removes the encryption that the entry's PEM headers describe. Throws Error.
SecretBytes decrypt_pem(const Entry& entry, Password& password);

}  // namespace residua::keyfile
