// The functions that an expression may call.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "expression/calculator.hpp"

namespace residua::expression {

struct Function {
  const char* name;
  std::size_t arity;
  mpz_class (*apply)(Calculator& calculator, std::span<const mpz_class> arguments);
};

// Letter case does not matter. Throws Error for an unknown name.
const Function& find_function(std::string_view name);

}  // namespace residua::expression
