#include "capi/boundary.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <new>

namespace residua::capi {
namespace {

// No options will ever be this long, so a larger size was left unset.
constexpr std::size_t kMaxOptionsBytes = 1024;

// Of a fixed size, so that a failure to allocate can be reported too.
thread_local std::array<char, 1024> last_error;

constexpr residua_status status_of(ErrorCode code) {
  return RESIDUA_INVALID_ARGUMENT + static_cast<residua_status>(code);
}

// The C values are fixed, so the C++ enumerations may grow only at their ends.
static_assert(item_status(Status::malformed_signature) == RESIDUA_MALFORMED_SIGNATURE);
static_assert(status_of(ErrorCode::device_failed) == RESIDUA_DEVICE_FAILED);

}  // namespace

residua_status report(residua_status status, std::string_view message) noexcept {
  last_error[message.copy(last_error.data(), last_error.size() - 1)] = '\0';
  return status;
}

residua_status report_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return report(status_of(error.code()), error.what());
  } catch (const std::bad_alloc&) {
    return report(RESIDUA_OUT_OF_MEMORY, "out of memory");
  } catch (const std::length_error&) {
    return report(RESIDUA_OUT_OF_MEMORY, "the batch is larger than any memory");
  } catch (const std::exception& error) {
    return report(RESIDUA_INTERNAL_ERROR, error.what());
  } catch (...) {
    return report(RESIDUA_INTERNAL_ERROR, "an unknown exception");
  }
}

residua_status report_item(Status status) noexcept {
  return status == Status::ok ? RESIDUA_OK : report(item_status(status), describe(status));
}

residua_status report_failure(std::size_t item, std::string_view cause) {
  return report(RESIDUA_ITEMS_FAILED, ("item " + std::to_string(item) + ": ").append(cause));
}

void refuse(const std::string& why) { throw Error(ErrorCode::invalid_argument, why); }

void refuse_null(const char* name) { refuse(std::string("a null pointer for ") + name); }

void check_item(std::size_t item, std::size_t count) {
  if (item >= count) {
    refuse("there is no item " + std::to_string(item) + " among " + std::to_string(count));
  }
}

void copy_options(const void* given, std::span<std::byte> known) {
  const std::size_t size = *static_cast<const std::size_t*>(given);
  if (size < sizeof size || size % sizeof size != 0 || size > kMaxOptionsBytes) {
    refuse("the options' size is " + std::to_string(size) + ": set it to their sizeof");
  }
  const std::size_t shared = std::min(size, known.size());
  const auto* bytes = static_cast<const std::byte*>(given);
  if (std::any_of(bytes + shared, bytes + size, [](std::byte b) { return b != std::byte{}; })) {
    refuse(std::string("the options set a field that version ") + version() + " lacks");
  }
  std::memcpy(known.data(), given, shared);
}

std::stop_token token_of(const residua_stop* stop) {
  return stop != nullptr ? stop->get_token() : std::stop_token();
}

}  // namespace residua::capi

namespace capi = residua::capi;

const char* residua_last_error() { return capi::last_error.data(); }

const char* residua_version() { return residua::version(); }

residua_status residua_engine_new(residua_engine** engine, const residua_engine_options* options) {
  return capi::create(engine, [&] {
    const residua_engine_options given = capi::read_options(options);
    residua::EngineOptions chosen;
    if (given.device != nullptr) chosen.device = given.device;
    chosen.threads = static_cast<unsigned>(std::min<std::size_t>(given.threads, ~0U));
    return residua_engine(chosen);
  });
}

void residua_engine_free(residua_engine* engine) { delete engine; }

residua_status residua_engine_gpus(const residua_engine* engine, size_t* count) {
  return capi::guarded([&] {
    capi::required(count, "the count") = capi::required(engine, "the engine").devices().size() - 1;
  });
}

residua_status residua_stop_new(residua_stop** stop) { return capi::create(stop); }

void residua_stop_free(residua_stop* stop) { delete stop; }

residua_status residua_stop_request(residua_stop* stop) {
  return capi::guarded([&] { capi::required(stop, "the stop").request_stop(); });
}
