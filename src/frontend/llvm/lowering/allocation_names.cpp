// Names memory after the variable that first points to it, as in `p = malloc(n)` and `cudaMalloc(&p, n)`.
#include <llvm/IR/DebugInfo.h>

#include "frontend/llvm/instructions.h"
#include "frontend/llvm/lowering/kernel_signature.h"
#include "frontend/llvm/lowering/module_lowering.h"
#include "frontend/llvm/lowering/source_types.h"
#include "model/ir/shared_layout.h"

namespace turnstile::frontend::ir {
namespace {

// Larger variables are not searched for the member that holds the pointer.
constexpr uint64_t maxHolderBytes = 256;

const llvm::DIVariable* holderOf(llvm::Value& storage, const llvm::DataLayout& layout) {
  const auto isSmall = [&](llvm::Type* type) {
    return type->isSized() && layout.getTypeAllocSize(type) <= maxHolderBytes;
  };
  if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&storage); local != nullptr) {
    const auto records = llvm::findDVRDeclares(local);
    return records.empty() || !isSmall(local->getAllocatedType()) ? nullptr : records.front()->getVariable();
  }
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&storage);
  return global != nullptr && isSmall(global->getValueType()) ? sourceOf(*global) : nullptr;
}

// Describes what the pointer at that address points to.
std::optional<model::Variable> targetOfPointerAt(llvm::Value& address, ModuleLowering& module) {
  const llvm::DataLayout& layout = module.module().getDataLayout();
  if (!address.getType()->isPointerTy()) return std::nullopt;
  llvm::APInt offset(layout.getIndexTypeSizeInBits(address.getType()), 0);
  const llvm::DIVariable* source = holderOf(*address.stripAndAccumulateConstantOffsets(layout, offset, true), layout);
  if (source == nullptr || source->getName().empty()) return std::nullopt;
  for (const DataField& field : pointerParameter("", {.pointee = source->getType()}).data.fields) {
    if (field.kind != DataField::Kind::Pointer || offset != field.offset) continue;
    // The members of a container of the C++ library mean nothing to its user.
    const std::string path = field.path.substr(0, field.path.find("._M_"));
    return model::Variable{.name = source->getName().str() + path,
                           .elementBytes = bytesOf(field.pointee),
                           .valueMask = module.valueMaskOf(field.pointee),
                           .scalars = scalarsOf(field.pointee)};
  }
  return std::nullopt;
}

llvm::Value* destinationOf(llvm::CallBase& call) {
  if (!call.getType()->isPointerTy()) return call.arg_empty() ? nullptr : call.getArgOperand(0);
  for (llvm::User* user : call.users()) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store != nullptr && store->getValueOperand() == &call) return store->getPointerOperand();
  }
  return nullptr;
}

}  // namespace

void nameAllocations(ModuleLowering& module, llvm::Function& function) {
  if (module.positionOf(function).line == 0) return;
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(function, destinationOf)) {
    if (auto target = targetOfPointerAt(*destinationOf(*call), module))
      module.lowering().builder().nameAllocation(module.positionOf(call->getDebugLoc()), std::move(*target));
  }
}

model::Variable describeDynamicShared(const llvm::GlobalVariable& variable) {
  model::Variable description = describeVariable(variable, model::Space::Shared);
  description.alignment = std::max<uint32_t>(variable.getAlign().valueOrOne().value(), model::leastDynamicAlignment);
  if (llvm::Type* type = variable.getValueType(); type->isArrayTy()) {
    description.elementBytes = variable.getDataLayout().getTypeAllocSize(type->getArrayElementType());
  }
  return description;
}

}  // namespace turnstile::frontend::ir
