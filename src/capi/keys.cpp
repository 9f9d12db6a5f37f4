#include "capi/keys.hpp"

#include <string>

#include "capi/items.hpp"
#include "support/secret.hpp"

namespace residua::capi {
namespace {

// `read` is told whether to read only a public key, and with which options.
template <class Read>
residua_status read_key(residua_key** key, const residua_key_options* options, Read read) {
  return create(key, [&] {
    const residua_key_options given = read_options(options);
    LoadOptions chosen;
    if (given.password != nullptr) chosen.password = [&] { return std::string(given.password); };
    if (given.position != 0) chosen.index = given.position - 1;
    return read(given.public_only, chosen);
  });
}

void store_text(std::string text, Results& results) {
  results.reset(1, text.size());
  store(results, 0, as_bytes(text));
  wipe(text.data(), text.size());
}

template <class Key>
Key borrow(const Key& key) {
  return key;
}

// Counting the references of a key for each item would take as long as a GPU takes to sign.
ec::PrivateKey borrow(const ec::PrivateKey& key) {
  return ec::PrivateKey({std::shared_ptr<void>(), &key.data()});
}

struct PointsOf {
  std::span<residua_key* const> keys;

  [[nodiscard]] std::size_t size() const { return keys.size(); }
  Bytes operator[](std::size_t i) const { return keys[i]->as<ec::PublicKey>().bytes(); }
};

}  // namespace

template <class Key>
KeyList<Key>::KeyList(residua_key* const* keys, std::size_t count) {
  const std::span given = required(keys, count, "the keys");
  keys_.reserve(count);
  for (const residua_key* key : given) keys_.push_back(borrow(required(key, "a key").as<Key>()));
}

template class KeyList<rsa::PublicKey>;
template class KeyList<rsa::PrivateKey>;
template class KeyList<ec::PrivateKey>;

// Copying a key for each item would take longer than a GPU takes to verify. Keys on one curve need
// no copies, as their points are all that matters.
void verify_on_curves(const Engine& engine, residua_key* const* keys, std::size_t count,
                      Items messages, Items signatures, std::vector<Status>& verdicts,
                      const ec::SignatureOptions& options) {
  const std::span given = required(keys, count, "the keys");
  const auto curve_of = [](const residua_key* key) { return required(key, "a key").curve(); };
  if (count > 1 && count == messages.size() &&
      std::ranges::adjacent_find(given, std::not_equal_to(), curve_of) == given.end()) {
    ec::verify(engine, curve_of(given[0]), PointsOf{given}, messages, signatures, verdicts,
               options);
  } else {
    ec::verify(engine, KeyList<ec::PublicKey>(keys, count).view(), messages, signatures, verdicts,
               options);
  }
}

}  // namespace residua::capi

namespace capi = residua::capi;
using capi::required;
using residua::LoadOptions;
using residua::Results;

residua_status residua_key_load(residua_key** key, const char* path,
                                const residua_key_options* options) {
  return capi::read_key(key, options, [&](bool public_only, const LoadOptions& chosen) {
    const std::filesystem::path file = &required(path, "the path");
    return public_only ? residua_key(residua::load_public_key(file, chosen))
                       : residua_key(residua::load_private_key(file, chosen));
  });
}

residua_status residua_key_parse(residua_key** key, const void* contents, size_t length,
                                 const residua_key_options* options) {
  return capi::read_key(key, options, [&](bool public_only, const LoadOptions& chosen) {
    const residua::Bytes file = capi::view(contents, length, "the contents");
    return public_only ? residua_key(residua::parse_public_key(file, chosen))
                       : residua_key(residua::parse_private_key(file, chosen));
  });
}

void residua_key_free(residua_key* key) { delete key; }

// Names are views of literals, so a null character follows them.
const char* residua_key_algorithm(const residua_key* key) {
  return key != nullptr ? key->algorithm().data() : "";
}

bool residua_key_is_private(const residua_key* key) { return key != nullptr && key->is_private(); }

size_t residua_key_bits(const residua_key* key) { return key != nullptr ? key->bits() : 0; }

residua_status residua_key_public_pem(const residua_key* key, residua_results* pem) {
  return capi::fill(
      pem, [&](Results& text) { capi::store_text(required(key, "the key").public_pem(), text); });
}

residua_status residua_key_private_pem(const residua_key* key, residua_results* pem) {
  return capi::fill(
      pem, [&](Results& text) { capi::store_text(required(key, "the key").private_pem(), text); });
}
