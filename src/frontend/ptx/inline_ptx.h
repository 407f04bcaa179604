// Lowers inline assembly, and the NVVM intrinsics that stand for one instruction.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "frontend/ptx/context.h"

namespace turnstile::frontend::ir::ptx {

using RuntimeLookup = std::function<std::optional<RuntimeFunction>(const std::string& symbol)>;

// `operands` are $0, $1 and so on. Outputs must be registers of their own.
void emitAssembly(Emitter& out, std::string_view text, const Scalars& operands, const RuntimeLookup& lookup);

// False only if the text has no use for the runtime's function of that name, given without its prefix.
bool mayCallRuntime(std::string_view text, std::string_view name);

}  // namespace turnstile::frontend::ir::ptx
