// Launches a curve program's tasks.
#pragma once

#include "backend/cuda/flight.hpp"
#include "backend/launch.hpp"

namespace residua::cuda {

// The items that fill the card once.
std::size_t curve_wave(const backend::CurveProgram& program, unsigned multiprocessors);

// Records the flight's event after the longest task.
void launch_curve_program(Device& device, const Flight& flight,
                          const backend::CurveProgram& program, const backend::ItemMemory& memory);

}  // namespace residua::cuda
