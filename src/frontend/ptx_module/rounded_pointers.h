// For a file of PTX, what frontend/cuda/rounded_pointers.h is for source.
#pragma once

#include "frontend/ptx/syntax/module.h"

namespace turnstile::frontend::ir::ptx {

// The widest alignment that the function allows for in a generic pointer to the shared variable, or 1.
uint64_t periodOfPointersTo(const Variable& variable, const Module& module, const Function& function);

}  // namespace turnstile::frontend::ir::ptx
