// Compiled for AVX-512: see ifma_vector.hpp for what this file may call.
#include "backend/cpu/ifma_lanes.hpp"

#include <iterator>

#include "backend/cpu/rings.hpp"
#include "residua/arith/algo/execute.hpp"
#include "residua/arith/ring/ifma.hpp"
#include "residua/arith/ring/ifma_lone.hpp"

namespace residua::cpu {
namespace {

// The start of the workspace. The slots follow it.
template <int Limbs>
struct State {
  using Ring = arith::ifma::IfmaRing<Limbs>;
  using Value = typename Ring::Value;
  static_assert(Ring::kLanes == kIfmaLanes);

  // The standard placement form is an inline function that other files share.
  static void* operator new(std::size_t /*size*/, IfmaVector* place) { return place; }

  static std::size_t vectors(const arith::Launch& launch) {
    return (sizeof(State) + launch.slots * sizeof(Value)) / sizeof(IfmaVector);
  }

  static void execute(const arith::Launch& launch, IfmaVector* workspace) {
    auto* slots = reinterpret_cast<Value*>(workspace + sizeof(State) / sizeof(IfmaVector));
    State& state = *new (workspace) State{Ring(launch.width, slots)};
    for (arith::LaneIndex next{}; next.item < launch.items;) {
      arith::Lanes<arith::LaneIndex, Ring::kLanes> lanes;
      for (arith::LaneIndex& lane : lanes.lane) {
        lane = next;
        if (++next.plane == launch.planes) next = {next.item + 1, 0};
      }
      arith::execute(state.ring, state.x, state.y, launch, lanes);
    }
  }

  Ring ring;
  Value x{};
  Value y{};
};

// The same for the ring of one number.
struct LoneState {
  using Ring = arith::ifma::LoneIfmaRing;

  static void* operator new(std::size_t /*size*/, IfmaVector* place) { return place; }

  static std::size_t vectors(const arith::Launch& launch) {
    return sizeof(LoneState) / sizeof(IfmaVector) +
           launch.slots * Ring::slot_vectors(launch.radix_bits / arith::ifma::kLimbBits);
  }

  static void execute(const arith::Launch& launch, IfmaVector* workspace) {
    auto* slots =
        reinterpret_cast<arith::ifma::Vector*>(workspace + sizeof(LoneState) / sizeof(IfmaVector));
    LoneState& state = *new (workspace) LoneState{
        Ring(launch.width, launch.radix_bits / arith::ifma::kLimbBits, slots)};
    for (std::uint32_t item = 0; item < launch.items; ++item) {
      for (std::uint32_t plane = 0; plane < launch.planes; ++plane) {
        arith::execute(state.ring, state.x, state.y, launch, {{{item, plane}}});
      }
    }
  }

  Ring ring;
  Ring::Value x{};
  Ring::Value y{};
};

struct Entry {
  std::size_t (*vectors)(const arith::Launch&);
  void (*execute)(const arith::Launch&, IfmaVector*);
};

// The radix has one of kIfmaLimbs limbs.
template <std::size_t Index = 0>
Entry entry_for(unsigned radix_bits) {
  if constexpr (Index + 1 < std::size(kIfmaLimbs)) {
    if (radix_bits != kIfmaLimbs[Index] * arith::ifma::kLimbBits) {
      return entry_for<Index + 1>(radix_bits);
    }
  }
  return {State<kIfmaLimbs[Index]>::vectors, State<kIfmaLimbs[Index]>::execute};
}

Entry entry_for(const arith::Launch& launch, IfmaLanes lanes) {
  return lanes == IfmaLanes::limbs ? Entry{LoneState::vectors, LoneState::execute}
                                   : entry_for(launch.radix_bits);
}

}  // namespace

std::size_t ifma_workspace_vectors(const arith::Launch& launch, IfmaLanes lanes) {
  return entry_for(launch, lanes).vectors(launch);
}

void execute_ifma_lanes(const arith::Launch& launch, IfmaLanes lanes, IfmaVector* workspace) {
  entry_for(launch, lanes).execute(launch, workspace);
  arith::ifma::wipe_registers();
}

}  // namespace residua::cpu
