// Gives reports the types that the source has for its memory, so that they print values as it would.
#pragma once

#include <vector>

#include "frontend/llvm/classes.h"
#include "model/ir/program.h"

namespace turnstile::frontend::ir {

class ModuleLowering;

// For model::Variable::scalars. None for `void`, and for a type too large to show.
std::vector<model::SourceScalar> scalarsOf(const llvm::DIType* element);

// Fills model::Program::accessPointers. The function must not have been prepared yet.
void noteAccessPointers(ModuleLowering& module, llvm::Function& function);

}  // namespace turnstile::frontend::ir
