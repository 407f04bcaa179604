// Simplifies code as far as no check can tell. An operation that overflows, divides by zero or shifts too far stays, as
// does every access to the program's memory, used or not. No rule forgets an operand: `x * 0` is uninitialised if `x`
// is.
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "frontend/llvm/instructions.h"
#include "frontend/llvm/passes/flattening.h"
#include "frontend/llvm/passes/preparation.h"

namespace turnstile::frontend::ir {
namespace {

using llvm::ConstantInt;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using llvm::Value;

bool mayFail(const llvm::BinaryOperator& operation) {
  const auto* left = dyn_cast<ConstantInt>(operation.getOperand(0));
  const auto* right = dyn_cast<ConstantInt>(operation.getOperand(1));
  if (operation.isIntDivRem()) return right == nullptr || right->isZero() || right->isMinusOne();
  if (operation.isShift() && (right == nullptr || right->uge(right->getBitWidth()))) return true;
  if (!isa<llvm::OverflowingBinaryOperator>(operation) || !operation.hasNoSignedWrap()) return false;
  if (left == nullptr || right == nullptr) return true;
  bool overflows = false;
  switch (operation.getOpcode()) {
    case Instruction::Add: std::ignore = left->getValue().sadd_ov(right->getValue(), overflows); break;
    case Instruction::Sub: std::ignore = left->getValue().ssub_ov(right->getValue(), overflows); break;
    case Instruction::Mul: std::ignore = left->getValue().smul_ov(right->getValue(), overflows); break;
    default: std::ignore = left->getValue().sshl_ov(right->getValue(), overflows);
  }
  return overflows;
}

// Clang initialises a structure by copying a constant, even an empty one. Reading that cannot fail or race.
bool readsOwnConstant(const llvm::LoadInst& load) {
  const llvm::DataLayout& layout = load.getDataLayout();
  const auto* constant = dyn_cast<llvm::GlobalVariable>(load.getPointerOperand()->stripPointerCasts());
  return constant != nullptr && constant->isConstant() && constant->hasPrivateLinkage() && load.isSimple() &&
         constant->getName().starts_with("__const.") && load.getAlign() <= constant->getAlign().valueOrOne() &&
         layout.getTypeStoreSize(load.getType()) <= layout.getTypeAllocSize(constant->getValueType());
}

// Whether it only gives a value. Arithmetic on floats does not count, since its uses decide what may be fused.
bool isPure(const Instruction& instruction) {
  if (const auto* operation = dyn_cast<llvm::BinaryOperator>(&instruction))
    return operation->getType()->isIntegerTy() && !mayFail(*operation);
  if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) return readsOwnConstant(*load);
  return isa<llvm::CastInst, llvm::CmpInst, llvm::SelectInst, llvm::GetElementPtrInst, llvm::PHINode,
             llvm::InsertValueInst, llvm::ExtractValueInst>(instruction) ||
         calleeOf(instruction) == undefinedMarker;
}

// The other operand, if one is the identity of the operation.
Value* withoutIdentity(llvm::BinaryOperator& operation) {
  if (!operation.getType()->isIntegerTy()) return nullptr;
  const llvm::Constant* identity =
      llvm::ConstantExpr::getBinOpIdentity(operation.getOpcode(), operation.getType(), /*AllowRHSConstant=*/true);
  if (operation.getOperand(1) == identity) return operation.getOperand(0);
  return operation.isCommutative() && operation.getOperand(0) == identity ? operation.getOperand(1) : nullptr;
}

// Structures are passed as integers, so the pointers in them are cast there and back.
Value* withoutRoundTrip(llvm::CastInst& cast) {
  const auto* inner = dyn_cast<llvm::CastInst>(cast.getOperand(0));
  const llvm::DataLayout& layout = cast.getDataLayout();
  const bool isBack = inner != nullptr && inner->getSrcTy() == cast.getDestTy();
  return isBack && inner->isNoopCast(layout) && cast.isNoopCast(layout) ? inner->getOperand(0) : nullptr;
}

Value* simplified(Instruction& instruction) {
  const bool isOfIntegers =
      instruction.getType()->isIntegerTy() && llvm::all_of(instruction.operand_values(), llvm::IsaPred<ConstantInt>);
  if (isOfIntegers && !isa<llvm::PHINode>(instruction) && isPure(instruction))
    return llvm::ConstantFoldInstruction(&instruction, instruction.getDataLayout());
  if (auto* operation = dyn_cast<llvm::BinaryOperator>(&instruction)) return withoutIdentity(*operation);
  if (auto* cast = dyn_cast<llvm::CastInst>(&instruction)) return withoutRoundTrip(*cast);
  if (auto* member = dyn_cast<llvm::ExtractValueInst>(&instruction))
    return llvm::FindInsertedValue(member->getAggregateOperand(), member->getIndices());
  if (auto* phi = dyn_cast<llvm::PHINode>(&instruction)) return phi->hasConstantValue();
  auto* select = dyn_cast<llvm::SelectInst>(&instruction);
  const auto* condition = select != nullptr ? dyn_cast<ConstantInt>(select->getCondition()) : nullptr;
  return condition != nullptr ? select->getOperand(condition->isOne() ? 1 : 2) : nullptr;
}

bool foldValues(llvm::Function& function) {
  bool hasChanged = false;
  for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    Value* value = simplified(instruction);
    if (value == nullptr) continue;
    replace(instruction, value);
    hasChanged = true;
  }
  return hasChanged;
}

bool removeUnusedValues(llvm::Function& function) {
  bool hasChanged = false;
  for (llvm::BasicBlock& block : llvm::reverse(function)) {
    for (Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(block))) {
      if (!instruction.use_empty() || !isPure(instruction)) continue;
      instruction.eraseFromParent();
      hasChanged = true;
    }
  }
  return hasChanged;
}

// Only neighbours are joined, so that no jump changes its direction.
bool foldBlocks(llvm::Function& function) {
  bool hasChanged = false;
  for (llvm::BasicBlock& block : function) {
    const Instruction* last = block.getTerminator();
    if (last->getNumSuccessors() > 1 && isa<ConstantInt>(last->getOperand(0)))
      hasChanged |= llvm::ConstantFoldTerminator(&block);
  }
  hasChanged |= llvm::EliminateUnreachableBlocks(function);
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(llvm::drop_begin(function))) {
    if (block.getSinglePredecessor() == block.getPrevNode()) hasChanged |= llvm::MergeBlockIntoPredecessor(&block);
  }
  return hasChanged;
}

}  // namespace

bool foldHarmlessCode(llvm::Function& function) {
  bool hasChanged = foldBlocks(function);
  hasChanged |= foldValues(function);
  hasChanged |= removeUnusedValues(function);
  return hasChanged;
}

}  // namespace turnstile::frontend::ir
