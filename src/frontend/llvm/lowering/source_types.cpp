#include "frontend/llvm/lowering/source_types.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IntrinsicInst.h>

#include <algorithm>
#include <map>

#include "frontend/llvm/instructions.h"
#include "frontend/llvm/lowering/kernel_signature.h"
#include "frontend/llvm/lowering/module_lowering.h"

namespace turnstile::frontend::ir {
namespace {

using Notation = model::SourceScalar::Notation;

constexpr uint32_t maxElementBytes = 256;

Notation notationOf(const DataField& field) {
  switch (field.kind) {
    case DataField::Kind::Signed: return Notation::Signed;
    case DataField::Kind::Boolean: return Notation::Boolean;
    case DataField::Kind::Fraction: return Notation::Float;
    case DataField::Kind::Pointer: return Notation::Pointer;
    default: return field.smallFloat.value_or(Notation::Unsigned);
  }
}

// The members inside a library's class, such as an atomic or a half, mean nothing to its user.
std::string pathOf(const DataField& field) {
  const size_t hidden = std::min(field.path.find(".__"), field.path.find("._M_"));
  return field.path.substr(0, std::min(hidden, field.smallFloat ? field.path.rfind('.') : std::string::npos));
}

// A call counts if it has one pointer, as an atomic has.
llvm::Value* addressOf(llvm::Instruction& instruction) {
  if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
    const bool fillsLocal = llvm::isa<llvm::AllocaInst>(copy->getDest());
    return fillsLocal ? copy->getRawSource() : copy->getRawDest();
  }
  auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return llvm::getLoadStorePointerOperand(&instruction);
  const auto isPointer = [](const llvm::Value* argument) { return argument->getType()->isPointerTy(); };
  return llvm::count_if(call->args(), isPointer) == 1 ? llvm::find_if(call->args(), isPointer)->get() : nullptr;
}

llvm::Value* baseOf(llvm::Value* address) {
  address = address->stripPointerCasts();
  auto* element = llvm::dyn_cast<llvm::GEPOperator>(address);
  return element == nullptr ? address : baseOf(element->getPointerOperand());
}

// Null unless the value is that of a local pointer or a parameter. `this` and references are left out, since
// templated code has thousands, and they seldom lead to untyped memory.
const llvm::DIType* pointeeOf(llvm::Value& base) {
  auto* load = llvm::dyn_cast<llvm::LoadInst>(&base);
  auto* holder =
      load == nullptr ? nullptr : llvm::dyn_cast<llvm::AllocaInst>(load->getPointerOperand()->stripPointerCasts());
  if (holder == nullptr) return nullptr;
  const auto records = llvm::findDVRDeclares(holder);
  if (records.empty() || records.front()->getVariable()->isArtificial()) return nullptr;
  const auto* pointer =
      llvm::dyn_cast_or_null<llvm::DIDerivedType>(underlying(records.front()->getVariable()->getType()));
  const bool isPointer = pointer != nullptr && pointer->getTag() == llvm::dwarf::DW_TAG_pointer_type;
  return isPointer ? elementTypeOf(pointer->getBaseType()) : nullptr;
}

}  // namespace

std::vector<model::SourceScalar> scalarsOf(const llvm::DIType* element) {
  std::vector<model::SourceScalar> scalars;
  if (bytesOf(element) == 0 || bytesOf(element) > maxElementBytes) return scalars;
  for (const DataField& field : pointerParameter("", {.pointee = element}).data.fields) {
    scalars.push_back({pathOf(field), static_cast<uint32_t>(field.offset), static_cast<uint8_t>(field.type.bytes()),
                       notationOf(field)});
  }
  if (scalars.size() == 1) scalars.front().path.clear();
  std::ranges::stable_sort(scalars, {}, &model::SourceScalar::offset);
  return scalars;
}

void noteAccessPointers(ModuleLowering& module, llvm::Function& function) {
  if (module.positionOf(function).line == 0) return;
  // The accesses of a macro share a position, which has a type only if they agree on it.
  std::map<std::tuple<model::FileId, uint32_t, uint32_t>, const llvm::DIType*> pointees;
  for (llvm::Instruction* access : instructionsOf(function, addressOf)) {
    llvm::Value* base = baseOf(addressOf(*access));
    const model::Position at = module.positionOf(access->getDebugLoc());
    if (llvm::isa<llvm::AllocaInst>(base) || at.line == 0) continue;
    const llvm::DIType* pointee = pointeeOf(*base);
    const llvm::DIType*& agreed = pointees.try_emplace({at.file, at.line, at.column}, pointee).first->second;
    if (agreed != pointee) agreed = nullptr;
  }
  model::ProgramBuilder& builder = module.lowering().builder();
  std::map<const llvm::DIType*, model::VariableId> variables;
  for (const auto& [at, pointee] : pointees) {
    if (pointee == nullptr) continue;
    const auto [entry, isNew] = variables.try_emplace(pointee);
    if (isNew) entry->second = builder.variable({.elementBytes = bytesOf(pointee), .scalars = scalarsOf(pointee)});
    const auto [file, line, column] = at;
    builder.program().accessPointers.push_back({{file, line, column}, entry->second});
  }
}

}  // namespace turnstile::frontend::ir
