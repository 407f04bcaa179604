// The part of FunctionLowering that deals with calls: ordinary ones, primitives, intrinsics and inline assembly.
#include <fmt/core.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Intrinsics.h>

#include "frontend/emit/numbers.h"
#include "frontend/llvm/analysis/clock_flow.h"
#include "frontend/llvm/lowering/callee_checks.h"
#include "frontend/llvm/lowering/function_lowering.h"
#include "frontend/llvm/passes/passes.h"
#include "frontend/llvm/primitives.h"
#include "frontend/ptx/inline_ptx.h"
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir {
namespace {

using model::Type;

// The va_list of x86-64. With both counts of registers used up, va_arg reads everything from the overflow area.
constexpr int64_t usedIntegerRegisterBytes = 48;
constexpr int64_t usedFloatRegisterBytes = 176;
constexpr int64_t overflowAreaOffset = 8;
constexpr uint64_t variadicListBytes = 24;
constexpr uint64_t slotBytes = 8;

// Of its members and theirs, but not of the elements of arrays.
std::vector<uint64_t> pointerOffsetsOf(llvm::Type& type, const llvm::DataLayout& layout) {
  if (type.isPointerTy()) return {0};
  std::vector<uint64_t> offsets;
  auto* structure = llvm::dyn_cast<llvm::StructType>(&type);
  for (unsigned i = 0; structure != nullptr && i < structure->getNumElements(); ++i) {
    for (const uint64_t inner : pointerOffsetsOf(*structure->getElementType(i), layout))
      offsets.push_back(layout.getStructLayout(structure)->getElementOffset(i) + inner);
  }
  return offsets;
}

Unmodelled missing(const llvm::Function& function) {
  return Unmodelled(fmt::format("a call of `{}`, which is neither defined nor modelled", sourceNameOf(function)));
}

}  // namespace

class FunctionLowering::PrimitiveArguments : public PrimitiveCall {
 public:
  PrimitiveArguments(FunctionLowering& owner, llvm::CallInst& call) : owner_(owner), call_(call) {}

  [[nodiscard]] size_t size() const override { return call_.arg_size(); }
  [[nodiscard]] Side side() const override { return owner_.side_; }
  Scalar scalar(size_t index) override { return owner_.scalarOf(argument(index)); }
  Operand address(size_t index) override { return owner_.accessed(argument(index)); }
  Operand condition(size_t index) override { return owner_.out_.isNonZero(scalar(index)).operand; }
  Operand variadicSlots() override { return owner_.variadicSlots(); }
  std::optional<model::Label>& openGuard() override { return owner_.openGuard_; }

  std::string text(size_t index) override {
    auto known = constantText(argument(index));
    if (!known) throw Unmodelled("a name or a message that is not a string literal");
    return std::move(*known);
  }

  bool mayVary(size_t index) override { return mayVaryBetweenRuns(argument(index)); }

 private:
  llvm::Value& argument(size_t index) {
    if (index >= size()) throw Unmodelled("a runtime primitive with too few arguments");
    return *call_.getArgOperand(static_cast<unsigned>(index));
  }

  FunctionLowering& owner_;
  llvm::CallInst& call_;
};

// The body of a declared function whose address is taken.
void FunctionLowering::lowerMissingFunction() {
  Scalars arguments;
  for (llvm::Argument& argument : function_.args()) llvm::append_range(arguments, valueOf(argument));
  llvm::Type& type = *function_.getReturnType();
  const bool givesNumber = type.isFloatTy() || type.isDoubleTy();
  const auto result = givesNumber ? emitMaths(out_, function_.getName(), numberTypeOf(type), arguments) : std::nullopt;
  if (result) {
    out_.ret({result->operand});
  } else {
    out_.unsupported(literally(missing(function_).what()));
  }
}

Scalars FunctionLowering::lowerCall(llvm::CallInst& call) {
  if (call.isInlineAsm()) return lowerAssembly(call);
  const auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
  if (callee == nullptr) {
    if (llvm::Function* check = module_.module().getFunction(calleeCheckFor(side_))) {
      out_.call(out_.program().address(module_.function(*check, side_)), {scalarOf(*call.getCalledOperand()).operand},
                0);
    }
    return lowerOrdinaryCall(call, *call.getFunctionType());
  }
  // The callee's own signature counts: C may call a function without its prototype.
  if (!callee->isDeclaration() || module_.isProvided(*callee))
    return lowerOrdinaryCall(call, *callee->getFunctionType());
  if (callee->isIntrinsic()) return lowerIntrinsic(call, *callee);

  const llvm::StringRef name = callee->getName();
  if (name == undefinedMarker) {
    const auto* variable = llvm::cast_or_null<llvm::DIVariable>(call.getMetadata(variableMetadata));
    return undefinedValue(*call.getType(), variable != nullptr ? variable->getName() : "");
  }
  if (name == forgetMarker) {
    forget(*llvm::cast<llvm::AllocaInst>(call.getArgOperand(0)));
    return {};
  }
  if (name == restrictMarker) return {lowerRestriction(call)};
  if (const Primitive primitive = findPrimitive(name)) {
    PrimitiveArguments arguments(*this, call);
    const Operand result = primitive(out_, arguments);
    if (call.getType()->isVoidTy()) return {};
    if (result.exists()) return {{result, typesOf(*call.getType()).at(0)}};
  } else if (auto result = lowerElementwise(call, name)) {
    return std::move(*result);
  }
  throw missing(*callee);
}

// Every executor holds a call to its restricted parameters, so a variable passes through a function that has one.
Scalar FunctionLowering::lowerRestriction(llvm::CallInst& marker) {
  constexpr size_t maxPointers = 32;
  const Scalar own = scalarOf(*marker.getArgOperand(0));
  const OtherPointers others = otherPointersAt(marker);
  std::vector<Operand> pointers{own.operand};
  for (llvm::Value* other : others.values) pointers.push_back(scalarOf(*other).operand);
  if (others.structure != nullptr) {
    for (const uint64_t offset : pointerOffsetsOf(*others.structure->getParamByValType(), function_.getDataLayout())) {
      if (offset == others.ownOffset || pointers.size() == maxPointers) continue;
      const Operand address = out_.advance(scalarOf(*others.structure).operand, static_cast<int64_t>(offset));
      pointers.push_back(out_.load(types::pointer, address));
    }
  }
  if (pointers.size() == 1 && !others.hasUnknown) return own;
  const model::FunctionId id = out_.program().declare("a restricted variable", static_cast<uint32_t>(pointers.size()));
  model::Function& function = out_.program().program().functions[model::raw(id)];
  function.restricted = {0};
  function.hasOtherPointers = others.hasUnknown;
  function.restrictsForCaller = true;
  Emitter body(out_.lowering(), id);
  body.setPosition(out_.position());
  body.ret({Emitter::parameter(0)});
  body.finish();
  return {out_.call(out_.program().address(id), pointers, 1).front(), types::pointer};
}

Scalars FunctionLowering::lowerOrdinaryCall(llvm::CallInst& call, llvm::FunctionType& signature) {
  const Operand callee = scalarOf(*call.getCalledOperand()).operand;
  const unsigned fixedCount =
      signature.isVarArg() ? std::min(signature.getNumParams(), call.arg_size()) : call.arg_size();
  std::vector<Operand> arguments;
  for (unsigned i = 0; i < fixedCount; ++i) llvm::append_range(arguments, operandsOf(valueOf(*call.getArgOperand(i))));
  if (signature.isVarArg()) arguments.push_back(storeVariadicArguments(call, fixedCount));

  const std::vector<Type> resultTypes = call.use_empty() ? std::vector<Type>{} : typesOf(*call.getType());
  const std::vector<Operand> results = out_.call(callee, arguments, static_cast<uint32_t>(resultTypes.size()));
  if (signature.isVarArg()) out_.release(arguments.back());
  Scalars value;
  for (const auto [result, type] : llvm::zip_equal(results, resultTypes)) value.push_back({result, type});
  return value;
}

// Each argument starts a new slot of 8 bytes.
Operand FunctionLowering::storeVariadicArguments(llvm::CallInst& call, unsigned first) {
  const llvm::DataLayout& layout = function_.getDataLayout();
  const auto bytesOf = [&](unsigned index) -> uint64_t {
    llvm::Type* type =
        call.isByValArgument(index) ? call.getParamByValType(index) : call.getArgOperand(index)->getType();
    return type->isX86_FP80Ty() ? slotBytes : layout.getTypeAllocSize(type);
  };
  uint64_t total = 0;
  for (unsigned i = first; i < call.arg_size(); ++i) total += llvm::alignTo(bytesOf(i), slotBytes);
  const model::VariableId variable = out_.program().variable({.name = "the arguments", .space = model::Space::Private});
  const Operand slots = out_.allocate(variable, model::Lifetime::Frame, out_.word(total));

  uint64_t start = 0;
  for (unsigned i = first; i < call.arg_size(); start += llvm::alignTo(bytesOf(i++), slotBytes)) {
    llvm::Value& argument = *call.getArgOperand(i);
    const auto addressOf = [&](uint64_t offset) { return out_.advance(slots, static_cast<int64_t>(start + offset)); };
    const Scalars value = valueOf(argument);
    if (call.isByValArgument(i)) {
      out_.copy(addressOf(0), value[0].operand, out_.word(bytesOf(i)));
    } else if (argument.getType()->isIntegerTy(32)) {
      out_.store(types::i64, addressOf(0), out_.castSigned(value[0], types::i64).operand);
    } else {
      for (const auto [slot, part] : llvm::zip_equal(slotsInMemory(*argument.getType()), value)) {
        out_.store(slot.type, addressOf(slot.offset), part.operand);
      }
    }
  }
  return slots;
}

Operand FunctionLowering::variadicSlots() {
  if (!function_.isVarArg()) throw Unmodelled("the variadic arguments of a function that has none");
  return Emitter::parameter(parameterCount_);
}

void FunctionLowering::startVariadic(llvm::Value& list) {
  if (targetOf(module_.module()) != Target::X86) throw Unmodelled("`va_start` outside host code for x86-64");
  const Operand pointer = scalarOf(list).operand;
  out_.fill(pointer, out_.word(0), out_.word(variadicListBytes));
  out_.store(types::i32, pointer, out_.word(usedIntegerRegisterBytes));
  out_.store(types::i32, out_.advance(pointer, 4), out_.word(usedFloatRegisterBytes));
  out_.store(types::pointer, out_.advance(pointer, overflowAreaOffset), variadicSlots());
}

Scalars FunctionLowering::lowerIntrinsic(llvm::CallInst& call, const llvm::Function& intrinsic) {
  namespace id = llvm::Intrinsic;
  switch (intrinsic.getIntrinsicID()) {
    case id::memcpy:
    case id::memcpy_inline:
    case id::memmove:
    case id::memset:
    case id::memset_inline: lowerBulk(call); return {};
    case id::vastart: startVariadic(*call.getArgOperand(0)); return {};
    case id::vacopy:
      out_.copy(scalarOf(*call.getArgOperand(0)).operand, scalarOf(*call.getArgOperand(1)).operand,
                out_.word(variadicListBytes));
      return {};
    case id::lifetime_start: lowerScopeMarker(call, true); return {};
    case id::lifetime_end: lowerScopeMarker(call, false); return {};
    case id::stacksave: stackMarks_.push_back(&call); return {out_.constant(types::pointer, 0)};
    case id::stackrestore: restoreStack(*call.getArgOperand(0)); return {};
    case id::trap:
    case id::debugtrap: trap("the thread traps, or leaves a function without the value that it must return"); return {};
    case id::assume:
      out_.check(scalarOf(*call.getArgOperand(0)).operand, ViolationKind::Assertion,
                 {"what the compiler was told to assume is false"});
      return {};
    case id::annotation:
    case id::ptr_annotation:
    case id::expect:
    case id::expect_with_probability:
    case id::launder_invariant_group:
    case id::threadlocal_address: return valueOf(*call.getArgOperand(0));
    case id::is_constant:
    case id::invariant_start: return {out_.constant(typesOf(*call.getType()).at(0), 0)};
    case id::objectsize: {
      const bool wantsLeast = llvm::cast<llvm::Constant>(call.getArgOperand(1))->isOneValue();
      return {out_.constant(typesOf(*call.getType()).at(0), wantsLeast ? 0 : -1)};
    }
    case id::vaend:
    case id::donothing:
    case id::prefetch:
    case id::var_annotation:
    case id::experimental_noalias_scope_decl: return {};
    default: break;
  }
  llvm::StringRef name = intrinsic.getIntrinsicID() != id::not_intrinsic ? id::getBaseName(intrinsic.getIntrinsicID())
                                                                         : intrinsic.getName();
  name.consume_front("llvm.");
  if (auto result = lowerElementwise(call, name)) return std::move(*result);
  return lowerTargetIntrinsic(call, name);
}

Scalars FunctionLowering::lowerTargetIntrinsic(llvm::CallInst& call, llvm::StringRef name) {
  if (name == "nvvm.barrier.cta.sync.aligned.all" && out_.bitsOf(scalarOf(*call.getArgOperand(0)).operand) == 0) {
    out_.barrier(model::Scope::Block, out_.word(model::fenceShared | model::fenceGlobal));
    return {};
  }
  constexpr llvm::StringRef prefix = "nvvm.";
  const auto text = name.starts_with(prefix) ? ptx::ptxOfIntrinsic(name.drop_front(prefix.size())) : std::nullopt;
  if (!text) throw Unmodelled(fmt::format("the intrinsic `llvm.{}`", name.str()));
  const Scalars results = freshRegisters(*call.getType());
  Scalars operands = results;
  for (llvm::Value* argument : call.args()) operands.push_back(scalarOf(*argument));
  lowerPtx(*text, operands);
  return results;
}

// Arguments that are not vectors go to every element.
std::optional<Scalars> FunctionLowering::lowerElementwise(llvm::CallInst& call, std::string_view name) {
  const auto isNumber = [](const llvm::Value* value) {
    const llvm::Type& type = *value->getType();
    return type.isFPOrFPVectorTy() || type.isPointerTy() ||
           (type.isIntOrIntVectorTy() && type.getScalarSizeInBits() <= 64);
  };
  if (call.getType()->isVoidTy() || call.arg_empty() || !llvm::all_of(call.args(), isNumber)) return std::nullopt;
  const bool isIntrinsic = llvm::cast<llvm::Function>(call.getCalledOperand())->isIntrinsic();
  std::vector<Scalars> arguments;
  for (llvm::Value* argument : call.args()) arguments.push_back(numbersOf(*argument));
  std::vector<Scalars> members;  // of the result, which may be a structure of vectors
  for (size_t lane = 0; lane < arguments[0].size(); ++lane) {
    Scalars in;
    for (const Scalars& argument : arguments) in.push_back(argument[lane % argument.size()]);
    std::optional<Scalars> results = isIntrinsic ? emitIntegerIntrinsic(out_, name, in) : std::nullopt;
    if (!results && isNumber(&call)) {
      auto number = emitMaths(out_, name, numberTypeOf(*call.getType()), in);
      if (number && name == "fmuladd" && contracts()) number = emitContraction(out_, *number, in[0], in[1], in[2]);
      if (number) results = {narrowed(*call.getType(), *number)};
    }
    if (!results) return std::nullopt;
    members.resize(results->size());
    for (const auto [member, result] : llvm::zip_equal(members, *results)) member.push_back(result);
  }
  Scalars value;
  for (const Scalars& member : members) llvm::append_range(value, member);
  return value;
}

Scalars FunctionLowering::lowerAssembly(llvm::CallInst& call) {
  const auto& assembly = *llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
  const std::string_view text = assembly.getAsmString();
  if (targetOf(module_.module()) != Target::Nvptx && !llvm::StringRef(text).trim().empty()) {
    throw Unmodelled(fmt::format("the inline assembly `{}`", text));
  }
  const Scalars results = freshRegisters(*call.getType());
  Scalars operands;
  size_t nextResult = 0;
  unsigned nextArgument = 0;
  for (const llvm::InlineAsm::ConstraintInfo& constraint : assembly.ParseConstraints()) {
    if (constraint.Type == llvm::InlineAsm::isClobber) continue;
    if (constraint.Type == llvm::InlineAsm::isOutput && !constraint.isIndirect) {
      operands.push_back(results.at(nextResult++));
      continue;
    }
    operands.push_back(scalarOf(*call.getArgOperand(nextArgument++)));
    // The code of an input that is also an output is the number of that output.
    if (size_t output = 0; !llvm::StringRef(constraint.Codes.at(0)).getAsInteger(10, output)) {
      out_.move(operands.at(output).operand, operands.back().operand);
    }
  }
  // Inputs are other values' registers, which an instruction that writes to one must not change.
  for (Scalar& operand : operands) {
    const auto isThis = [&](const Scalar& result) { return result.operand == operand.operand; };
    if (operand.operand.isConstant() || llvm::any_of(results, isThis)) continue;
    const Operand original = std::exchange(operand.operand, out_.newRegister());
    out_.move(operand.operand, original);
  }
  std::vector<uint32_t> loadedFromLast;
  if (const llvm::MDNode* numbers = call.getMetadata(ptx::variablesMetadata)) {
    for (const llvm::MDOperand& number : numbers->operands())
      loadedFromLast.push_back(llvm::mdconst::extract<llvm::ConstantInt>(number)->getZExtValue());
  }
  lowerPtx(text, operands, loadedFromLast);
  return results;
}

void FunctionLowering::lowerPtx(std::string_view text, const Scalars& operands,
                                const std::vector<uint32_t>& loadedFromLast) {
  ptx::emitAssembly(
      out_, text, operands, [&](const std::string& name) { return module_.runtimeFunction(name, side_); },
      loadedFromLast);
}

}  // namespace turnstile::frontend::ir
