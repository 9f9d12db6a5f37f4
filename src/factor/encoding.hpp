// Records, orders and reports as bytes. docs/factor.md gives the layout of a checkpoint.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "factor/record.hpp"
#include "factor/worker.hpp"

namespace residua::factoring {

// It covers Run::snapshot()'s words too, so it must rise whenever their meaning changes.
inline constexpr unsigned kCheckpointVersion = 1;

// 64-bit FNV-1a. It notices accidents, not forgeries.
std::uint64_t fingerprint(std::string_view bytes);

std::string encode_checkpoint(const Record& record);
// Throws Error(bad_checkpoint), with a message that starts with the path.
Record decode_checkpoint(std::string_view bytes, const std::string& path);

// For messages between processes of one build. Decoding throws Error.
std::string encode(const Order& order);
std::string encode(const Report& report);
Order decode_order(std::string_view bytes);
Report decode_report(std::string_view bytes);

}  // namespace residua::factoring
