// Lowers inline assembly, and the NVVM intrinsics that stand for one instruction.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "frontend/ptx/context.h"

namespace turnstile::frontend::ir::ptx {

using RuntimeLookup = std::function<std::optional<RuntimeFunction>(const std::string& symbol)>;

// Of an `asm` statement whose last operands were added: the numbers of the operands that were loaded from them.
inline constexpr const char* variablesMetadata = "turnstile.variables";

// `operands` are $0, $1 and so on. Outputs must be registers of their own. `loadedFromLast` is that metadata.
void emitAssembly(Emitter& out, std::string_view text, const Scalars& operands, const RuntimeLookup& lookup,
                  const std::vector<uint32_t>& loadedFromLast = {});

// False only if the text has no use for the runtime's function of that name, given without its prefix.
bool mayCallRuntime(std::string_view text, std::string_view name);

}  // namespace turnstile::frontend::ir::ptx
