// Whether PTX may depend on which of two buffers lies lower.
#pragma once

#include "frontend/ptx_module/holdings.h"

namespace turnstile::frontend::ir::ptx {

// Whether the function orders or subtracts two pointers that are not sure to be made from the same one.
bool comparesAddresses(const Function& function, const Holdings& holdings);

}  // namespace turnstile::frontend::ir::ptx
