// The built-in functions whose result the specification leaves undefined for some arguments, and on which devices
// differ.
//
// Bounds and factors are the programmer's choice, so a wrong one is an api-misuse. Data outside a function's domain
// only makes the result uninitialised, since kernels often compute values that they never use.
//
// A kernel that is checked alone has arguments and data that no caller need give. A call that rests on those follows
// its formula, and the verdict says so, unless no choice of them would help, or the caller itself passes both bounds.
#include <fmt/core.h>

#include <array>

#include "frontend/llvm/analysis/value_flow.h"
#include "frontend/llvm/instructions.h"
#include "frontend/opencl/builtins.h"
#include "frontend/opencl/passes.h"
#include "frontend/opencl/value_ranges.h"

namespace turnstile::frontend::ir::opencl {
namespace {

using llvm::CallInst;
using llvm::ConstantFP;
using llvm::Value;
using Builder = llvm::IRBuilder<>;

constexpr uint64_t factorLimit = 1U << 24U;

bool isFraction(const Value* value) { return value->getType()->isFPOrFPVectorTy(); }

// Each of these gives the lanes that are outside the domain.

Value* hasSwappedBounds(Builder& out, CallInst& call) {
  Value* low = call.getArgOperand(1);
  Value* high = call.getArgOperand(2);
  if (isFraction(low)) return out.CreateFCmpOGT(low, high);
  return takesUnsigned(*call.getCalledFunction()) ? out.CreateICmpUGT(low, high) : out.CreateICmpSGT(low, high);
}

Value* hasSwappedEdges(Builder& out, CallInst& call) {
  return out.CreateFCmpOGE(call.getArgOperand(0), call.getArgOperand(1));
}

// A share that is computed may be rounded to just outside the range, where devices agree.
Value* extrapolates(Builder& out, CallInst& call) {
  constexpr double slack = 0x1p-10;
  Value* share = call.getArgOperand(2);
  Value* isBelow = out.CreateFCmpOLT(share, ConstantFP::get(share->getType(), -slack));
  return out.CreateOr(isBelow, out.CreateFCmpOGT(share, ConstantFP::get(share->getType(), 1 + slack)));
}

Value* hasWideFactor(Builder& out, CallInst& call) {
  llvm::Type* type = call.getType();
  Value* bias = llvm::ConstantInt::get(type, takesUnsigned(*call.getCalledFunction()) ? 0 : factorLimit / 2);
  const auto isWide = [&](unsigned index) {
    return out.CreateICmpUGE(out.CreateAdd(call.getArgOperand(index), bias), llvm::ConstantInt::get(type, factorLimit));
  };
  Value* first = isWide(0);
  return out.CreateOr(first, isWide(1));
}

// The specification excludes infinities too, but devices agree on those.
Value* hasNan(Builder& out, CallInst& call) {
  Value* second = call.getArgOperand(1);
  if (second->getType() != call.getType()) {
    second = out.CreateVectorSplat(llvm::cast<llvm::VectorType>(call.getType())->getElementCount(), second);
  }
  return out.CreateFCmpUNO(call.getArgOperand(0), second);
}

// The built-in's body saturates, so its result is far from a value that does not fit.
Value* overflowsInteger(Builder& out, CallInst& call) {
  llvm::Type* doubles = call.getType()->getWithNewType(out.getDoubleTy());
  Value* result =
      calleeOf(call).starts_with("convert_u") ? out.CreateUIToFP(&call, doubles) : out.CreateSIToFP(&call, doubles);
  Value* error = out.CreateFSub(result, out.CreateFPExt(call.getArgOperand(0), doubles));
  // Rounding up or down moves a tiny value by what a double holds as 1.
  const bool isDirected = calleeOf(call).ends_with("_rtp") || calleeOf(call).ends_with("_rtn");
  return out.CreateFCmp(isDirected ? llvm::CmpInst::FCMP_UGT : llvm::CmpInst::FCMP_UGE,
                        out.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, error), ConstantFP::get(doubles, 1));
}

// Each of these says whether no input brings a lane inside the domain, other than onto its border.

bool isBeyond(const Interval& range, double border) { return range.low >= border && range.high > border; }

bool alwaysSwapsBounds(const CallLane& lane) { return isBeyond(lane.differenceOf(1, 2), 0); }
bool alwaysSwapsEdges(const CallLane& lane) { return lane.differenceOf(0, 1).low >= 0; }

bool alwaysExtrapolates(const CallLane& lane) {
  const Interval share = lane.rangeOf(2);
  return isBeyond(share, 1) || isBeyond({-share.high, -share.low}, 0);
}

bool alwaysHasWideFactor(const CallLane& lane) {
  const bool isUnsigned = takesUnsigned(*lane.call->getCalledFunction());
  const auto limit = static_cast<double>(isUnsigned ? factorLimit : factorLimit / 2);
  return llvm::any_of(std::array{lane.rangeOf(0), lane.rangeOf(1)}, [&](const Interval& factor) {
    return factor.low >= limit || (!isUnsigned && factor.high < -limit);
  });
}

// As in `clamp(0.f, 1.f, x)`, which some other languages would accept. A subscript such as -1 may well be clamped to 0.
bool hasBoundsFirst(CallInst& call) {
  if (calleeOf(call) != "clamp" || !llvm::isa<llvm::Constant>(call.getArgOperand(0)) ||
      !llvm::isa<llvm::Constant>(call.getArgOperand(1)))
    return false;
  const CallLane lane{&call};
  return lane.differenceOf(0, 1).high < 0 && lane.rangeOf(1).low > 0;
}

bool isAnyOverload(const CallInst& /*call*/) { return true; }
bool givesFraction(const CallInst& call) { return isFraction(&call); }

bool truncatesFraction(const CallInst& call) {
  return !isFraction(&call) && isFraction(call.getArgOperand(0)) && !llvm::StringRef(calleeOf(call)).contains("_sat");
}

struct Rule {
  llvm::StringRef name;   // a prefix if it ends with an underscore
  unsigned firstOperand;  // of those that the domain is about
  unsigned operandCount;
  Value* (*isOutside)(Builder&, CallInst&);
  const char* misuse;                        // null if the result becomes uninitialised
  bool (*isAlwaysOutside)(const CallLane&);  // null if there is no misuse
  bool (*isOverload)(const CallInst&) = isAnyOverload;

  [[nodiscard]] bool appliesTo(const CallInst& call) const {
    const llvm::StringRef callee = calleeOf(call);
    const bool isNamed = name.ends_with("_") ? callee.starts_with(name) : callee == name;
    return isNamed && call.getCalledFunction()->isDeclaration() && call.arg_size() >= firstOperand + operandCount &&
           isOverload(call);
  }
};

constexpr auto rules = std::to_array<Rule>({
    {"clamp", 1, 2, hasSwappedBounds, "the lower bound of clamp is above its upper bound", alwaysSwapsBounds},
    {"smoothstep", 0, 2, hasSwappedEdges, "the first edge of smoothstep is not below its second", alwaysSwapsEdges},
    {"mix", 2, 1, extrapolates, "the share of mix is outside 0 to 1", alwaysExtrapolates},
    {"mul24", 0, 2, hasWideFactor, "a factor of mul24 does not fit in 24 bits", alwaysHasWideFactor},
    {"mad24", 0, 2, hasWideFactor, "a factor of mad24 does not fit in 24 bits", alwaysHasWideFactor},
    {"min", 0, 2, hasNan, nullptr, nullptr, givesFraction},
    {"max", 0, 2, hasNan, nullptr, nullptr, givesFraction},
    {"convert_", 0, 1, overflowsInteger, nullptr, nullptr, truncatesFraction},
});

void guard(CallInst& call, const Rule& rule) {
  replaceResult(call, [&](Builder& out) -> Value* {
    Value* isOutside = rule.isOutside(out, call);
    if (rule.misuse == nullptr)
      return out.Insert(llvm::SelectInst::Create(isOutside, llvm::UndefValue::get(call.getType()), &call));
    emitCheck(out, out.CreateNot(reduceLanes(out, llvm::Instruction::Or, isOutside)), ViolationKind::ApiMisuse,
              rule.misuse);
    return &call;
  });
}

// Finds the values that may rest on memory, or on an argument that the user has said nothing about.
class OpenValues {
 public:
  OpenValues(llvm::Module& module, const KernelRequest& request) : request_(&request) {
    std::vector<const Value*> assumed;
    for (const CallInst* call : callsOf("__ts_assume", module)) assumed.push_back(call->getArgOperand(0));
    assumed_ = sliceOf(assumed).values;
  }

  [[nodiscard]] bool includeAnyOf(llvm::ArrayRef<const Value*> values) const {
    const BackwardSlice slice = sliceOf(values);
    return slice.hasUnknownWriter || llvm::any_of(slice.values, [&](const Value* source) { return isOpen(*source); });
  }

  // Whether each rests on open numbers that the kernel is passed, on none of the other's, and on nothing else that is
  // open. Some caller can then make either the greater.
  [[nodiscard]] bool arePassedApart(const Value* one, const Value* other) const {
    llvm::DenseSet<const Value*> seen;
    return llvm::all_of(std::array{one, other}, [&](const Value* value) {
      const BackwardSlice slice = sliceOf(value);
      auto open = llvm::make_filter_range(slice.values, [&](const Value* source) { return isOpen(*source); });
      return !slice.hasUnknownWriter && !open.empty() && llvm::all_of(open, [&](const Value* source) {
        return llvm::isa<llvm::Argument>(source) && !source->getType()->isPointerTy() && seen.insert(source).second;
      });
    });
  }

 private:
  static bool isArbitrary(const Value& value) {
    return llvm::isa<CallInst>(value) && calleeOf(llvm::cast<CallInst>(value)) == "__ts_arbitrary";
  }

  static BackwardSlice sliceOf(llvm::ArrayRef<const Value*> values) {
    return {values, [](const Value& source) { return llvm::isa<llvm::GlobalVariable>(source) || isArbitrary(source); }};
  }

  // A number is not open if a host or `--arg` gives it, or if an assumption or a precondition speaks of it.
  [[nodiscard]] bool isOpen(const Value& source) const {
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&source)) return !variable->isConstant();
    const auto* parameter = llvm::dyn_cast<llvm::Argument>(&source);
    if (parameter == nullptr) return isArbitrary(source);
    if (parameter->getParent()->getCallingConv() != llvm::CallingConv::SPIR_KERNEL) return false;
    const bool isGiven = !request_->isGiven() || request_->arguments.contains(parameter->getName().str());
    return parameter->getType()->isPointerTy() || !(isGiven || assumed_.contains(parameter));
  }

  const KernelRequest* request_;
  llvm::SetVector<const Value*> assumed_;
};

const Rule* ruleFor(const CallInst& call) {
  if (call.getCalledFunction() == nullptr) return nullptr;
  const auto* rule = llvm::find_if(rules, [&](const Rule& each) { return each.appliesTo(call); });
  return rule == rules.end() ? nullptr : rule;
}

}  // namespace

void guardUndefinedResults(ProgramLowering& lowering, llvm::Module& module) {
  const KernelRequest& kernel = lowering.request().kernel;
  const OpenValues open(module, kernel);
  // A choice between a value and an uninitialised one splits the search, which a harness's data would do at each call.
  const bool hasArbitraryData = kernel.isGiven() || lowering.calledNames().contains("__ts_arbitrary");
  const std::vector<CallInst*> calls = instructionsOf<CallInst>(module, ruleFor);
  llvm::DenseSet<CallInst*> excused;
  std::vector<CallInst*> doubtful;
  for (CallInst* call : calls) {
    const Rule* rule = ruleFor(*call);
    const llvm::SmallVector<Value*> operands(
        llvm::ArrayRef(call->arg_begin(), call->arg_end()).slice(rule->firstOperand, rule->operandCount));
    const bool mayBeOpen = rule->misuse != nullptr ? kernel.isGiven() : hasArbitraryData;
    if (!mayBeOpen || !open.includeAnyOf(operands) || hasBoundsFirst(*call)) continue;
    if (rule->isOutside == hasSwappedBounds && open.arePassedApart(operands[0], operands[1])) continue;
    excused.insert(call);
    if (rule->isAlwaysOutside != nullptr) doubtful.push_back(call);
  }
  forEachLaneOf(doubtful, [&](size_t index, const CallLane& lane) {
    if (ruleFor(*doubtful[index])->isAlwaysOutside(lane)) excused.erase(doubtful[index]);
  });
  std::vector<std::string>& assumptions = lowering.builder().program().assumptions;
  for (CallInst* call : calls) {
    if (!excused.contains(call)) {
      guard(*call, *ruleFor(*call));
      continue;
    }
    std::string text =
        fmt::format("`{}` follows its formula where arbitrary values leave it undefined", calleeOf(*call));
    if (!llvm::is_contained(assumptions, text)) assumptions.push_back(std::move(text));
  }
}

}  // namespace turnstile::frontend::ir::opencl
