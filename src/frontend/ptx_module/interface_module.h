// The harness learns of kernels and variables from a module of LLVM, and the runtime is linked into one. So a file of
// PTX gets a module that declares its kernels and defines its variables, with their types as debug information. The
// code of PTX never becomes LLVM's.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontend/llvm/classes.h"
#include "frontend/ptx_module/signatures.h"
#include "frontend/ptx_module/source_lines.h"

namespace turnstile::frontend::ir::ptx {

struct Interface {
  std::map<const Function*, llvm::Function*> kernels;
  std::map<const Variable*, llvm::GlobalVariable*> variables;
};

// Also declares those functions of the C library that the code may call, so that they are linked.
Interface declareInterface(llvm::Module& target, const Reach& reach, const Analysis& analysis, SourceLines& lines,
                           const KernelRequest& request);

}  // namespace turnstile::frontend::ir::ptx
