// How far a variable of the device is sure to be aligned.
//
// A compiler packs the variables of one space in an order of its choice, each at its declared alignment. So an array
// that is declared for less than its widest access is aligned by luck, unless the sizes of all the others allow it.
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <array>
#include <bit>
#include <set>

#include "frontend/llvm/passes/flattening.h"
#include "frontend/llvm/passes/passes.h"
#include "frontend/llvm/targets.h"
#include "model/ir/shared_layout.h"

namespace turnstile::frontend::ir {
namespace {

constexpr uint64_t widestAccess = 16;

// `otherSizes` has the bits of all those sizes.
uint32_t alignmentAmong(llvm::Align declared, uint64_t otherSizes, uint64_t widest = widestAccess) {
  const uint64_t sure = std::max(declared.value(), uint64_t{1} << std::countr_zero(otherSizes | widest));
  return sure < widest ? static_cast<uint32_t>(sure) : 0;
}

// Whether it would still be a variable once all loops were unrolled and all calls inlined.
bool isDynamic(const llvm::Value& value, llvm::SmallPtrSetImpl<const llvm::Value*>& seen) {
  if (llvm::isa<llvm::Constant>(value) || !seen.insert(&value).second) return false;
  if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(&value)) return parameter->getParent()->use_empty();
  if (llvm::isa<llvm::LoadInst, llvm::CallInst>(value)) return true;
  return llvm::any_of(llvm::cast<llvm::User>(value).operand_values(),
                      [&](const llvm::Value* operand) { return isDynamic(*operand, seen); });
}

// Otherwise a compiler keeps the variable in registers, which have no alignment.
bool needsMemory(const llvm::Value& pointer) {
  return llvm::any_of(pointer.users(), [](const llvm::User* user) {
    if (!llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(user)) return false;
    llvm::SmallPtrSet<const llvm::Value*, 16> seen;
    const auto isDynamicIndex = [&](const llvm::Value* index) { return isDynamic(*index, seen); };
    return llvm::any_of(llvm::drop_begin(user->operand_values()), isDynamicIndex) || needsMemory(*user);
  });
}

// The type that a pointer evidently leads to, or for an array that of its elements. Null if the code does not say.
llvm::Type* pointeeOf(const llvm::Value& pointer) {
  llvm::Type* type = nullptr;
  if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(&pointer)) {
    return pointeeOf(*cast->getPointerOperand());
  }
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&pointer)) {
    type = global->hasGlobalUnnamedAddr() ? nullptr : global->getValueType();  // that is an initialiser
  } else if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&pointer)) {
    type = local->getAllocatedType();
  } else if (const auto* address = llvm::dyn_cast<llvm::GEPOperator>(&pointer)) {
    llvm::Type* beforeCast = address->getNumIndices() == 1 ? pointeeOf(*address->getPointerOperand()) : nullptr;
    // Clang steps by bytes to base classes too.
    if (beforeCast != nullptr || address->getSourceElementType()->isIntegerTy(8)) return beforeCast;
    type = address->getResultElementType();
  }
  while (type != nullptr && type->isArrayTy()) type = type->getArrayElementType();
  return type;
}

bool spansElements(const llvm::Value& pointer, uint64_t bytes, const llvm::DataLayout& layout) {
  llvm::Type* element = pointeeOf(pointer);
  return element != nullptr && layout.getTypeAllocSize(element) < bytes;
}

// Debug information lists the types of all explicit casts. These are the alignments of the structures of one size.
std::set<uint64_t> alignmentsOfCastsTo(uint64_t bytes, const llvm::Function& function) {
  std::set<uint64_t> alignments;
  for (const llvm::DIScope* retained : function.getSubprogram()->getUnit()->getRetainedTypes()) {
    const auto* type = llvm::dyn_cast<llvm::DIType>(retained);
    bool isIndirect = false;
    while (const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type)) {
      if (derived->getSizeInBits() != 0 && std::exchange(isIndirect, true)) break;
      type = derived->getBaseType();
    }
    if (llvm::isa_and_present<llvm::DICompositeType>(type) && type->getSizeInBits() == 8 * bytes)
      alignments.insert(std::max(type->getAlignInBytes(), 1U));
  }
  return alignments;
}

// Whether Clang has given this side of a copy the alignment of the copy's type: it is a local variable of that type,
// or an element behind a pointer to it.
bool showsType(const llvm::Value& pointer, uint64_t bytes, const llvm::DataLayout& layout) {
  llvm::Type* type = pointeeOf(pointer);
  if (type == nullptr || !type->isStructTy() || layout.getTypeAllocSize(type) != bytes) return false;
  const auto* address = llvm::dyn_cast<llvm::GEPOperator>(&pointer);
  return llvm::isa<llvm::AllocaInst>(pointer) || (address != nullptr && address->getNumIndices() == 1);
}

// A copy does not say its type. Unless one side shows it, it is the least aligned one that the file casts to.
void restoreAlignment(llvm::MemCpyInst& copy) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(copy.getLength());
  const uint64_t bytes = length == nullptr ? 0 : length->getZExtValue();
  const auto* constant = llvm::dyn_cast<llvm::GlobalVariable>(copy.getSource());
  if (constant != nullptr && constant->hasGlobalUnnamedAddr()) return;
  const llvm::DataLayout& layout = copy.getDataLayout();
  const std::array<const llvm::Value*, 2> sides = {copy.getRawDest(), copy.getRawSource()};
  std::array<uint64_t, 2> given = {copy.getDestAlign().valueOrOne().value(),
                                   copy.getSourceAlign().valueOrOne().value()};
  for (const size_t side : {0, 1}) {
    const bool isTypeShown = showsType(*sides.at(1 - side), bytes, layout);
    llvm::Type* pointee = pointeeOf(*sides.at(side));
    const bool mayBeOther = pointee == nullptr ? llvm::isa<llvm::LoadInst>(sides.at(side)) && given.at(side) != 1
                                               : llvm::isa<llvm::GetElementPtrInst>(sides.at(side)) &&
                                                     layout.getTypeAllocSize(pointee) != bytes;
    const bool mayBeCast = isTypeShown && mayBeOther;
    if (given.at(side) >= bytes || !(mayBeCast || spansElements(*sides.at(side), bytes, layout))) continue;
    const std::set<uint64_t> casts = alignmentsOfCastsTo(bytes, *copy.getFunction());
    if (casts.empty()) return;
    const uint64_t needed = isTypeShown && casts.contains(given.at(1 - side)) ? given.at(1 - side) : *casts.begin();
    given.at(side) = std::max(given.at(side), needed);
  }
  copy.setDestAlignment(llvm::Align(given[0]));
  copy.setSourceAlignment(llvm::Align(given[1]));
}

// For a member of a structure that an array is cast to. A compiler merges the accesses to several members into one,
// which needs the alignment of the structure.
llvm::Align alignmentOfMember(const llvm::Value& pointer, const llvm::Function& function) {
  const auto* member = llvm::dyn_cast<llvm::GetElementPtrInst>(&pointer);
  auto* structure = member != nullptr ? llvm::dyn_cast<llvm::StructType>(member->getSourceElementType()) : nullptr;
  const llvm::DataLayout& layout = function.getDataLayout();
  llvm::APInt offset(64, 0);
  if (structure == nullptr || member->getNumIndices() != 2 || !member->accumulateConstantOffset(layout, offset) ||
      !spansElements(*member->getPointerOperand(), layout.getTypeAllocSize(structure), layout))
    return {};
  const auto isOfSibling = [&](const llvm::Instruction& instruction) {
    const auto* other = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
    return other != nullptr && other->getSourceElementType() == structure && other->getNumIndices() == 2 &&
           other->getOperand(2) != member->getOperand(2);
  };
  const std::set<uint64_t> casts = alignmentsOfCastsTo(layout.getTypeAllocSize(structure), function);
  if (casts.empty() || llvm::none_of(*member->getParent(), isOfSibling)) return {};
  return llvm::commonAlignment(llvm::Align(*casts.begin()), offset.getZExtValue());
}

template <typename Access>
void restoreAlignment(Access& access) {
  access.setAlignment(
      std::max(access.getAlign(), alignmentOfMember(*access.getPointerOperand(), *access.getFunction())));
  llvm::Type* type = llvm::getLoadStoreType(&access);
  const llvm::DataLayout& layout = access.getDataLayout();
  if (!type->isAggregateType() && spansElements(*access.getPointerOperand(), layout.getTypeStoreSize(type), layout))
    access.setAlignment(std::max(access.getAlign(), layout.getABITypeAlign(type)));
}

}  // namespace

void restoreAlignmentOfCasts(llvm::Function& function) {
  const Target target = targetOf(*function.getParent());
  if (target != Target::Nvptx && target != Target::Spir) return;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&instruction)) restoreAlignment(*copy);
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) restoreAlignment(*load);
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) restoreAlignment(*store);
  }
}

uint32_t sureAlignment(const llvm::GlobalVariable& variable, const std::vector<llvm::GlobalVariable*>& packedTogether) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  uint64_t sizes = 0;
  for (const llvm::GlobalVariable* other : packedTogether)
    sizes |= other == &variable ? 0 : layout.getTypeAllocSize(other->getValueType()).getFixedValue();
  return alignmentAmong(layout.getValueOrABITypeAlignment(variable.getAlign(), variable.getValueType()), sizes,
                        variable.getAddressSpace() == sharedSpace ? model::widestSwizzle : widestAccess);
}

uint32_t sureAlignment(const llvm::AllocaInst& variable) {
  if (const llvm::MDNode* recorded = variable.getMetadata(alignmentMetadata))
    return static_cast<uint32_t>(llvm::mdconst::extract<llvm::ConstantInt>(recorded->getOperand(0))->getZExtValue());
  if (variable.getAlign() >= widestAccess || !needsMemory(variable)) return 0;
  uint64_t sizes = 0;
  for (const llvm::Instruction& instruction : variable.getFunction()->front()) {
    const auto* other = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (other != nullptr && other != &variable && needsMemory(*other))
      sizes |= variable.getDataLayout().getTypeAllocSize(other->getAllocatedType()).getFixedValue();
  }
  return alignmentAmong(variable.getAlign(), sizes);
}

}  // namespace turnstile::frontend::ir
