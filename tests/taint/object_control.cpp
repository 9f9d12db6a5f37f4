// What check_objects.py must find: two kinds of division, and a function that files can share.
#include <cstdint>

namespace residua::taint {

[[gnu::used]] inline std::uint64_t divide(std::uint64_t a, std::uint64_t b) { return a / b; }

__uint128_t divide_wide(__uint128_t a, __uint128_t b) { return a % b; }

}  // namespace residua::taint
