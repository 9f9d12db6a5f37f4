#include "capi/items.hpp"

#include <algorithm>
#include <string>

namespace residua::capi {
namespace {

Bytes memory_of(Results* results) {
  if (results == nullptr || results->size() == 0) return {};
  return {results->buffer(0).data(), results->size() * results->buffer(0).size()};
}

// An output's memory is reused, so an input inside it would be overwritten while it is read.
void check_apart(Bytes input, Bytes output) {
  const std::less before;
  if (!input.empty() && before(input.data(), output.data() + output.size()) &&
      before(output.data(), input.data() + input.size())) {
    refuse("an input lies in the output of the same call");
  }
}

}  // namespace

Batch::Batch(const residua_items* given, const char* name, Results* output)
    : given_(required(given, name)) {
  const Bytes memory = memory_of(output);
  const auto check = [&](const void* data, std::size_t length) {
    check_apart(capi::view(data, length, name), memory);
  };
  if (given_.list == nullptr) {
    if (given_.data == nullptr && given_.count != 0) refuse_null(name);
    check(given_.data, given_.count * given_.length);
    return;
  }
  if (given_.data != nullptr) refuse(std::string(name) + " must set only one of data and list");
  for (const residua_bytes& item : std::span(given_.list, size())) check(item.data, item.length);
}

Items Batch::view() const {
  if (given_.list != nullptr) return *this;
  return {static_cast<const std::uint8_t*>(given_.data), given_.count, given_.length};
}

residua_status judge(residua_status* verdicts, const residua_items* messages,
                     const residua_items* signatures, const Verify& verify) noexcept {
  return guarded([&] {
    const Batch texts(messages, "the messages");
    if (texts.size() == 0) refuse("there is nothing to verify");
    std::vector<Status> found;
    try {
      verify(texts.view(), Batch(signatures, "the signatures").view(), found);
    } catch (...) {
      if (verdicts != nullptr) std::fill_n(verdicts, texts.size(), RESIDUA_BAD_SIGNATURE);
      throw;
    }
    if (verdicts != nullptr) std::ranges::transform(found, verdicts, item_status);
    return summarize(found.size(), [&](std::size_t i) { return found[i]; });
  });
}

}  // namespace residua::capi

namespace capi = residua::capi;
using capi::required;

residua_status residua_results_new(residua_results** results) { return capi::create(results); }

void residua_results_free(residua_results* results) { delete results; }

size_t residua_results_count(const residua_results* results) {
  return results != nullptr ? results->size() : 0;
}

residua_status residua_results_get(const residua_results* results, residua_bytes* value,
                                   size_t item) {
  return capi::guarded([&] {
    required(value, "the value") = {};
    capi::check_item(item, required(results, "the results").size());
    *value = {(*results)[item].data(), (*results)[item].size()};
    return capi::report_item(results->status(item));
  });
}
