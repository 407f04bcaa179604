#include "frontend/llvm/lowering/shared_members.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include "frontend/llvm/lowering/kernel_signature.h"
#include "frontend/llvm/lowering/module_lowering.h"
#include "frontend/llvm/targets.h"

namespace turnstile::frontend::ir {
namespace {

using llvm::dyn_cast;

constexpr uint32_t largestNamedWhole = 256;
constexpr size_t maxValuesFollowed = 64;

// Of a union, it is not known which member is meant.
const llvm::DICompositeType* structureOf(const llvm::DIType* type) {
  const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(underlying(type));
  const unsigned tag = composite == nullptr ? 0 : composite->getTag();
  return tag == llvm::dwarf::DW_TAG_structure_type || tag == llvm::dwarf::DW_TAG_class_type ? composite : nullptr;
}

model::Member describe(std::string name, const llvm::DIType* type, uint64_t offset) {
  model::Member member{std::move(name), static_cast<uint32_t>(offset), bytesOf(elementTypeOf(type)), extentsOf(type)};
  const llvm::DICompositeType* structure = structureOf(elementTypeOf(type));
  if (structure == nullptr) return member;
  for (const llvm::DINode* node : structure->getElements()) {
    const auto* field = dyn_cast<llvm::DIDerivedType>(node);
    if (field == nullptr || field->isStaticMember() ||
        (field->getTag() != llvm::dwarf::DW_TAG_member && field->getTag() != llvm::dwarf::DW_TAG_inheritance))
      continue;
    // The members inside a library's class mean nothing to its user, but the subscripts of its arrays do.
    const bool isHidden = field->getName().empty() || field->getName().starts_with("_");
    model::Member inner =
        describe(isHidden ? "" : "." + field->getName().str(), field->getBaseType(), field->getOffsetInBits() / 8);
    if (!isHidden || !inner.extents.empty() || !inner.members.empty()) member.members.push_back(std::move(inner));
  }
  return member;
}

std::optional<model::Member> layoutOf(std::string name, const llvm::DIType* type) {
  const llvm::DIType* element = elementTypeOf(type);
  if (structureOf(element) == nullptr || bytesOf(element) <= largestNamedWhole) return std::nullopt;
  return describe(std::move(name), type, 0);
}

std::optional<model::Member> layoutBehind(llvm::AllocaInst& holder) {
  const auto records = llvm::findDVRDeclares(&holder);
  const llvm::DIVariable* variable = records.empty() ? nullptr : records.front()->getVariable();
  const auto* pointer =
      variable == nullptr ? nullptr : llvm::dyn_cast_or_null<llvm::DIDerivedType>(underlying(variable->getType()));
  if (pointer == nullptr) return std::nullopt;
  std::optional<model::Member> layout = layoutOf(variable->getName().str(), pointer->getBaseType());
  if (layout && pointer->getTag() == llvm::dwarf::DW_TAG_pointer_type)
    layout->extents.insert(layout->extents.begin(), 1);
  return layout;
}

}  // namespace

std::optional<model::Member> layoutOf(const llvm::DIVariable& variable) {
  return layoutOf(variable.getName().str(), variable.getType());
}

std::optional<model::Member> layoutOfDynamicShared(llvm::GlobalVariable& array, const llvm::Function& function) {
  std::vector<llvm::Value*> starts = {&array};
  for (size_t next = 0; next < std::min(starts.size(), maxValuesFollowed); ++next) {
    llvm::Value* start = starts[next];
    for (llvm::Use& use : start->uses()) {
      llvm::User* user = use.getUser();
      const auto* instruction = dyn_cast<llvm::Instruction>(user);
      if (llvm::isa<llvm::Constant>(start) && instruction != nullptr && instruction->getFunction() != &function)
        continue;
      if (user->stripPointerCasts() == start->stripPointerCasts()) starts.push_back(user);
      auto* call = dyn_cast<llvm::CallInst>(user);
      llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
      if (callee != nullptr && use.getOperandNo() < callee->arg_size())
        starts.push_back(callee->getArg(use.getOperandNo()));
      auto* store = dyn_cast<llvm::StoreInst>(user);
      if (store == nullptr || store->getValueOperand() != start) continue;
      auto* holder = dyn_cast<llvm::AllocaInst>(store->getPointerOperand()->stripPointerCasts());
      if (holder == nullptr) continue;
      if (std::optional<model::Member> layout = layoutBehind(*holder)) return layout;
      llvm::copy_if(store->getPointerOperand()->users(), std::back_inserter(starts), llvm::IsaPred<llvm::LoadInst>);
    }
  }
  return std::nullopt;
}

}  // namespace turnstile::frontend::ir
