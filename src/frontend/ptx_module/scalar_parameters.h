// Turns each scalar of the parameter space into a register, and its loads and stores into moves. Arrays stay in memory.
#pragma once

#include "frontend/ptx/syntax/module.h"

namespace turnstile::frontend::ir::ptx {

void promoteScalarParameters(Function& function);

}  // namespace turnstile::frontend::ir::ptx
