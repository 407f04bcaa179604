// Lowers one function of a module of PTX.
#pragma once

#include "frontend/ptx_module/linkage.h"

namespace turnstile::frontend::ir::ptx {

void lowerFunction(const Function& function, Linkage& linkage, const Analysis& analysis, SourceLines& lines);

}  // namespace turnstile::frontend::ir::ptx
