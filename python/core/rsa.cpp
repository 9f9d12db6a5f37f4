#include "residua/rsa.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <vector>

#include "bindings.hpp"
#include "capi/option_names.hpp"
#include "keys.hpp"

namespace residua::python {
namespace {

using rsa::EncryptionOptions;
using rsa::PrivateKey;
using rsa::PublicKey;
using rsa::SignatureOptions;

template <class Key>
Pace pace(const SharedEngine& engine, const KeyList& keys) {
  constexpr double kGpuItems = 1 << 17;  // these are for 2048 bits
  constexpr double kItemsPerCore = std::is_same_v<Key, PrivateKey> ? 256 : 4096;
  const double scale = 2048.0 / std::max(static_cast<double>(keys.most_bits()), 2048.0);
  return {*engine, static_cast<std::size_t>(kItemsPerCore * scale * scale * scale),
          static_cast<std::size_t>(kGpuItems * scale * scale)};
}

template <class Key, class Options,
          void Operation(const Engine&, Keys<Key>, Items, Results&, const Options&)>
nb::tuple apply(const KeyList& list, const SharedEngine& engine, const Options& options,
                nb::handle items, nb::handle allocate) {
  return transform<Key>(pace<Key>(engine, list), list, Strings(items, "items"), allocate,
                        (list.most_bits() + 7) / 8,
                        [&](Keys<Key> keys, Items inputs, Results& results) {
                          Operation(*engine, keys, inputs, results, options);
                        });
}

nb::tuple verify(const KeyList& keys, const SharedEngine& engine, const SignatureOptions& options,
                 nb::handle messages, nb::handle signatures) {
  return verify_with<PublicKey>(pace<PublicKey>(engine, keys), keys, options, messages, signatures);
}

KeyList generate(const SharedEngine& engine, std::size_t count, unsigned bits,
                 std::uint32_t exponent) {
  KeyList keys;
  run(false, [&](const auto& stop) {
    for (PrivateKey& key : rsa::generate(*engine, count, {bits, exponent, stop})) {
      keys.add(capi::AnyKey(std::move(key)));
    }
  });
  return keys;
}

SignatureOptions signature_options(const Name& padding, const Name& hash, const Name& mgf1_hash,
                                   std::optional<std::size_t> salt_length, bool prehashed) {
  SignatureOptions options =
      capi::signature_options(or_null(padding), or_null(hash), or_null(mgf1_hash));
  options.salt_length = salt_length;
  options.prehashed = prehashed;
  return options;
}

EncryptionOptions encryption_options(const Name& padding, const Name& hash, const Name& mgf1_hash,
                                     const nb::bytes& label) {
  return capi::encryption_options(or_null(padding), or_null(hash), or_null(mgf1_hash), view(label));
}

const PublicKey& public_key(const KeyList& keys) { return keys.at(0).as<PublicKey>(); }

}  // namespace

void bind_rsa(nb::module_& core) {
  const auto any = nb::arg();
  const auto optional = nb::arg().none();

  const nb::class_<SignatureOptions> signature_class(core, "SignatureOptions");
  const nb::class_<EncryptionOptions> encryption_class(core, "EncryptionOptions");
  core.def("signature_options", signature_options, optional, optional, optional, optional, any);
  core.def("encryption_options", encryption_options, optional, optional, optional, any);

  core.def("generate_rsa", generate);
  core.def("modulus", [](const KeyList& key) { return make_bytes(public_key(key).modulus()); });
  core.def("exponent", [](const KeyList& key) { return make_bytes(public_key(key).exponent()); });
  core.def("signature_hash", [](const KeyList& key, const SignatureOptions& options) {
    return hash_name(rsa::signature_hash(public_key(key), options));
  });
  core.def("sign", apply<PrivateKey, SignatureOptions, rsa::sign>, any, any, any, any, optional);
  core.def("verify", verify);
  core.def("encrypt", apply<PublicKey, EncryptionOptions, rsa::encrypt>, any, any, any, any,
           optional);
  core.def("decrypt", apply<PrivateKey, EncryptionOptions, rsa::decrypt>, any, any, any, any,
           optional);
}

}  // namespace residua::python
