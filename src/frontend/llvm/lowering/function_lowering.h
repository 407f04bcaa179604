// Lowers one prepared function. Its methods are in function_lowering.cpp (control flow and values),
// memory_lowering.cpp and call_lowering.cpp.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <optional>
#include <vector>

#include "frontend/emit/emitter.h"
#include "frontend/llvm/instructions.h"
#include "frontend/llvm/lowering/module_lowering.h"

namespace turnstile::frontend::ir {

class FunctionLowering {
 public:
  FunctionLowering(ModuleLowering& module, llvm::Function& function, Side side, model::FunctionId id)
      : module_(module), function_(function), side_(side), out_(module.lowering(), id) {}

  void lower();

 private:
  class PrimitiveArguments;

  // Values
  Scalars valueOf(llvm::Value& value);
  Scalar scalarOf(llvm::Value& value);
  Scalars constantOf(llvm::Constant& constant);
  std::vector<model::Type> typesOf(llvm::Type& type);
  Scalars freshRegisters(llvm::Type& type);
  Scalars undefinedValue(llvm::Type& type, std::string_view name);
  // Arithmetic on floats of 16 bits is done on floats of 32.
  Scalars widened(llvm::Type& type, Scalars value);
  Scalars numbersOf(llvm::Value& value) { return widened(*value.getType(), valueOf(value)); }
  Scalar narrowed(llvm::Type& type, Scalar number);
  model::Type numberTypeOf(llvm::Type& type);

  Scalars lowerInstruction(llvm::Instruction& instruction);
  Scalars lowerBinary(llvm::BinaryOperator& operation);
  [[nodiscard]] bool contracts() const;
  Scalars contracted(llvm::Instruction& operation, Scalars sums);
  Scalars negated(llvm::Value& number);
  Scalars lowerIntegerComparison(llvm::ICmpInst& comparison);
  Scalars lowerFloatComparison(llvm::FCmpInst& comparison);
  Scalars lowerCast(llvm::CastInst& cast);
  Emitter::Truncation truncation();
  Scalars lowerSelect(llvm::SelectInst& select);
  Scalars lowerMember(llvm::Instruction& instruction, llvm::ArrayRef<unsigned> path);
  Scalars lowerElement(llvm::Instruction& instruction);
  Scalars lowerShuffle(llvm::ShuffleVectorInst& shuffle);

  // Control flow
  void lowerEntry();
  void lowerBlock(llvm::BasicBlock& block);
  void lowerTerminator(llvm::Instruction& terminator);
  void branchIf(model::Operand condition, bool expected, llvm::BasicBlock& from, llvm::BasicBlock& to);
  void takeEdge(llvm::BasicBlock& from, llvm::BasicBlock& to, bool mayFallThrough);
  void assignPhis(llvm::BasicBlock& from, llvm::BasicBlock& to);
  void trap(const char* message);

  // Memory
  void locateSharedVariables(llvm::Value& value, llvm::DenseSet<const llvm::Value*>& seen);
  Scalar lowerAlloca(llvm::AllocaInst& alloca);
  void lowerScopeMarker(llvm::CallInst& marker, bool starts);
  Scalar allocate(llvm::AllocaInst& alloca);
  void forget(llvm::AllocaInst& alloca);
  void restoreStack(const llvm::Value& mark);
  Scalar lowerAddress(llvm::GetElementPtrInst& address);
  model::Operand accessed(llvm::Value& pointer);
  void checkSubscripts(llvm::Value& pointer);
  std::vector<Slot> slotsInMemory(llvm::Type& type);
  Scalars lowerLoad(llvm::LoadInst& load);
  void lowerStore(llvm::StoreInst& store);
  void lowerBulk(llvm::CallInst& call);
  Scalar lowerUpdate(llvm::AtomicRMWInst& update);
  Scalars lowerCompareExchange(llvm::AtomicCmpXchgInst& exchange);
  void lowerFence(llvm::FenceInst& fence);

  // Calls
  void lowerMissingFunction();
  Scalars lowerCall(llvm::CallInst& call);
  Scalar lowerRestriction(llvm::CallInst& marker);
  Scalars lowerOrdinaryCall(llvm::CallInst& call, llvm::FunctionType& signature);
  model::Operand storeVariadicArguments(llvm::CallInst& call, unsigned first);
  Scalars lowerIntrinsic(llvm::CallInst& call, const llvm::Function& intrinsic);
  Scalars lowerTargetIntrinsic(llvm::CallInst& call, llvm::StringRef name);
  std::optional<Scalars> lowerElementwise(llvm::CallInst& call, std::string_view name);
  Scalars lowerAssembly(llvm::CallInst& call);
  void lowerPtx(std::string_view text, const Scalars& operands, const std::vector<uint32_t>& loadedFromLast = {});
  void startVariadic(llvm::Value& list);
  model::Operand variadicSlots();

  struct DynamicArray {
    const llvm::Value* stackMark = nullptr;
    model::Operand live;  // a pointer to it, or null
  };

  ModuleLowering& module_;
  llvm::Function& function_;
  Side side_;
  Emitter out_;
  uint32_t parameterCount_ = 0;
  llvm::DenseMap<const llvm::Value*, Scalars> values_;
  llvm::DenseMap<const llvm::BasicBlock*, model::Label> labels_;
  llvm::DenseSet<const llvm::Value*> checkedInBlock_;
  llvm::DenseMap<const llvm::AllocaInst*, DynamicArray> dynamicArrays_;
  std::vector<const llvm::Value*> stackMarks_;
  std::optional<model::Label> openGuard_;
};

}  // namespace turnstile::frontend::ir
