// The same few curves on many short numbers, each lane with its own modulus.
#pragma once

#include <functional>
#include <span>

#include "ecm/curves.hpp"
#include "residua/engine.hpp"

namespace residua::ecm {

// What a lane costs one host thread, in its record and its gcd.
inline constexpr double kSweepHostSeconds = 2e-6;
// Both stages are one formula, whose steps must stay few.
inline constexpr double kMaxSweepProducts = 1U << 20;

// Called from many threads with a factor above 1. It is the number itself if stage 1 and stage 2
// each found all of it or nothing.
using SweepFind = std::function<void(std::size_t index, const mpz_class& factor)>;

// The numbers are odd, above 2^8 and have at most `bits` bits. The family is edwards or, with bases
// below 2^8, p_minus_1.
void sweep(const Engine& engine, std::span<const mpz_class* const> numbers, std::size_t bits,
           CurveRange curves, Bounds bounds, const SweepFind& found);

}  // namespace residua::ecm
