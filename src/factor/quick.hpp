// The methods that come before any curve.
#pragma once

#include "factor/record.hpp"

namespace residua::factoring {

// Gives a few thousand steps of rho and p - 1 to each composite that has had no deeper work. It
// always finishes those below 2^72.
void try_quick_methods(Record& record);

}  // namespace residua::factoring
