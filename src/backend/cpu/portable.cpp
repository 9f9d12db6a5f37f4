#include "residua/arith/ring/portable.hpp"

#include "backend/cpu/rings.hpp"
#include "backend/cpu/wipe_stack.hpp"
#include "residua/arith/algo/execute.hpp"
#include "support/secret.hpp"

namespace residua::cpu {
namespace {

using arith::PortableRing;

struct State {
  PortableRing ring;
  PortableRing::Value x{};
  PortableRing::Value y{};
};

[[gnu::noinline]] void execute_lanes(State& state, const arith::Launch& launch) {
  for (std::uint32_t item = 0; item < launch.items; ++item) {
    for (std::uint32_t plane = 0; plane < launch.planes; ++plane) {
      arith::execute(state.ring, state.x, state.y, launch, {{{item, plane}}});
    }
  }
}

}  // namespace

void run_portable(const arith::Launch& launch) {
  SecretVector<PortableRing::Limb> slots(PortableRing::storage_limbs(launch.width, launch.slots));
  State state{PortableRing(launch.width, slots.data())};
  execute_lanes(state, launch);
  wipe(&state, sizeof state);
  wipe_stack();
}

}  // namespace residua::cpu
