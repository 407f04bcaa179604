// One structure in shared memory often holds all the stages and barriers of a pipeline, so reports name its members.
#pragma once

#include <optional>

#include "frontend/llvm/classes.h"
#include "model/ir/program.h"

namespace turnstile::frontend::ir {

// For model::Variable::layout. Nothing unless the variable is a large structure, or an array of them.
std::optional<model::Member> layoutOf(const llvm::DIVariable& variable);

// That of the first local pointer or reference that the function, or a callee, sets to the start of the array. The
// function must not have been prepared yet.
std::optional<model::Member> layoutOfDynamicShared(llvm::GlobalVariable& array, const llvm::Function& function);

}  // namespace turnstile::frontend::ir
