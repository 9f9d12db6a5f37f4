#include "residua/ec.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <vector>

#include "bindings.hpp"
#include "capi/option_names.hpp"
#include "keys.hpp"
#include "support/require.hpp"

namespace residua::python {
namespace {

using capi::AnyKey;
using capi::KeyBytes;
using ec::PrivateKey;
using ec::PublicKey;
using ec::SignatureOptions;

// Long slices, as each lets a GPU's queue of chunks run dry once.
Pace pace(const SharedEngine& engine, std::size_t bits) {
  return bits <= 256 ? Pace{*engine, 4096, 1U << 22} : Pace{*engine, 1024, 1U << 20};
}

nb::tuple sign(const KeyList& list, const SharedEngine& engine, const SignatureOptions& options,
               nb::handle items, nb::handle allocate) {
  const bool has_rows = !allocate.is_none() && list.size() != 0;
  const std::size_t longest =
      has_rows ? ec::max_signature_size(list.at(0).curve(), options.format) : 0;
  return transform<PrivateKey>(pace(engine, list.most_bits()), list, Strings(items, "messages"),
                               allocate, longest,
                               [&](Keys<PrivateKey> keys, Items messages, Results& signatures) {
                                 ec::sign(*engine, keys, messages, signatures, options);
                               });
}

nb::tuple derive(const KeyList& list, const SharedEngine& engine, nb::handle items,
                 nb::handle allocate) {
  return transform<PrivateKey>(pace(engine, list.most_bits()), list, Strings(items, "peers"),
                               allocate, list.most_bits() / 8,
                               [&](Keys<PrivateKey> keys, Items peers, Results& secrets) {
                                 ec::derive(*engine, keys, peers, secrets);
                               });
}

nb::tuple verify(const KeyList& keys, const SharedEngine& engine, const SignatureOptions& options,
                 nb::handle messages, nb::handle signatures) {
  return verify_with<PublicKey>(pace(engine, keys.most_bits()), keys, options, messages,
                                signatures);
}

nb::tuple verify_points(const std::string& name, const SharedEngine& engine,
                        const SignatureOptions& options, nb::handle first, nb::handle second,
                        nb::handle third) {
  const ec::Curve curve = capi::curve_from(c_name(name));
  const Strings points(first, "points");
  const Strings messages(second, "messages");
  const Strings signatures(third, "signatures");
  points.match(messages.size(), "messages");
  signatures.match(messages.size(), "messages");
  return judge(pace(engine, 8 * ec::curve_size(curve)), messages.size(),
               [&](Slice slice, std::vector<Status>& verdicts) {
                 ec::verify(*engine, curve, points.part(slice), messages.part(slice),
                            signatures.part(slice), verdicts, options);
               });
}

KeyList generate(const SharedEngine& engine, std::size_t count, const std::string& name) {
  const ec::Curve curve = capi::curve_from(c_name(name));
  // The library would see only slices.
  require_argument(count <= ec::kMaxGeneratedKeys,
                   "one call makes at most " + std::to_string(ec::kMaxGeneratedKeys) + " keys");
  KeyList keys;
  keys.reserve(count);
  run_paced(
      pace(engine, 8 * ec::curve_size(curve)), count,
      [&](Slice slice) {
        for (PrivateKey& key : ec::generate(*engine, curve, slice.count)) {
          keys.add(AnyKey(std::move(key)));
        }
      },
      [](Slice /*slice*/) {});
  return keys;
}

template <class Key>
KeyList from_bytes(const std::string& curve, const nb::bytes& bytes) {
  KeyList key;
  run_here([&] {
    key = KeyList(AnyKey(Key::from_bytes(capi::curve_from(c_name(curve)), view(bytes))));
  });
  return key;
}

nb::tuple encode(const KeyList& keys, const SharedEngine& engine, KeyBytes form,
                 nb::handle allocate) {
  keys.check_output(allocate);
  const std::size_t length = allocate.is_none() || keys.size() == 0
                                 ? ec::kMaxPublicKeyBytes
                                 : with_bytes(keys.at(0), form, std::ranges::size);
  return collect(pace(engine, keys.most_bits()), keys.size(), allocate, length,
                 [&](Slice slice, Results& results) {
                   results.reset(slice.count, length);
                   share_rows(*engine, slice.count, [&](std::size_t first, std::size_t count) {
                     for (std::size_t i = first; i < first + count; ++i) {
                       with_bytes(keys.at(slice.first + i), form,
                                  [&](Bytes bytes) { capi::store(results, i, bytes); });
                     }
                   });
                 });
}

SignatureOptions curve_options(const Name& hash, const Name& format, bool prehashed,
                               bool deterministic, const std::optional<nb::bytes>& identity) {
  return capi::curve_options(or_null(hash), or_null(format), prehashed, deterministic,
                             identity ? std::optional(view(*identity)) : std::nullopt);
}

nb::list curves() {
  nb::list all;
  for (const ec::Curve curve : ec::kCurves) {
    all.append(nb::make_tuple(ec::curve_name(curve), ec::curve_size(curve), ec::can_sign(curve),
                              ec::can_derive(curve)));
  }
  return all;
}

}  // namespace

void bind_ec(nb::module_& core) {
  const auto any = nb::arg();
  const auto optional = nb::arg().none();

  const nb::class_<SignatureOptions> options_class(core, "CurveOptions");
  core.def("curve_options", curve_options, optional, optional, any, any, optional);
  core.def("curves", curves);

  core.def("generate_on_curve", generate);
  core.def("public_from_bytes", from_bytes<PublicKey>);
  core.def("private_from_bytes", from_bytes<PrivateKey>);
  core.def(
      "public_bytes",
      [](const KeyList& keys, const SharedEngine& engine, bool compressed, nb::handle allocate) {
        return encode(keys, engine, compressed ? KeyBytes::compressed_point : KeyBytes::point,
                      allocate);
      },
      any, any, any, optional);
  core.def(
      "private_bytes",
      [](const KeyList& keys, const SharedEngine& engine, nb::handle allocate) {
        return encode(keys, engine, KeyBytes::secret, allocate);
      },
      any, any, optional);
  core.def("signature_hash", [](const KeyList& key, const SignatureOptions& options) {
    return hash_name(ec::signature_hash(key.at(0).curve(), options));
  });
  core.def("sm2_identity_hash", [](const KeyList& key, const SignatureOptions& options) {
    return make_bytes(ec::sm2_identity_hash(key.at(0).as<PublicKey>(), options));
  });
  core.def("sign", sign, any, any, any, any, optional);
  core.def("verify", verify);
  core.def("verify_points", verify_points);
  core.def("derive", derive, any, any, any, optional);
}

}  // namespace residua::python
