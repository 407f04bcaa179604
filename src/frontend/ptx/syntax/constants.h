// The literals and constant expressions of PTX.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "frontend/ptx/syntax/statement.h"

namespace turnstile::frontend::ir::ptx {

// The value of a name in an expression, such as that of an `asm` statement's immediate operand. It may be empty.
using NamedConstants = std::function<std::optional<uint64_t>(std::string_view name)>;

// Gives an Integer, a Single or a Double. These throw SyntaxError.
PtxOperand parseConstant(Scanner& scanner, const NamedConstants& names = {});
uint64_t parseInteger(Scanner& scanner, const NamedConstants& names = {});
// A single literal that is at most `limit`.
uint32_t parseCount(Scanner& scanner, uint32_t limit = UINT32_MAX);

}  // namespace turnstile::frontend::ir::ptx
