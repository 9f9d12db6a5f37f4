// Byte strings and verdicts, crossing the boundary.
#pragma once

#include <functional>
#include <vector>

#include "capi/boundary.hpp"
#include "residua/batch.hpp"

struct residua_results : residua::Results {};

namespace residua::capi {

inline Bytes view(const void* data, std::size_t length, const char* name) {
  return required(static_cast<const std::uint8_t*>(data), length, name);
}

// A residua_items that has been checked, also for lying in the output of its call.
class Batch {
 public:
  Batch(const residua_items* given, const char* name, Results* output = nullptr);

  // It lasts as long as this object.
  [[nodiscard]] Items view() const;

  [[nodiscard]] std::size_t size() const { return given_.count; }
  // Of a list.
  Bytes operator[](std::size_t i) const {
    return {static_cast<const std::uint8_t*>(given_.list[i].data), given_.list[i].length};
  }

 private:
  residua_items given_;
};

using Verify = std::function<void(Items messages, Items signatures, std::vector<Status>& found)>;

// The whole of a call that verifies. If `verify` throws, every verdict is RESIDUA_BAD_SIGNATURE.
residua_status judge(residua_status* verdicts, const residua_items* messages,
                     const residua_items* signatures, const Verify& verify) noexcept;

}  // namespace residua::capi
