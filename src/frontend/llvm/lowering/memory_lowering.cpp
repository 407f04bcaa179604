// The part of FunctionLowering that deals with objects, addresses and accesses.
#include <fmt/core.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <limits>

#include "frontend/llvm/lowering/function_lowering.h"
#include "frontend/llvm/lowering/module_lowering.h"
#include "frontend/llvm/passes/passes.h"

namespace turnstile::frontend::ir {
namespace {

using model::AtomicOperation;
using model::Space;

constexpr uint64_t maxAlignment = 256;

// Whether another thread might get the address.
bool escapes(const llvm::Value& pointer) {
  return llvm::any_of(pointer.users(), [&](const llvm::User* user) {
    if (llvm::isa<llvm::GetElementPtrInst>(user)) return escapes(*user);
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) return store->getValueOperand() == &pointer;
    if (llvm::isa<llvm::LoadInst, llvm::ICmpInst, llvm::MemIntrinsic, llvm::LifetimeIntrinsic>(user)) return false;
    const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    return call == nullptr || call->getCalledOperand()->getName() != forgetMarker;
  });
}

const llvm::DIVariable* sourceOf(const llvm::AllocaInst& alloca) {
  return llvm::cast_or_null<llvm::DIVariable>(alloca.getMetadata(variableMetadata));
}

// Unlike LLVM's stripPointerCasts, this keeps subscripts of zero.
llvm::Value& withoutCasts(llvm::Value& value) {
  const unsigned opcode = llvm::Operator::getOpcode(&value);
  const bool isCast = opcode == llvm::Instruction::AddrSpaceCast || opcode == llvm::Instruction::PtrToInt;
  return isCast ? withoutCasts(*llvm::cast<llvm::User>(value).getOperand(0)) : value;
}

bool selectsField(const llvm::GEPOperator& address) {
  return address.getSourceElementType()->isStructTy() && address.getNumIndices() == 2;
}

std::string nameOfArray(llvm::Value& pointer) {
  llvm::Value& base = withoutCasts(pointer);
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&base)) return describeVariable(*global, {}).name;
  if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&base); local != nullptr && sourceOf(*local) != nullptr) {
    return sourceOf(*local)->getName().str();
  }
  auto* address = llvm::dyn_cast<llvm::GEPOperator>(&base);
  if (address == nullptr) return "the array";
  // Clang names an address after its field, and LLVM adds digits and suffixes to make it unique.
  const llvm::StringRef field = address->getName().split('.').first.rtrim("0123456789");
  return selectsField(*address) && !field.empty() ? field.str() : nameOfArray(*address->getPointerOperand());
}

// The declared size of the array at `base`, if a subscript needs checking against it.
std::optional<uint64_t> boundToCheck(llvm::Type& type, llvm::Value& base) {
  if (!type.isArrayTy() || type.getArrayNumElements() == 0) return std::nullopt;
  // The bounds of the object itself are checked by every access.
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&base);
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&base);
  if ((global != nullptr && global->getValueType() == &type) ||
      (local != nullptr && local->getAllocatedType() == &type)) {
    return std::nullopt;
  }
  if (type.getArrayNumElements() > 1) return type.getArrayNumElements();
  // One element at the end of a structure is the old way to write an array of any size. Padding may follow it.
  const auto* address = llvm::dyn_cast<llvm::GEPOperator>(&base);
  if (address == nullptr) return std::nullopt;
  if (!selectsField(*address)) return 1;
  const uint64_t field = llvm::cast<llvm::ConstantInt>(address->getOperand(2))->getZExtValue();
  const auto later = address->getSourceElementType()->subtypes().drop_front(field + 1);
  const bool isLast =
      later.empty() || (later.size() == 1 && later[0]->isArrayTy() && later[0]->getArrayElementType()->isIntegerTy(8));
  return isLast ? std::nullopt : std::optional<uint64_t>(1);
}

model::AccessOptions optionsOf(llvm::Align alignment, uint64_t offset, bool isVolatile) {
  return {.alignment = static_cast<uint32_t>(std::min(llvm::commonAlignment(alignment, offset).value(), maxAlignment)),
          .isVolatile = isVolatile};
}

model::Ordering orderingOf(llvm::AtomicOrdering order) {
  if (order == llvm::AtomicOrdering::SequentiallyConsistent)
    return {model::Scope::System, model::MemoryOrder::AcquireRelease, true};
  const unsigned acquires = llvm::isAcquireOrStronger(order) ? model::raw(model::MemoryOrder::Acquire) : 0;
  const unsigned releases = llvm::isReleaseOrStronger(order) ? model::raw(model::MemoryOrder::Release) : 0;
  return {model::Scope::System, static_cast<model::MemoryOrder>(acquires | releases)};
}

std::optional<AtomicOperation> operationOf(llvm::AtomicRMWInst::BinOp operation) {
  using Update = llvm::AtomicRMWInst;
  switch (operation) {
    case Update::Xchg: return AtomicOperation::Exchange;
    case Update::Add:
    case Update::FAdd: return AtomicOperation::Add;
    case Update::Sub:
    case Update::FSub: return AtomicOperation::Subtract;
    case Update::And: return AtomicOperation::And;
    case Update::Or: return AtomicOperation::Or;
    case Update::Xor: return AtomicOperation::Xor;
    case Update::Max:
    case Update::FMax: return AtomicOperation::Max;
    case Update::Min:
    case Update::FMin: return AtomicOperation::Min;
    case Update::UMax: return AtomicOperation::MaxUnsigned;
    case Update::UMin: return AtomicOperation::MinUnsigned;
    case Update::UIncWrap: return AtomicOperation::IncrementWrap;
    case Update::UDecWrap: return AtomicOperation::DecrementWrap;
    default: return std::nullopt;
  }
}

}  // namespace

// Once, on entry, rather than in every iteration of a loop.
void FunctionLowering::locateSharedVariables(llvm::Value& value, llvm::DenseSet<const llvm::Value*>& seen) {
  if (!llvm::isa<llvm::GlobalVariable, llvm::ConstantExpr, llvm::ConstantAggregate>(value)) return;
  if (!seen.insert(&value).second) return;
  auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
  if (variable == nullptr) {
    for (llvm::Value* operand : llvm::cast<llvm::User>(value).operands()) locateSharedVariables(*operand, seen);
  } else if (module_.spaceOf(*variable) == Space::Shared) {
    values_[variable] = {{module_.sharedAddress(out_, *variable), types::pointer}};
  }
}

Scalar FunctionLowering::lowerAlloca(llvm::AllocaInst& alloca) {
  if (!hasScope(alloca)) return allocate(alloca);
  const Operand live = out_.newRegister();
  out_.move(live, out_.word(0));
  return {live, types::pointer};
}

void FunctionLowering::lowerScopeMarker(llvm::CallInst& marker, bool starts) {
  auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(marker.getArgOperand(0));
  if (alloca == nullptr) return;
  const Operand live = scalarOf(*alloca).operand;
  starts ? out_.move(live, allocate(*alloca).operand) : out_.release(live);
}

Scalar FunctionLowering::allocate(llvm::AllocaInst& alloca) {
  const Space space = side_ == Side::Host && escapes(alloca) ? module_.hostSpace() : Space::Private;
  const uint64_t elementBytes = function_.getDataLayout().getTypeAllocSize(alloca.getAllocatedType());
  Scalar bytes = out_.ofBits(types::i64, elementBytes);
  if (alloca.isArrayAllocation()) {
    bytes = out_.apply(Arithmetic::Multiply, out_.castUnsigned(scalarOf(*alloca.getArraySize()), types::i64), bytes);
  }
  model::Variable description = describeVariable(sourceOf(alloca), space);
  if (side_ == Side::Device) description.alignment = sureAlignment(alloca);
  if (space != Space::Private) module_.describeType(description, sourceOf(alloca));
  const model::VariableId variable = out_.program().variable(std::move(description));
  const Operand object = out_.allocate(variable, model::Lifetime::Frame, bytes.operand);
  if (const auto dynamic = dynamicArrays_.find(&alloca); dynamic != dynamicArrays_.end() && !stackMarks_.empty()) {
    dynamic->second.stackMark = stackMarks_.back();
    out_.move(dynamic->second.live, object);
  }
  return {object, types::pointer};
}

void FunctionLowering::forget(llvm::AllocaInst& alloca) {
  const Operand byte = out_.undefined(describeVariable(sourceOf(alloca), {}).name);
  out_.fill(scalarOf(alloca).operand, byte,
            out_.word(function_.getDataLayout().getTypeAllocSize(alloca.getAllocatedType())));
}

// Ends the arrays of variable length whose scope began at the mark.
void FunctionLowering::restoreStack(const llvm::Value& mark) {
  for (const llvm::Instruction& instruction : llvm::instructions(function_)) {
    const DynamicArray array = dynamicArrays_.lookup(llvm::dyn_cast<llvm::AllocaInst>(&instruction));
    if (array.stackMark != &mark) continue;
    out_.release(array.live);
    out_.move(array.live, out_.word(0));
  }
  std::erase(stackMarks_, &mark);
}

Scalar FunctionLowering::lowerAddress(llvm::GetElementPtrInst& address) {
  const llvm::DataLayout& layout = function_.getDataLayout();
  Operand pointer = scalarOf(*address.getPointerOperand()).operand;
  for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
    const Scalar index = out_.narrowestIndex(scalarOf(*step.getOperand()));
    const auto known = out_.bitsOf(index.operand);
    if (llvm::StructType* structure = step.getStructTypeOrNull(); structure != nullptr && known) {
      const uint64_t start = layout.getStructLayout(structure)->getElementOffset(static_cast<unsigned>(*known));
      pointer = out_.advance(pointer, static_cast<int64_t>(start));
      continue;
    }
    const uint64_t stride = step.getSequentialElementStride(layout);
    if (stride > std::numeric_limits<uint32_t>::max()) throw Unmodelled("an array whose elements have 4 GiB or more");
    int64_t distance = 0;
    const bool isConstant = known && !__builtin_mul_overflow(index.type.signExtend(*known), stride, &distance);
    pointer = isConstant ? out_.advance(pointer, distance)
                         : out_.offset(pointer, index.type, index.operand, static_cast<uint32_t>(stride));
  }
  return {pointer, types::pointer};
}

Operand FunctionLowering::accessed(llvm::Value& pointer) {
  checkSubscripts(pointer);
  return scalarOf(pointer).operand;
}

// Subscripts are checked where the element is accessed, since a program may form an address that it never uses.
// Pointer arithmetic ends the chain: (&tile[0][0])[k] may range over all rows.
void FunctionLowering::checkSubscripts(llvm::Value& pointer) {
  auto* address = llvm::dyn_cast<llvm::GEPOperator>(&withoutCasts(pointer));
  if (address == nullptr || address->getNumIndices() != 2 || !checkedInBlock_.insert(address).second) return;
  if (const auto* first = llvm::dyn_cast<llvm::Constant>(address->getOperand(1));
      first == nullptr || !first->isNullValue()) {
    return;
  }
  llvm::Value& base = withoutCasts(*address->getPointerOperand());
  checkSubscripts(base);
  const auto bound = boundToCheck(*address->getSourceElementType(), base);
  if (!bound) return;
  Scalar index = scalarOf(*address->getOperand(2));
  if (const auto known = out_.bitsOf(index.operand); known && *known < *bound) return;
  if (const Scalar narrow = out_.narrowestIndex(index); *bound <= narrow.type.mask() / 2) index = narrow;
  out_.checkIndex(index.type, index.operand, out_.word(*bound), nameOfArray(base));
}

std::vector<Slot> FunctionLowering::slotsInMemory(llvm::Type& type) {
  if (type.isVectorTy() && type.getScalarSizeInBits() % 8 != 0) throw Unmodelled("a vector of bits in memory");
  return module_.slotsOf(type);
}

Scalars FunctionLowering::lowerLoad(llvm::LoadInst& load) {
  const std::vector<Slot> slots = slotsInMemory(*load.getType());
  const Operand pointer = accessed(*load.getPointerOperand());
  if (load.isAtomic()) {
    if (slots.size() != 1) throw Unmodelled("an atomic load of more than 64 bits");
    return {
        {out_.atomic(AtomicOperation::Load, slots[0].type, orderingOf(load.getOrdering()), pointer), slots[0].type}};
  }
  Scalars value;
  for (const Slot& slot : slots) {
    const Operand address = out_.advance(pointer, static_cast<int64_t>(slot.offset));
    model::AccessOptions options = optionsOf(load.getAlign(), slot.offset, load.isVolatile());
    options.privileged = load.hasMetadata(privilegedMetadata);
    value.push_back({out_.load(slot.type, address, options), slot.type});
  }
  return value;
}

void FunctionLowering::lowerStore(llvm::StoreInst& store) {
  const std::vector<Slot> slots = slotsInMemory(*store.getValueOperand()->getType());
  const Scalars value = valueOf(*store.getValueOperand());
  const Operand pointer = accessed(*store.getPointerOperand());
  if (store.isAtomic()) {
    if (slots.size() != 1) throw Unmodelled("an atomic store of more than 64 bits");
    out_.atomic(AtomicOperation::Store, slots[0].type, orderingOf(store.getOrdering()), pointer, value[0].operand);
    return;
  }
  for (const auto [slot, part] : llvm::zip_equal(slots, value)) {
    out_.store(slot.type, out_.advance(pointer, static_cast<int64_t>(slot.offset)), part.operand,
               optionsOf(store.getAlign(), slot.offset, store.isVolatile()));
  }
}

void FunctionLowering::lowerBulk(llvm::CallInst& call) {
  const auto& bulk = llvm::cast<llvm::MemIntrinsic>(call);
  const Operand bytes = out_.castUnsigned(scalarOf(*bulk.getLength()), types::i64).operand;
  const bool accessesForSure = out_.bitsOf(bytes).value_or(0) != 0;
  const auto addressOf = [&](llvm::Value& pointer) {
    return accessesForSure ? accessed(pointer) : scalarOf(pointer).operand;
  };
  const Operand target = addressOf(*bulk.getRawDest());
  llvm::Align alignment = bulk.getDestAlign().valueOrOne();
  if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&bulk)) {
    alignment = std::min(alignment, copy->getSourceAlign().valueOrOne());
    model::AccessOptions options = optionsOf(alignment, 0, bulk.isVolatile());
    options.mayOverlap = llvm::isa<llvm::MemMoveInst>(copy);
    out_.copy(target, addressOf(*copy->getRawSource()), bytes, options);
  } else {
    out_.fill(target, scalarOf(*call.getArgOperand(1)).operand, bytes, optionsOf(alignment, 0, bulk.isVolatile()));
  }
}

Scalar FunctionLowering::lowerUpdate(llvm::AtomicRMWInst& update) {
  const auto operation = operationOf(update.getOperation());
  if (!operation || (update.isFloatingPointOperation() && update.getType()->is16bitFPTy())) {
    throw Unmodelled(fmt::format("the atomic operation `{}` on this type",
                                 llvm::AtomicRMWInst::getOperationName(update.getOperation()).str()));
  }
  const Scalar value = scalarOf(*update.getValOperand());
  const Operand pointer = accessed(*update.getPointerOperand());
  return {out_.atomic(*operation, value.type, orderingOf(update.getOrdering()), pointer, value.operand), value.type};
}

Scalars FunctionLowering::lowerCompareExchange(llvm::AtomicCmpXchgInst& exchange) {
  const Scalar expected = scalarOf(*exchange.getCompareOperand());
  const Scalar value = scalarOf(*exchange.getNewValOperand());
  const Operand pointer = accessed(*exchange.getPointerOperand());
  model::Ordering ordering = orderingOf(exchange.getSuccessOrdering());
  ordering.onFailure =
      orderingOf(exchange.getFailureOrdering()).acquires() ? model::OnFailure::Acquire : model::OnFailure::Relaxed;
  if (exchange.isWeak()) {
    const Scalar succeeded{out_.newRegister(), types::boolean};
    return {{out_.weakAtomic(AtomicOperation::CompareExchange, value.type, ordering, pointer, value.operand,
                             expected.operand, succeeded.operand),
             value.type},
            succeeded};
  }
  const Scalar old{
      out_.atomic(AtomicOperation::CompareExchange, value.type, ordering, pointer, value.operand, expected.operand),
      value.type};
  return {old, out_.test(Comparison::Equal, old, expected)};
}

void FunctionLowering::lowerFence(llvm::FenceInst& fence) {
  if (fence.getSyncScopeID() != llvm::SyncScope::SingleThread) out_.fence(orderingOf(fence.getOrdering()));
}

}  // namespace turnstile::frontend::ir
