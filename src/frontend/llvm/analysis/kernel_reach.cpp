#include "frontend/llvm/analysis/kernel_reach.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/InlineAsm.h>

#include "frontend/llvm/instructions.h"

namespace turnstile::frontend::ir {

KernelReach::KernelReach(const std::vector<llvm::Function*>& kernels) {
  std::vector<const llvm::Function*> pending(kernels.begin(), kernels.end());
  llvm::DenseSet<const llvm::Value*> seen;
  while (!pending.empty()) {
    const llvm::Function* function = pending.back();
    pending.pop_back();
    if (function->isDeclaration() && function->getName().starts_with("__cuda_ptx_")) ptx += function->getName();
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      for (const llvm::Value* operand : instruction.operand_values()) {
        while (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(operand))
          operand = expression->getOperand(0);
        const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(operand);
        if (variable != nullptr && variable->getAddressSpace() == sharedSpace) sharedVariables.insert(variable);
      }
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || !seen.insert(call->getCalledOperand()).second) continue;
      if (call->isInlineAsm()) ptx += llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString();
      if (const llvm::Function* callee = call->getCalledFunction()) pending.push_back(callee);
    }
  }
}

std::vector<llvm::Function*> kernelsIn(llvm::Module& module) {
  std::vector<llvm::Function*> kernels;
  for (llvm::Function& function : module) {
    if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel && !function.isDeclaration())
      kernels.push_back(&function);
  }
  return kernels;
}

}  // namespace turnstile::frontend::ir
