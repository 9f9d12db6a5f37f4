// What every function of the C API does at the boundary: check arguments, and turn exceptions into
// statuses.
#pragma once

#include <cstddef>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <type_traits>

#include "residua/engine.hpp"
#include "residua/error.hpp"
#include "residua/residua.h"

struct residua_engine : residua::Engine {
  using Engine::Engine;
};
struct residua_stop : std::stop_source {};

namespace residua::capi {

constexpr residua_status item_status(Status status) { return static_cast<residua_status>(status); }

// Each keeps a message for residua_last_error().
residua_status report(residua_status status, std::string_view message) noexcept;
residua_status report_exception() noexcept;
residua_status report_item(Status status) noexcept;
residua_status report_failure(std::size_t item, std::string_view cause);

[[noreturn]] void refuse(const std::string& why);
[[noreturn]] void refuse_null(const char* name);
void check_item(std::size_t item, std::size_t count);
void copy_options(const void* given, std::span<std::byte> known);
std::stop_token token_of(const residua_stop* stop);

// The body returns a status, or nothing for RESIDUA_OK.
template <class Body>
residua_status guarded(Body body) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return RESIDUA_OK;
    } else {
      return body();
    }
  } catch (...) {
    return report_exception();
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

template <class T>
std::span<T> required(T* data, std::size_t count, const char* name) {
  if (data == nullptr && count != 0) refuse_null(name);
  return {data, count};
}

// Leaves the handle null if `make` throws.
template <class Handle, class Make>
residua_status create(Handle** handle, Make make) noexcept {
  return guarded([&] {
    required(handle, "the address for the new handle") = nullptr;
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): guarded() handles it
    *handle = new Handle(make());
  });
}

template <class Handle>
residua_status create(Handle** handle) noexcept {
  return create(handle, [] { return Handle(); });
}

// Fields that the caller's version lacks are zero.
template <class Options>
Options read_options(const Options* given) {
  Options options{};
  if (given != nullptr) copy_options(given, std::as_writable_bytes(std::span(&options, 1)));
  return options;
}

// The status of a call that ran, given each item's.
template <class StatusOf>
residua_status summarize(std::size_t count, StatusOf status_of) {
  for (std::size_t i = 0; i < count; ++i) {
    if (status_of(i) != Status::ok) return report_failure(i, describe(status_of(i)));
  }
  return RESIDUA_OK;
}

// Runs `call` on Numbers or Results, and empties them if it throws, so that what an earlier call
// left there cannot pass for a result.
template <class Output, class Call>
residua_status fill(Output* output, Call call) noexcept {
  return guarded([&] {
    Output& results = required(output, "the output");
    try {
      call(results);
    } catch (...) {
      results.reset(0, 0);
      throw;
    }
    if (results.failures() == 0) return residua_status{RESIDUA_OK};
    return summarize(results.size(), [&](std::size_t i) { return results.status(i); });
  });
}

}  // namespace residua::capi
