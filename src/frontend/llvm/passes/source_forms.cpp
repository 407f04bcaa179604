// Clang tells its optimiser more than the source says. That is undone as soon as a module is read.
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include "frontend/llvm/cluster_attributes.h"
#include "frontend/llvm/instructions.h"
#include "frontend/llvm/passes/passes.h"
#include "frontend/llvm/targets.h"

namespace turnstile::frontend::ir {
namespace {

bool isConstQualified(const llvm::DIType* type) {
  if (const auto* array = llvm::dyn_cast_or_null<llvm::DICompositeType>(type))
    return array->getTag() == llvm::dwarf::DW_TAG_array_type && isConstQualified(array->getBaseType());
  const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type);
  if (derived == nullptr || derived->getSizeInBits() != 0) return false;
  return derived->getTag() == llvm::dwarf::DW_TAG_const_type || isConstQualified(derived->getBaseType());
}

// Clang marks each __constant__ variable as constant, though the host may write it.
void letHostWriteConstants(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    const llvm::DIVariable* source = sourceOf(variable);
    if (variable.getAddressSpace() == nvptxConstantSpace && source != nullptr && !isConstQualified(source->getType()))
      variable.setConstant(false);
  }
}

// The C library has these functions, and gives their second result through a pointer.
void callLibraryFor(llvm::Function& intrinsic) {
  const llvm::Intrinsic::ID id = intrinsic.getIntrinsicID();
  if (id != llvm::Intrinsic::modf && id != llvm::Intrinsic::frexp) return;
  llvm::Type* number = intrinsic.getArg(0)->getType();
  if (!number->isFloatTy() && !number->isDoubleTy()) return;
  const std::string name =
      std::string(id == llvm::Intrinsic::modf ? "modf" : "frexp") + (number->isFloatTy() ? "f" : "");
  llvm::Type* second = intrinsic.getReturnType()->getStructElementType(1);
  for (llvm::CallInst* call : callsTo(intrinsic)) {
    llvm::Value* slot = llvm::IRBuilder<>(&call->getFunction()->front().front()).CreateAlloca(second);
    llvm::IRBuilder<> out(call);
    const llvm::FunctionCallee function = call->getModule()->getOrInsertFunction(name, number, number, slot->getType());
    llvm::Value* first = out.CreateCall(function, {call->getArgOperand(0), slot});
    llvm::Value* results = out.CreateInsertValue(llvm::PoisonValue::get(call->getType()), first, 0);
    replace(*call, out.CreateInsertValue(results, out.CreateLoad(second, slot), 1));
  }
}

}  // namespace

void restoreSourceForms(llvm::Module& module) {
  if (targetOf(module) == Target::Nvptx) letHostWriteConstants(module);
  restoreClusterAttributes(module);
  for (llvm::Function& function : module) callLibraryFor(function);
}

}  // namespace turnstile::frontend::ir
