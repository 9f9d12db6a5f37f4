#include "keys.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>

#include "bindings.hpp"
#include "support/require.hpp"
#include "support/secret.hpp"

namespace residua::python {
namespace {

using capi::AnyKey;

// `source` is a path, or else a file's contents.
KeyList read_key(bool public_only, const nb::bytes& source, bool is_path,
                 const std::optional<nb::bytes>& password, std::optional<std::size_t> index) {
  const auto text = [](Bytes bytes) { return std::string(bytes.begin(), bytes.end()); };
  LoadOptions options{nullptr, index};
  if (password) options.password = [&] { return text(view(*password)); };
  const Bytes given = view(source);
  const auto read = [&](auto load, auto parse) {
    return KeyList(AnyKey(is_path ? load(text(given), options) : parse(given, options)));
  };
  KeyList key;
  run_here([&] {
    key = public_only ? read(load_public_key, parse_public_key)
                      : read(load_private_key, parse_private_key);
  });
  return key;
}

// `keys` has a KeyList of one for each.
KeyList join(const nb::list& keys) {
  KeyList all;
  all.reserve(keys.size());
  for (const nb::handle key : keys) all.add(nb::cast<const KeyList&>(key).at(0));
  return all;
}

nb::str private_pem(const KeyList& keys) {
  std::string text = keys.at(0).private_pem();
  nb::str copy(text.data(), text.size());
  wipe(text.data(), text.size());
  return copy;
}

}  // namespace

KeyList::KeyList(AnyKey shared_key) : shared_(true) { add(std::move(shared_key)); }

void KeyList::add(AnyKey key) {
  if (!keys_.empty()) {
    const AnyKey& first = keys_.front();
    require_argument(key.is_rsa() == first.is_rsa(),
                     "RSA keys and keys on curves cannot share a batch");
    alike_ &= key.is_rsa() ? key.as<rsa::PublicKey>().size() == first.as<rsa::PublicKey>().size()
                           : key.curve() == first.curve();
  }
  most_bits_ = std::max(most_bits_, key.bits());
  keys_.push_back(std::move(key));
}

void KeyList::check_output(nb::handle allocate) const {
  require_argument(alike_ || allocate.is_none(),
                   "the keys differ in size or curve, so their results cannot form an array: "
                   "use lists");
}

void bind_keys(nb::module_& core) {
  const auto any = nb::arg();
  const auto optional = nb::arg().none();

  nb::class_<KeyList>(core, "Keys")
      .def_static("read", read_key, any, any, any, optional, optional)
      .def_static("join", join)
      .def("size", &KeyList::size)
      .def("item", [](const KeyList& keys, std::size_t i) { return KeyList(keys.at(i)); })
      .def("algorithm", [](const KeyList& keys) { return keys.at(0).algorithm(); })
      .def("is_private", [](const KeyList& keys) { return keys.at(0).is_private(); })
      .def("bits", &KeyList::most_bits)
      .def("public_half", [](const KeyList& keys) { return KeyList(keys.at(0).public_half()); })
      .def("public_pem", [](const KeyList& keys) { return keys.at(0).public_pem(); })
      .def("private_pem", private_pem);
}

}  // namespace residua::python
