// Starts a CUDA or HIP program at the host function that --entry names, with arguments that are made as a kernel's are.
#pragma once

#include <string>
#include <vector>

#include "frontend/harness/lone_kernels.h"
#include "frontend/llvm/lowering/module_lowering.h"

namespace turnstile::frontend::ir {

// Before the host's modules are linked, since only what they refer to is taken from the runtime.
void declareCallerOfEntry(ProgramLowering& lowering, llvm::Module& host);

// False only if neither the entry nor a constructor can lead to that function, as where only `main` calls it.
bool entryMayReach(const llvm::Module& host, const std::string& entry, const char* function);

// The function that calls the entry, and in `inputs` what the verdict covers. Throws model::InputError, or
// AppendixNeeded for a function that Clang has had no reason to compile.
model::FunctionId lowerEntry(ModuleLowering& host, ModuleLowering& device, std::vector<InputValue>& inputs);

// For a harness that makes the arguments itself. All that `run` and `prepare` call is queued for lowering at once.
struct CallableEntry {
  NamedKernel entry;
  KernelRunner run;
};
CallableEntry callableEntry(ModuleLowering& host, ModuleLowering& device);

}  // namespace turnstile::frontend::ir
