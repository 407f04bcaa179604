#include "frontend/cuda/rounded_pointers.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Operator.h>

#include "frontend/cuda/passes.h"
#include "frontend/llvm/analysis/kernel_reach.h"
#include "frontend/llvm/analysis/value_flow.h"

namespace turnstile::frontend::ir {
namespace {

using model::widestSwizzle;
using Uses = std::vector<const llvm::Use*>;

// The alignment that an instruction may allow for in the address that it uses, or 1.
uint64_t periodOf(const llvm::Use& use) {
  const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  if (calleeOf(*user).starts_with("llvm.ptrmask")) return widestSwizzle;
  if (!user->isBinaryOp()) return 1;
  const auto* other = llvm::dyn_cast<llvm::ConstantInt>(user->getOperand(1 - use.getOperandNo()));
  const uint64_t bits = other == nullptr ? 0 : other->getValue().sextOrTrunc(64).getZExtValue();
  if (user->isIntDivRem()) return other == nullptr || bits > widestSwizzle ? widestSwizzle : std::bit_floor(bits);
  switch (user->getOpcode()) {
    case llvm::Instruction::And: return periodOfMask(bits);
    case llvm::Instruction::Or: return other != nullptr && llvm::isMask_64(bits) ? periodOfMask(~bits) : 1;
    case llvm::Instruction::AShr:
    case llvm::Instruction::LShr: return widestSwizzle;
    default: return 1;
  }
}

bool mentions(const llvm::Instruction& instruction, llvm::StringRef ptx) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const auto* assembly = call != nullptr ? llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
  return assembly != nullptr && llvm::StringRef(assembly->getAsmString()).contains(ptx);
}

// The values that still hold an address after a use of it, as a pointer or as a number.
Values holdersAfter(const llvm::Use& use, const ValueFlow& flow) {
  auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  if (calleeOf(*user) == "__ts_map_shared" || mentions(*user, "cvta") || mentions(*user, "mapa")) return Values({user});
  const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  const bool isDifference = user->getOpcode() == llvm::Instruction::Sub &&
                            llvm::all_of(user->operand_values(), llvm::IsaPred<llvm::PtrToIntOperator>);
  const bool endsHere = llvm::isa<llvm::CmpInst, llvm::LoadInst, llvm::AtomicRMWInst>(user) || isDifference ||
                        (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1) ||
                        (call != nullptr && call->isInlineAsm()) || (callee != nullptr && callee->isDeclaration());
  if (endsHere) return noValues;
  return llvm::isa<llvm::GetElementPtrInst>(user) ? Values({user}) : flow.resultsOf(use);
}

// The widest period of any generic pointer of the module.
uint64_t periodOfPointers(llvm::Module& module, const ValueFlow& flow) {
  Uses uses;
  for (const llvm::Instruction* instruction : instructionsOf(module, [](auto&) { return true; })) {
    if (calleeOf(*instruction).starts_with("llvm.ptrmask")) return widestSwizzle;
    if (mentions(*instruction, "cvta.shared") || llvm::isa<llvm::PtrToIntInst>(instruction))
      llvm::append_range(uses, llvm::make_pointer_range(instruction->uses()));
    for (const llvm::Use& operand : instruction->operands()) {
      if (llvm::isa<llvm::ConstantExpr>(operand) && operand->getType()->isIntegerTy()) uses.push_back(&operand);
    }
  }
  uint64_t period = 1;
  const bool isLost = reachesUnknown(uses, [&](const llvm::Use& use) {
    period = std::max(period, periodOf(use));
    const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    // A pointer is met again where it becomes a number, and a 32-bit address has its true bits.
    const bool endsHere = periodOf(use) > 1 || mentions(*user, "cvta") || calleeOf(*user) == "__ts_map_shared" ||
                          llvm::isa<llvm::IntToPtrInst, llvm::GetElementPtrInst>(user);
    return endsHere ? noValues : holdersAfter(use, flow);
  });
  return isLost ? widestSwizzle : period;
}

void addUsesByInstructions(const llvm::Value& value, Uses& uses) {
  for (const llvm::Use& use : value.uses()) {
    if (llvm::isa<llvm::Instruction>(use.getUser())) uses.push_back(&use);
    if (llvm::isa<llvm::ConstantExpr>(use.getUser())) addUsesByInstructions(*use.getUser(), uses);
  }
}

// The widest period of any address of the variable. An assertion of its alignment corrects nothing.
uint64_t periodOfVariable(const llvm::GlobalVariable& variable, const ValueFlow& flow) {
  Uses uses;
  addUsesByInstructions(variable, uses);
  uint64_t period = 1;
  const bool isLost = reachesUnknown(uses, [&](const llvm::Use& use) {
    if (!llvm::all_of(use.getUser()->users(), llvm::IsaPred<llvm::CmpInst>)) period = std::max(period, periodOf(use));
    return holdersAfter(use, flow);
  });
  return isLost ? widestSwizzle : period;
}

}  // namespace

void alignRoundedSharedVariables(llvm::Module& device) {
  const KernelReach reach(kernelsIn(device));
  if (!llvm::StringRef(reach.ptx).contains("bulk.tensor") && !llvm::StringRef(reach.ptx).contains("wgmma")) return;
  const ValueFlow flow(device, std::not_fn(&llvm::Function::isDeclaration),
                       {.query = "__ts_fill", .idle = "__ts_check"});
  const uint64_t ofPointers = periodOfPointers(device, flow);
  // The declarations of dynamic shared memory in all kernels name one place.
  llvm::Align ofDynamic;
  for (const llvm::GlobalVariable* variable : reach.sharedVariables) {
    if (variable->isDeclaration()) ofDynamic = std::max(ofDynamic, variable->getAlign().valueOrOne());
  }
  for (llvm::GlobalVariable& variable : device.globals()) {
    if (!reach.sharedVariables.contains(&variable)) continue;
    if (variable.isDeclaration()) variable.setAlignment(ofDynamic);
    if (ofPointers < leastPeriodOfTile) continue;
    if (const uint64_t period = std::min(ofPointers, periodOfVariable(variable, flow)); period >= leastPeriodOfTile)
      variable.setAlignment(std::max(variable.getAlign().valueOrOne(), llvm::Align(period)));
  }
}

}  // namespace turnstile::frontend::ir
