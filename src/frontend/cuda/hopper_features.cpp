// A file that uses the instructions of sm_90 without a test of the architecture is only ever built for such a GPU, and
// may count on its limits. Clang compiles it for any, so this stands in for the error that ptxas would give.
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/InlineAsm.h>

#include "frontend/cuda/architectures.h"
#include "frontend/cuda/passes.h"
#include "frontend/llvm/cluster_attributes.h"
#include "frontend/llvm/instructions.h"

namespace turnstile::frontend::ir {
namespace {

constexpr uint32_t hopper = 900;

bool mentionsAny(llvm::StringRef text, std::initializer_list<const char*> words) {
  return llvm::any_of(words, [&](const char* word) { return text.contains(word); });
}

// The inline PTX that the kernels reach, and the names of the functions that they call but the module lacks.
std::string textReachedByKernels(llvm::Module& module) {
  std::string text;
  std::vector<llvm::Function*> pending;
  llvm::DenseSet<const llvm::Value*> seen;
  for (llvm::Function& function : module) {
    if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel) pending.push_back(&function);
  }
  while (!pending.empty()) {
    llvm::Function* function = pending.back();
    pending.pop_back();
    if (function->isDeclaration() && function->getName().starts_with("__cuda_ptx_")) text += function->getName();
    if (clusterAttributesOf(*function).needsCluster) text += ".explicitcluster";
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || !seen.insert(call->getCalledOperand()).second) continue;
      if (call->isInlineAsm()) text += llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString();
      if (llvm::Function* callee = call->getCalledFunction()) pending.push_back(callee);
    }
  }
  return text;
}

}  // namespace

void requireInstructionsOf(const GpuTarget& gpu, const SourceRequest& request, llvm::Module& device) {
  const auto isThis = [&](const GpuTarget& asked) { return asked.name() == gpu.name(); };
  if (gpu.isAmd() || llvm::any_of(request.flags.gpus, isThis)) return;
  const std::string text = textReachedByKernels(device);
  GpuTarget needed = gpu;
  // The functions of <cuda/ptx> call an undefined one whose name tells what they lack.
  if (mentionsAny(
          text, {".cluster", "::cluster", "%cluster", "%ncluster", ".explicitcluster", "mapa.", "getctarank.",
                 ".async.bulk", "st.async", "red.async", ".proxy.async", "tensormap", "expect_tx", "mbarrier.try_wait",
                 "griddepcontrol.", "elect.sync", "stmatrix.", "setmaxnreg.", "_before_SM_90"}))
    needed.architecture = std::max(gpu.architecture, hopper);
  if (needed.variant == 0 && mentionsAny(text, {"setmaxnreg.", "tensormap.replace", "_before_SM_90a"}))
    needed.variant = 'a';
  if (mentionsAny(text, {"wgmma."})) needed = {.architecture = hopper, .variant = 'a'};
  if (needed != gpu) throw NeedsOtherGpu(needed);
}

}  // namespace turnstile::frontend::ir
