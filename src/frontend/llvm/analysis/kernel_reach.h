// What a kernel's direct calls reach, in a module that is not linked yet.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "frontend/llvm/classes.h"

namespace turnstile::frontend::ir {

struct KernelReach {
  explicit KernelReach(const std::vector<llvm::Function*>& kernels);

  std::string ptx;  // all that is inline, and the names of the undefined functions of <cuda/ptx>
  std::set<const llvm::GlobalVariable*> sharedVariables;
};

std::vector<llvm::Function*> kernelsIn(llvm::Module& module);

}  // namespace turnstile::frontend::ir
