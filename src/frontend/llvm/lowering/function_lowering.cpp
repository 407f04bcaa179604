#include "frontend/llvm/lowering/function_lowering.h"

#include <fmt/core.h>
#include <llvm/IR/Operator.h>

#include <algorithm>
#include <memory>

#include "frontend/emit/numbers.h"
#include "frontend/llvm/passes/contraction.h"

namespace turnstile::frontend::ir {
namespace {

using llvm::Instruction;
using model::Type;

Arithmetic arithmeticOf(Instruction::BinaryOps opcode) {
  switch (opcode) {
    case Instruction::Add:
    case Instruction::FAdd: return Arithmetic::Add;
    case Instruction::Sub:
    case Instruction::FSub: return Arithmetic::Subtract;
    case Instruction::Mul:
    case Instruction::FMul: return Arithmetic::Multiply;
    case Instruction::SDiv:
    case Instruction::FDiv: return Arithmetic::Divide;
    case Instruction::UDiv: return Arithmetic::DivideUnsigned;
    case Instruction::URem: return Arithmetic::RemainderUnsigned;
    case Instruction::And: return Arithmetic::And;
    case Instruction::Or: return Arithmetic::Or;
    case Instruction::Xor: return Arithmetic::Xor;
    case Instruction::Shl: return Arithmetic::ShiftLeft;
    case Instruction::AShr: return Arithmetic::ShiftRight;
    case Instruction::LShr: return Arithmetic::ShiftRightUnsigned;
    default: return Arithmetic::Remainder;
  }
}

Comparison comparisonOf(llvm::CmpInst::Predicate predicate) {
  switch (predicate) {
    case llvm::CmpInst::ICMP_EQ: return Comparison::Equal;
    case llvm::CmpInst::ICMP_NE: return Comparison::NotEqual;
    case llvm::CmpInst::ICMP_SLT: return Comparison::Less;
    case llvm::CmpInst::ICMP_SLE: return Comparison::LessEqual;
    case llvm::CmpInst::ICMP_ULT: return Comparison::LessUnsigned;
    default: return Comparison::LessEqualUnsigned;
  }
}

Scalar compareFloats(Emitter& out, llvm::CmpInst::Predicate predicate, Scalar left, Scalar right) {
  const auto both = [&](Arithmetic join, Comparison comparison, Scalar a, Scalar b, Scalar c, Scalar d) {
    const Scalar first = out.test(comparison, a, b);
    return out.apply(join, first, out.test(comparison, c, d));
  };
  switch (predicate) {
    case llvm::CmpInst::FCMP_FALSE: return out.constant(types::boolean, 0);
    case llvm::CmpInst::FCMP_OEQ: return out.test(Comparison::Equal, left, right);
    case llvm::CmpInst::FCMP_UNE: return out.test(Comparison::NotEqual, left, right);
    case llvm::CmpInst::FCMP_OLT: return out.test(Comparison::Less, left, right);
    case llvm::CmpInst::FCMP_OLE: return out.test(Comparison::LessEqual, left, right);
    case llvm::CmpInst::FCMP_OGT: return out.test(Comparison::Less, right, left);
    case llvm::CmpInst::FCMP_OGE: return out.test(Comparison::LessEqual, right, left);
    case llvm::CmpInst::FCMP_ONE: return both(Arithmetic::Or, Comparison::Less, left, right, right, left);
    case llvm::CmpInst::FCMP_ORD: return both(Arithmetic::And, Comparison::Equal, left, left, right, right);
    default: return out.invert(compareFloats(out, llvm::CmpInst::getInversePredicate(predicate), left, right));
  }
}

bool isWide(const llvm::Type& type) { return type.isIntegerTy() && type.getIntegerBitWidth() > 64; }

ShortFloat shortFloatOf(const llvm::Type& type) {
  return type.getScalarType()->isHalfTy() ? ShortFloat::Half : ShortFloat::Brain;
}

[[noreturn]] void refuse(const Instruction& instruction) {
  throw Unmodelled(fmt::format("this use of the LLVM instruction `{}`", instruction.getOpcodeName()));
}

}  // namespace

// Values

std::vector<Type> FunctionLowering::typesOf(llvm::Type& type) {
  std::vector<Type> result;
  for (const Slot& slot : module_.slotsOf(type)) result.push_back(slot.type);
  return result;
}

Scalars FunctionLowering::freshRegisters(llvm::Type& type) {
  Scalars registers;
  for (const Type part : typesOf(type)) registers.push_back({out_.newRegister(), part});
  return registers;
}

Scalars FunctionLowering::undefinedValue(llvm::Type& type, std::string_view name) {
  Scalars value;
  for (const Type part : typesOf(type)) value.push_back({out_.undefined(name), part});
  return value;
}

// An instruction that comes later in the code gets its registers here, and is moved into them when it is lowered.
Scalars FunctionLowering::valueOf(llvm::Value& value) {
  if (const auto known = values_.find(&value); known != values_.end()) return known->second;
  if (auto* constant = llvm::dyn_cast<llvm::Constant>(&value)) return constantOf(*constant);
  Scalars registers = freshRegisters(*value.getType());
  return values_[&value] = std::move(registers);
}

Scalar FunctionLowering::scalarOf(llvm::Value& value) {
  const Scalars scalars = valueOf(value);
  if (scalars.size() != 1) throw Unmodelled("a vector or an integer of more than 64 bits in this place");
  return scalars[0];
}

Scalars FunctionLowering::constantOf(llvm::Constant& constant) {
  llvm::Type& type = *constant.getType();
  if (llvm::isa<llvm::UndefValue>(constant)) return undefinedValue(type, "");
  const std::vector<Type> parts = typesOf(type);
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant); integer != nullptr && isWide(type)) {
    const uint64_t* words = integer->getValue().getRawData();
    return {out_.ofBits(parts[0], words[0]), out_.ofBits(parts[1], words[1])};
  }
  auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant);
  if (expression == nullptr && (type.isAggregateType() || type.isVectorTy())) {
    Scalars value;
    for (unsigned i = 0; value.size() < parts.size(); ++i) {
      llvm::append_range(value, valueOf(*constant.getAggregateElement(i)));
    }
    return value;
  }
  if (const auto bits = module_.bitsOf(constant, side_)) return {out_.ofBits(parts[0], *bits)};
  if (expression == nullptr) throw Unmodelled("the address of a label");
  const std::unique_ptr<Instruction, llvm::ValueDeleter> instruction(expression->getAsInstruction());
  return lowerInstruction(*instruction);
}

Scalars FunctionLowering::widened(llvm::Type& type, Scalars value) {
  if (type.isX86_FP80Ty()) out_.note(model::Remark::Assumption, {"long double is computed as double"});
  if (!type.getScalarType()->is16bitFPTy()) return value;
  for (Scalar& scalar : value) scalar = widenShortFloat(out_, shortFloatOf(type), scalar);
  return value;
}

Scalar FunctionLowering::narrowed(llvm::Type& type, Scalar number) {
  return type.getScalarType()->is16bitFPTy() ? roundToShortFloat(out_, shortFloatOf(type), number) : number;
}

Type FunctionLowering::numberTypeOf(llvm::Type& type) {
  return type.getScalarType()->is16bitFPTy() ? types::f32 : typesOf(type).at(0);
}

Scalars FunctionLowering::lowerInstruction(Instruction& instruction) {
  if (auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) return lowerBinary(*binary);
  if (auto* cast = llvm::dyn_cast<llvm::CastInst>(&instruction)) return lowerCast(*cast);
  switch (instruction.getOpcode()) {
    case Instruction::FNeg: return negated(*instruction.getOperand(0));
    case Instruction::Freeze: return valueOf(*instruction.getOperand(0));
    case Instruction::ICmp: return lowerIntegerComparison(llvm::cast<llvm::ICmpInst>(instruction));
    case Instruction::FCmp: return lowerFloatComparison(llvm::cast<llvm::FCmpInst>(instruction));
    case Instruction::Select: return lowerSelect(llvm::cast<llvm::SelectInst>(instruction));
    case Instruction::ExtractValue:
      return lowerMember(instruction, llvm::cast<llvm::ExtractValueInst>(instruction).getIndices());
    case Instruction::InsertValue:
      return lowerMember(instruction, llvm::cast<llvm::InsertValueInst>(instruction).getIndices());
    case Instruction::ExtractElement:
    case Instruction::InsertElement: return lowerElement(instruction);
    case Instruction::ShuffleVector: return lowerShuffle(llvm::cast<llvm::ShuffleVectorInst>(instruction));
    case Instruction::Alloca: return {lowerAlloca(llvm::cast<llvm::AllocaInst>(instruction))};
    case Instruction::GetElementPtr: return {lowerAddress(llvm::cast<llvm::GetElementPtrInst>(instruction))};
    case Instruction::Load: return lowerLoad(llvm::cast<llvm::LoadInst>(instruction));
    case Instruction::Store: lowerStore(llvm::cast<llvm::StoreInst>(instruction)); return {};
    case Instruction::AtomicRMW: return {lowerUpdate(llvm::cast<llvm::AtomicRMWInst>(instruction))};
    case Instruction::AtomicCmpXchg: return lowerCompareExchange(llvm::cast<llvm::AtomicCmpXchgInst>(instruction));
    case Instruction::Fence: lowerFence(llvm::cast<llvm::FenceInst>(instruction)); return {};
    case Instruction::Call: return lowerCall(llvm::cast<llvm::CallInst>(instruction));
    default: lowerTerminator(instruction); return {};
  }
}

Scalars FunctionLowering::lowerBinary(llvm::BinaryOperator& operation) {
  llvm::Type& type = *operation.getType();
  const Arithmetic arithmetic = arithmeticOf(operation.getOpcode());
  Scalars values = numbersOf(*operation.getOperand(0));
  const Scalars right = numbersOf(*operation.getOperand(1));
  if (isWide(type)) return computeWide(out_, arithmetic, values, right);
  const bool noSignedWrap = llvm::isa<llvm::OverflowingBinaryOperator>(operation) && operation.hasNoSignedWrap();
  for (auto [value, other] : llvm::zip_equal(values, right)) {
    const auto remainder =
        operation.getOpcode() == Instruction::FRem ? emitMaths(out_, "fmod", value.type, {value, other}) : std::nullopt;
    value.operand = remainder ? remainder->operand
                              : out_.compute(arithmetic, value.type, value.operand, other.operand, noSignedWrap);
    value = narrowed(type, value);
  }
  return contracts() ? contracted(operation, std::move(values)) : values;
}

bool FunctionLowering::contracts() const { return side_ == Side::Device && mayContract(function_); }

Scalars FunctionLowering::contracted(Instruction& operation, Scalars sums) {
  const std::optional<ContractiblePair> pair = contractiblePairAt(operation);
  if (!pair) return sums;
  const Scalars left = pair->negatesProduct ? negated(*pair->left) : valueOf(*pair->left);
  const Scalars right = valueOf(*pair->right);
  const Scalars addends = pair->negatesAddend ? negated(*pair->addend) : valueOf(*pair->addend);
  for (size_t i = 0; i < sums.size(); ++i) sums[i] = emitContraction(out_, sums[i], left[i], right[i], addends[i]);
  return sums;
}

Scalars FunctionLowering::negated(llvm::Value& number) {
  Scalars values = valueOf(number);
  for (Scalar& value : values) {
    const Scalar signBit = out_.ofBits(value.type, uint64_t{1} << (value.type.width - 1));  // as a float, -0
    value = out_.apply(isFloat(value.type) ? Arithmetic::Subtract : Arithmetic::Xor, signBit, value);
  }
  return values;
}

Scalars FunctionLowering::lowerIntegerComparison(llvm::ICmpInst& comparison) {
  const bool swaps = llvm::ICmpInst::isGT(comparison.getPredicate()) || llvm::ICmpInst::isGE(comparison.getPredicate());
  const Comparison relation = comparisonOf(swaps ? comparison.getSwappedPredicate() : comparison.getPredicate());
  Scalars values = valueOf(*comparison.getOperand(swaps ? 1 : 0));
  const Scalars right = valueOf(*comparison.getOperand(swaps ? 0 : 1));
  if (isWide(*comparison.getOperand(0)->getType())) return {compareWide(out_, relation, values, right)};
  for (auto [value, other] : llvm::zip_equal(values, right)) {
    const bool testsForZero = relation == Comparison::NotEqual && out_.bitsOf(other.operand) == 0U;
    value = testsForZero ? out_.isNonZero(value) : out_.test(relation, value, other);
  }
  return values;
}

Scalars FunctionLowering::lowerFloatComparison(llvm::FCmpInst& comparison) {
  Scalars values = numbersOf(*comparison.getOperand(0));
  const Scalars right = numbersOf(*comparison.getOperand(1));
  for (auto [value, other] : llvm::zip_equal(values, right)) {
    value = compareFloats(out_, comparison.getPredicate(), value, other);
  }
  return values;
}

Scalars FunctionLowering::lowerCast(llvm::CastInst& cast) {
  llvm::Type& from = *cast.getSrcTy();
  llvm::Type& to = *cast.getDestTy();
  const unsigned opcode = cast.getOpcode();
  const std::vector<Type> parts = typesOf(to);
  if (opcode == Instruction::BitCast) {
    if (from.isX86_FP80Ty() || to.isX86_FP80Ty()) throw Unmodelled("the bits of a long double");
    return out_.repack(valueOf(*cast.getOperand(0)), parts);
  }
  const bool isSigned = opcode != Instruction::ZExt && opcode != Instruction::UIToFP && opcode != Instruction::FPToUI &&
                        opcode != Instruction::IntToPtr;
  Scalars values = numbersOf(*cast.getOperand(0));
  if (isWide(from) || isWide(to)) {
    if (from.isFloatingPointTy() || to.isFloatingPointTy()) refuse(cast);
    if (isWide(to)) return extendToWide(out_, values, parts[1], isSigned);
    values.pop_back();
  }
  // A short float is rounded straight from a double, since rounding twice may differ.
  const Type target = to.getScalarType()->is16bitFPTy() ? types::f64 : parts[0];
  for (Scalar& value : values) {
    if (isFloat(value.type) && !isFloat(target)) {
      value = out_.truncateFloat(value, target, isSigned, truncation());
      continue;
    }
    value = narrowed(to, isSigned ? out_.castSigned(value, target) : out_.castUnsigned(value, target));
  }
  return values;
}

Emitter::Truncation FunctionLowering::truncation() {
  using enum Emitter::Truncation;
  if (side_ == Side::Host) return out_.lowering().hasKernelsInHostCode() ? OfOtherGpus : OfHost;
  const std::optional<GpuTarget>& gpu = out_.lowering().request().gpu;
  const bool isAmd = out_.lowering().rules().warpSize == 64 || (gpu && gpu->isAmd());
  return targetOf(module_.module()) == Target::Nvptx && !isAmd ? OfNvidia : OfOtherGpus;
}

Scalars FunctionLowering::lowerSelect(llvm::SelectInst& select) {
  const Scalars conditions = valueOf(*select.getCondition());
  Scalars values = valueOf(*select.getTrueValue());
  const Scalars others = valueOf(*select.getFalseValue());
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = out_.pick(conditions[i % conditions.size()], values[i], others[i]);
  return values;
}

Scalars FunctionLowering::lowerMember(Instruction& instruction, llvm::ArrayRef<unsigned> path) {
  llvm::Type* type = instruction.getOperand(0)->getType();
  size_t first = 0;
  for (const unsigned index : path) {
    for (unsigned earlier = 0; earlier < index; ++earlier) {
      first += typesOf(*llvm::ExtractValueInst::getIndexedType(type, earlier)).size();
    }
    type = llvm::ExtractValueInst::getIndexedType(type, index);
  }
  Scalars whole = valueOf(*instruction.getOperand(0));
  const auto begin = whole.begin() + static_cast<ptrdiff_t>(first);
  if (llvm::isa<llvm::ExtractValueInst>(instruction)) return {begin, begin + std::ssize(typesOf(*type))};
  std::ranges::copy(valueOf(*instruction.getOperand(1)), begin);
  return whole;
}

Scalars FunctionLowering::lowerElement(Instruction& instruction) {
  const bool inserts = llvm::isa<llvm::InsertElementInst>(instruction);
  Scalars vector = valueOf(*instruction.getOperand(0));
  const Scalar index = out_.castUnsigned(scalarOf(*instruction.getOperand(inserts ? 2 : 1)), types::i64);
  const auto known = out_.bitsOf(index.operand);
  if (!known || *known >= vector.size())
    out_.checkIndex(types::i64, index.operand, out_.word(vector.size()), "the vector");
  Scalar element = inserts ? scalarOf(*instruction.getOperand(1)) : vector[0];
  for (size_t i = 0; i < vector.size(); ++i) {
    const Scalar isChosen = known ? out_.constant(types::boolean, *known == i ? 1 : 0)
                                  : out_.test(Comparison::Equal, index, static_cast<int64_t>(i));
    if (inserts) {
      vector[i] = out_.pick(isChosen, element, vector[i]);
    } else {
      element = out_.pick(isChosen, vector[i], element);
    }
  }
  return inserts ? vector : Scalars{element};
}

Scalars FunctionLowering::lowerShuffle(llvm::ShuffleVectorInst& shuffle) {
  Scalars both = valueOf(*shuffle.getOperand(0));
  llvm::append_range(both, valueOf(*shuffle.getOperand(1)));
  Scalars result;
  for (const int index : shuffle.getShuffleMask()) {
    result.push_back(index < 0 ? Scalar{out_.undefined(""), both[0].type} : both[static_cast<size_t>(index)]);
  }
  return result;
}

// Control flow

void FunctionLowering::lower() {
  out_.setPosition(module_.positionOf(function_));
  for (llvm::Argument& argument : function_.args()) {
    Scalars& value = values_[&argument];
    for (const Type type : typesOf(*argument.getType())) value.push_back({Emitter::parameter(parameterCount_++), type});
  }
  if (function_.isDeclaration()) {
    lowerMissingFunction();
  } else {
    lowerEntry();
    for (const llvm::BasicBlock& block : function_) labels_[&block] = out_.newLabel();
    for (llvm::BasicBlock& block : function_) lowerBlock(block);
  }
  out_.finish();
}

void FunctionLowering::lowerEntry() {
  llvm::DenseSet<const llvm::Value*> seen;
  for (Instruction& instruction : llvm::instructions(function_)) {
    for (llvm::Value* operand : instruction.operands()) locateSharedVariables(*operand, seen);
    if (const auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        alloca != nullptr && !alloca->isStaticAlloca()) {
      const Operand live = dynamicArrays_[alloca].live = out_.newRegister();
      out_.move(live, out_.word(0));
    }
  }
}

void FunctionLowering::lowerBlock(llvm::BasicBlock& block) {
  out_.place(labels_[&block]);
  checkedInBlock_.clear();
  for (Instruction& instruction : llvm::make_range(block.getFirstNonPHIIt(), block.end())) {
    // Code that the compiler added has no line, and keeps that of its neighbour.
    if (const model::Position position = module_.positionOf(instruction.getDebugLoc().get()); position.line != 0) {
      out_.setPosition(position);
    }
    const bool isModelled = out_.attempt([&] {
      const Scalars value = lowerInstruction(instruction);
      const auto [entry, isNew] = values_.try_emplace(&instruction, value);
      if (isNew) return;
      for (const auto [target, source] : llvm::zip(entry->second, value)) out_.move(target.operand, source.operand);
    });
    if (!isModelled) return;
  }
}

void FunctionLowering::lowerTerminator(Instruction& terminator) {
  llvm::BasicBlock& block = *terminator.getParent();
  if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
    // The successor that comes next is taken last, so that it needs no jump.
    const unsigned last = branch->isConditional() && branch->getSuccessor(0) != block.getNextNode() ? 1 : 0;
    if (branch->isConditional()) {
      branchIf(scalarOf(*branch->getCondition()).operand, last == 1, block, *branch->getSuccessor(1 - last));
    }
    takeEdge(block, *branch->getSuccessor(last), true);
  } else if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
    const Scalar value = scalarOf(*choice->getCondition());
    for (const auto& option : choice->cases()) {
      const Scalar matches = out_.test(Comparison::Equal, value, scalarOf(*option.getCaseValue()));
      branchIf(matches.operand, true, block, *option.getCaseSuccessor());
    }
    takeEdge(block, *choice->getDefaultDest(), true);
  } else if (llvm::isa<llvm::ReturnInst>(terminator)) {
    out_.ret(terminator.getNumOperands() == 0 ? std::vector<Operand>{}
                                              : operandsOf(valueOf(*terminator.getOperand(0))));
  } else if (llvm::isa<llvm::UnreachableInst>(terminator)) {
    trap("the thread reaches a place that is marked as unreachable");
  } else {
    refuse(terminator);
  }
}

void FunctionLowering::branchIf(Operand condition, bool expected, llvm::BasicBlock& from, llvm::BasicBlock& to) {
  const bool isDirect = to.phis().empty();
  const model::Label target = isDirect ? labels_[&to] : out_.newLabel();
  if (isDirect == expected) {
    out_.jumpIf(condition, target);
  } else {
    out_.jumpUnless(condition, target);
  }
  if (isDirect) return;
  takeEdge(from, to, false);
  out_.place(target);
}

void FunctionLowering::takeEdge(llvm::BasicBlock& from, llvm::BasicBlock& to, bool mayFallThrough) {
  out_.attempt([&] { assignPhis(from, to); });
  // The jump into a loop keeps its head apart from that of a loop around it. The optimiser drops it where it can.
  if (!mayFallThrough || &to != from.getNextNode() || to.hasNPredecessorsOrMore(2)) out_.jump(labels_[&to]);
}

// All phis are assigned at once, so a value that an earlier one overwrites is saved first.
void FunctionLowering::assignPhis(llvm::BasicBlock& from, llvm::BasicBlock& to) {
  std::vector<std::pair<Operand, Operand>> moves;
  llvm::DenseSet<int32_t> overwritten;
  for (llvm::PHINode& phi : to.phis()) {
    const Scalars targets = valueOf(phi);
    const Scalars sources = valueOf(*phi.getIncomingValueForBlock(&from));
    for (const auto [target, source] : llvm::zip_equal(targets, sources)) {
      if (target.operand == source.operand) continue;
      const Operand saved = overwritten.contains(source.operand.code()) ? out_.newRegister() : source.operand;
      if (saved != source.operand) out_.move(saved, source.operand);
      moves.emplace_back(target.operand, saved);
      overwritten.insert(target.operand.code());
    }
  }
  for (const auto& [target, source] : moves) out_.move(target, source);
}

void FunctionLowering::trap(const char* message) {
  out_.check(out_.word(0), ViolationKind::Assertion, {message});
  out_.exit();
}

}  // namespace turnstile::frontend::ir
