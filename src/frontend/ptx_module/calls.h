// Lowers `call`: of the module's own functions, through a pointer, and of those that the driver provides.
#pragma once

#include "frontend/ptx_module/holdings.h"
#include "frontend/ptx_module/linkage.h"

namespace turnstile::frontend::ir::ptx {

void lowerCall(Context& context, Linkage& linkage, const Holdings& holdings);

}  // namespace turnstile::frontend::ir::ptx
