// Dynamic shared memory follows a kernel's static variables at its declared alignment, and at least at 16 bytes. So one
// static mbarrier moves it off the 128 bytes that a tensor copy needs. In the engine it always begins at a round
// address.
//
// A kernel with such a layout therefore tells the runtime of it when it starts. That is left out if the file may round
// an address by itself, which in the engine would leave no trace.
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>

#include "frontend/cuda/passes.h"
#include "frontend/llvm/analysis/kernel_reach.h"
#include "frontend/llvm/analysis/value_flow.h"

namespace turnstile::frontend::ir {
namespace {

constexpr uint64_t leastAlignment = 16;
constexpr uint64_t neededAlignment = 128;
constexpr uint64_t widestSwizzle = 1024;

// 0 if it has no dynamic shared memory, or that is aligned enough. The declarations of all kernels count, since they
// name one place.
uint64_t alignmentOfDynamic(const KernelReach& reach, const llvm::Module& module) {
  if (llvm::none_of(reach.sharedVariables, std::mem_fn(&llvm::GlobalVariable::isDeclaration))) return 0;
  uint64_t declared = 1;
  uint64_t staticBytes = 0;
  for (const llvm::GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != sharedSpace) continue;
    if (variable.isDeclaration()) {
      declared = std::max(declared, variable.getAlign().valueOrOne().value());
    } else if (reach.sharedVariables.contains(&variable)) {
      staticBytes += module.getDataLayout().getTypeAllocSize(variable.getValueType());
    }
  }
  return looseAlignmentBehind(staticBytes, declared);
}

// Nothing if the use may round an address, and otherwise the values that still hold it.
Values holdersAfter(const llvm::Use& use, const ValueFlow& flow) {
  auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  if (user->isIntDivRem()) {
    const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(user->getOperand(1));
    return divisor != nullptr && divisor->getLimitedValue() < neededAlignment ? noValues : std::nullopt;
  }
  if (user->getOpcode() == llvm::Instruction::And || user->isShift()) {
    const auto* other = llvm::dyn_cast<llvm::ConstantInt>(user->getOperand(1 - use.getOperandNo()));
    if (other == nullptr) return std::nullopt;
    const uint64_t bits = user->isShift()
                              ? (uint64_t{1} << other->getLimitedValue(63)) - 1
                              : (other->isNegative() ? ~other->getValue() : other->getValue()).getLimitedValue();
    return roundsForTensorCopies(bits) ? std::nullopt : noValues;
  }
  if (calleeOf(*user) == "__ts_map_shared") return Values({user});
  const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
  const bool endsHere = llvm::isa<llvm::CmpInst, llvm::IntToPtrInst>(user) || (call != nullptr && call->isInlineAsm());
  return endsHere ? noValues : flow.resultsOf(use);
}

bool mayRoundAnAddress(llvm::Module& module) {
  std::vector<const llvm::Use*> uses;
  for (const llvm::Instruction* instruction : instructionsOf(module, [](auto&) { return true; })) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
    if (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::ptrmask) return true;
    const auto* assembly = call != nullptr ? llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
    const bool givesAddress = assembly != nullptr && llvm::StringRef(assembly->getAsmString()).contains("cvta");
    if (givesAddress || llvm::isa<llvm::PtrToIntInst>(instruction))
      llvm::append_range(uses, llvm::make_pointer_range(instruction->uses()));
    for (const llvm::Use& operand : instruction->operands()) {
      if (llvm::isa<llvm::ConstantExpr>(operand) && operand->getType()->isIntegerTy()) uses.push_back(&operand);
    }
  }
  const ValueFlow flow(module, std::not_fn(&llvm::Function::isDeclaration),
                       {.query = "__ts_fill", .idle = "__ts_check"});
  return reachesUnknown(uses, [&](const llvm::Use& use) { return holdersAfter(use, flow); });
}

}  // namespace

uint64_t looseAlignmentBehind(uint64_t staticBytes, uint64_t declared) {
  const uint64_t start = llvm::alignTo(staticBytes, std::max(declared, leastAlignment));
  return start % neededAlignment == 0 ? 0 : uint64_t{1} << std::countr_zero(start);
}

bool roundsForTensorCopies(uint64_t lowBits) {
  return llvm::isMask_64(lowBits) && lowBits + 1 >= neededAlignment && lowBits < widestSwizzle;
}

void noteLooseDynamicShared(llvm::Module& device) {
  const auto isDynamic = [](const llvm::GlobalVariable& variable) {
    return variable.isDeclaration() && variable.getAddressSpace() == sharedSpace;
  };
  const std::vector<llvm::Function*> kernels = kernelsIn(device);
  const auto copiesTensors = [](const KernelReach& reach) {
    return reach.ptx.find("bulk.tensor") != std::string::npos;
  };
  if (llvm::none_of(device.globals(), isDynamic) || !copiesTensors(KernelReach(kernels))) return;
  for (llvm::Function* kernel : kernels) {
    const KernelReach reach({kernel});
    const uint64_t alignment = alignmentOfDynamic(reach, device);
    if (!copiesTensors(reach) || alignment == 0) continue;
    if (mayRoundAnAddress(device)) return;
    llvm::IRBuilder<> out(&*kernel->front().getFirstNonPHIOrDbgOrAlloca());
    out.CreateCall(device.getOrInsertFunction(looseAlignmentNote, out.getVoidTy(), out.getInt32Ty()),
                   out.getInt32(alignment));
  }
}

}  // namespace turnstile::frontend::ir
