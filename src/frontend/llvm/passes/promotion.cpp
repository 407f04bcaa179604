// Moves local variables from memory into registers. Unlike LLVM's own passes, it leaves a variable alone if an access
// might be out of bounds, and it starts each register as a marker, so that uninitialised reads stay visible.
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>
#include <vector>

#include "frontend/llvm/passes/flattening.h"
#include "frontend/llvm/passes/passes.h"
#include "frontend/llvm/passes/preparation.h"

namespace turnstile::frontend::ir {
namespace {

// A scalar within a larger value, and the indices that lead to it.
struct Leaf {
  uint64_t offset = 0;
  llvm::Type* type = nullptr;
  llvm::SmallVector<unsigned, 4> path;
};

void collectLeaves(const llvm::DataLayout& layout, const Leaf& whole, std::vector<Leaf>& leaves) {
  const auto descend = [&](unsigned index, llvm::Type* type, uint64_t offset) {
    Leaf part{whole.offset + offset, type, whole.path};
    part.path.push_back(index);
    collectLeaves(layout, part, leaves);
  };
  if (auto* structure = llvm::dyn_cast<llvm::StructType>(whole.type)) {
    for (unsigned i = 0; i < structure->getNumElements(); ++i) {
      descend(i, structure->getElementType(i), layout.getStructLayout(structure)->getElementOffset(i));
    }
  } else if (auto* array = llvm::dyn_cast<llvm::ArrayType>(whole.type)) {
    for (unsigned i = 0; i < array->getNumElements(); ++i) {
      descend(i, array->getElementType(), i * layout.getTypeAllocSize(array->getElementType()));
    }
  } else {
    leaves.push_back(whole);
  }
}

bool hasUnion(llvm::Type* type) {
  const auto* structure = llvm::dyn_cast<llvm::StructType>(type);
  if (structure != nullptr && structure->hasName() && structure->getName().starts_with("union.")) return true;
  return llvm::any_of(type->subtypes(), hasUnion);
}

bool staysInItsArrays(const llvm::GetElementPtrInst& address) {
  llvm::Type* type = address.getSourceElementType();
  for (const llvm::Use& index : llvm::drop_begin(address.indices())) {
    const auto* array = llvm::dyn_cast<llvm::ArrayType>(type);
    if (array != nullptr && llvm::cast<llvm::ConstantInt>(index)->uge(array->getNumElements())) return false;
    type = llvm::GetElementPtrInst::getTypeAtIndex(type, index.get());
  }
  return true;
}

// Cuts one alloca into slices, each of which is only loaded and stored whole.
class Splitter {
 public:
  explicit Splitter(llvm::AllocaInst& variable)
      : variable_(variable),
        layout_(variable.getDataLayout()),
        size_(layout_.getTypeAllocSize(variable.getAllocatedType())) {}

  bool canSplit(uint64_t maxBytes) {
    return size_ <= maxBytes && findAccesses(variable_, 0) && sliceRanges() && !isUsedAfterItsScope(variable_) &&
           !mayBeMisaligned();
  }

  void split(std::vector<llvm::AllocaInst*>& promotable, std::vector<llvm::Instruction*>& markers) {
    llvm::IRBuilder<> builder(&variable_);
    for (auto& [offset, slice] : slices_) promotable.push_back(slice.home = builder.CreateAlloca(slice.type));
    forget(builder, markers);
    for (const auto& [instruction, offset, isTarget] : accesses_) {
      builder.SetInsertPoint(instruction);
      if (auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction)) {
        load->replaceAllUsesWith(read(builder, offset, load->getType()));
      } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction)) {
        write(builder, offset, store->getValueOperand());
      } else if (auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(instruction)) {
        expand(builder, *bulk, offset, isTarget);
      } else if (!instruction->isLifetimeStartOrEnd()) {
        forget(builder, markers);
      }
      instruction->eraseFromParent();
    }
    for (llvm::Instruction* address : llvm::reverse(addresses_)) address->eraseFromParent();
    variable_.eraseFromParent();
  }

 private:
  struct Slice {
    llvm::Type* type = nullptr;
    llvm::AllocaInst* home = nullptr;
  };

  struct Access {
    llvm::Instruction* instruction;
    uint64_t offset;
    bool isTarget;
  };

  [[nodiscard]] uint64_t bytesOf(llvm::Type* type) const { return layout_.getTypeStoreSize(type); }
  [[nodiscard]] bool isInside(uint64_t offset, uint64_t bytes) const {
    return offset <= size_ && bytes <= size_ - offset;
  }

  [[nodiscard]] std::vector<Leaf> leavesOf(llvm::Type* type, uint64_t offset) const {
    std::vector<Leaf> leaves;
    collectLeaves(layout_, {offset, type, {}}, leaves);
    return leaves;
  }

  static uint64_t lengthOf(const llvm::MemIntrinsic& bulk) {
    return llvm::cast<llvm::ConstantInt>(bulk.getLength())->getZExtValue();
  }

  // Flattening must not free a variable whose accesses would have been found misaligned without it.
  [[nodiscard]] bool mayBeMisaligned() const {
    const auto isMisalignedCopy = [](const Access& access) {
      const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(access.instruction);
      return copy != nullptr &&
             !llvm::isAligned(std::min(copy->getDestAlign().valueOrOne(), copy->getSourceAlign().valueOrOne()),
                              access.offset);
    };
    return variable_.hasMetadata(alignmentMetadata) &&
           (sureAlignment(variable_) != 0 || llvm::any_of(accesses_, isMisalignedCopy));
  }

  // Whether a slice begins before the offset and ends after it.
  [[nodiscard]] bool cutsSlice(uint64_t offset) const {
    auto next = slices_.lower_bound(offset);
    return next != slices_.begin() && (--next)->first + bytesOf(next->second.type) > offset;
  }

  bool addSlice(uint64_t offset, llvm::Type* type) {
    if (const auto same = slices_.find(offset); same != slices_.end()) {
      return llvm::CastInst::isBitOrNoopPointerCastable(type, same->second.type, layout_);
    }
    const auto next = slices_.lower_bound(offset);
    if (cutsSlice(offset) || (next != slices_.end() && next->first < offset + bytesOf(type))) return false;
    slices_[offset] = {type};
    return true;
  }

  bool addValue(uint64_t offset, llvm::Type* type) {
    return isInside(offset, bytesOf(type)) &&
           llvm::all_of(leavesOf(type, offset), [&](const Leaf& leaf) { return addSlice(leaf.offset, leaf.type); });
  }

  bool findAccesses(llvm::Instruction& pointer, uint64_t offset) {
    return llvm::all_of(pointer.uses(), [&](llvm::Use& use) { return addUse(use, offset); });
  }

  bool addUse(llvm::Use& use, uint64_t offset) {
    auto& user = *llvm::cast<llvm::Instruction>(use.getUser());
    if (llvm::isa<llvm::AddrSpaceCastInst, llvm::GetElementPtrInst>(user)) {
      llvm::APInt distance(64, 0);
      const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&user);
      if (address != nullptr && !(address->accumulateConstantOffset(layout_, distance) && staysInItsArrays(*address))) {
        return false;
      }
      addresses_.push_back(&user);
      return findAccesses(user, offset + distance.getZExtValue());
    }
    const auto isThisUser = [&](const Access& access) { return access.instruction == &user; };
    if (llvm::isa<llvm::CallInst>(user) && llvm::any_of(accesses_, isThisUser)) return false;  // copied onto itself
    accesses_.push_back({&user, offset, use.getOperandNo() == 0});
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(user)) {
      const bool escapes = llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 0;
      if (escapes || user.isAtomic() || !llvm::isAligned(llvm::getLoadStoreAlignment(&user), offset)) return false;
      return addValue(offset, llvm::getLoadStoreType(&user));
    }
    if (const auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&user)) {
      const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(bulk);
      const auto* byte = fill != nullptr ? llvm::dyn_cast<llvm::Constant>(fill->getValue()) : nullptr;
      if (fill != nullptr && (byte == nullptr || !byte->isNullValue())) return false;
      return llvm::isa<llvm::ConstantInt>(bulk->getLength()) && isInside(offset, lengthOf(*bulk));
    }
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&user);
    return call != nullptr && (call->isLifetimeStartOrEnd() || call->getCalledOperand()->getName() == forgetMarker);
  }

  // Bytes that are only copied get slices too: the declared fields, and then the padding.
  bool sliceRanges() {
    const auto isBulk = [](const Access& access) { return llvm::isa<llvm::MemIntrinsic>(access.instruction); };
    if (llvm::none_of(accesses_, isBulk)) return true;
    if (hasUnion(variable_.getAllocatedType())) return false;
    for (const Leaf& leaf : leavesOf(variable_.getAllocatedType(), 0)) addSlice(leaf.offset, leaf.type);
    for (uint64_t offset = 0; offset < size_; ++offset) {
      for (const unsigned bytes : {4U, 2U, 1U}) {
        if (offset % bytes != 0 || !isInside(offset, bytes)) continue;
        addSlice(offset, llvm::Type::getIntNTy(variable_.getContext(), 8 * bytes));
      }
    }
    return llvm::none_of(llvm::make_filter_range(accesses_, isBulk), [&](const Access& access) {
      return cutsSlice(access.offset) ||
             cutsSlice(access.offset + lengthOf(*llvm::cast<llvm::MemIntrinsic>(access.instruction)));
    });
  }

  void forget(llvm::IRBuilder<>& builder, std::vector<llvm::Instruction*>& markers) {
    for (const auto& [offset, slice] : slices_) {
      llvm::CallInst* marker =
          builder.CreateCall(variable_.getModule()->getOrInsertFunction(undefinedMarker, slice.type));
      marker->setMetadata(variableMetadata, variable_.getMetadata(variableMetadata));
      builder.CreateStore(marker, slice.home);
      markers.push_back(marker);
    }
  }

  llvm::Value* read(llvm::IRBuilder<>& builder, uint64_t offset, llvm::Type* type) {
    llvm::Value* whole = llvm::PoisonValue::get(type);
    for (const Leaf& leaf : leavesOf(type, offset)) {
      const Slice& slice = slices_.at(leaf.offset);
      llvm::Value* part = builder.CreateBitOrPointerCast(builder.CreateLoad(slice.type, slice.home), leaf.type);
      whole = leaf.path.empty() ? part : builder.CreateInsertValue(whole, part, leaf.path);
    }
    return whole;
  }

  void write(llvm::IRBuilder<>& builder, uint64_t offset, llvm::Value* whole) {
    for (const Leaf& leaf : leavesOf(whole->getType(), offset)) {
      const Slice& slice = slices_.at(leaf.offset);
      llvm::Value* part = leaf.path.empty() ? whole : builder.CreateExtractValue(whole, leaf.path);
      builder.CreateStore(builder.CreateBitOrPointerCast(part, slice.type), slice.home);
    }
  }

  // Every byte of the other object is still accessed, so that its bounds and its races are checked as before.
  void expand(llvm::IRBuilder<>& builder, llvm::MemIntrinsic& bulk, uint64_t begin, bool isTarget) {
    const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&bulk);
    const auto covered = llvm::make_range(slices_.lower_bound(begin), slices_.lower_bound(begin + lengthOf(bulk)));
    for (const auto& [offset, slice] : covered) {
      if (copy == nullptr) {
        builder.CreateStore(llvm::Constant::getNullValue(slice.type), slice.home);
        continue;
      }
      llvm::Value* other = isTarget ? copy->getRawSource() : copy->getRawDest();
      if (offset != begin) other = builder.CreateConstGEP1_64(builder.getInt8Ty(), other, offset - begin);
      const llvm::Align alignment = llvm::commonAlignment(
          (isTarget ? copy->getSourceAlign() : copy->getDestAlign()).valueOrOne(), offset - begin);
      if (isTarget) {
        builder.CreateStore(builder.CreateAlignedLoad(slice.type, other, alignment, bulk.isVolatile()), slice.home);
      } else {
        builder.CreateAlignedStore(builder.CreateLoad(slice.type, slice.home), other, alignment, bulk.isVolatile());
      }
    }
  }

  llvm::AllocaInst& variable_;
  const llvm::DataLayout& layout_;
  uint64_t size_;
  std::map<uint64_t, Slice> slices_;  // by offset
  std::vector<Access> accesses_;
  std::vector<llvm::Instruction*> addresses_;  // each before those derived from it
};

}  // namespace

bool promoteVariables(llvm::Function& function, uint64_t maxBytes) {
  std::vector<llvm::AllocaInst*> variables;
  for (llvm::Instruction& instruction : function.front()) {
    auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (alloca != nullptr && !alloca->isArrayAllocation()) variables.push_back(alloca);
  }
  std::vector<llvm::AllocaInst*> promotable;
  std::vector<llvm::Instruction*> markers;
  for (llvm::AllocaInst* variable : variables) {
    if (Splitter splitter(*variable); splitter.canSplit(maxBytes)) splitter.split(promotable, markers);
  }
  if (promotable.empty()) return false;
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(promotable, dominators);
  for (llvm::Instruction* marker : markers) {
    if (marker->use_empty()) marker->eraseFromParent();
  }
  return true;
}

}  // namespace turnstile::frontend::ir
