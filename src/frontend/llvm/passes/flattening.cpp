#include "frontend/llvm/passes/flattening.h"

#include <llvm/IR/IntrinsicInst.h>

#include "frontend/llvm/instructions.h"
#include "frontend/llvm/passes/passes.h"

namespace turnstile::frontend::ir {
namespace {

constexpr unsigned leastHeight = 6;
// These three bound the growth of the code.
constexpr unsigned maxRounds = 3;
constexpr unsigned maxCalleeInstructions = 3000;
constexpr unsigned maxCallerInstructions = 40000;
// An inlined variable may take memory for as long as its caller runs.
constexpr uint64_t maxVariableBytes = 1024;

std::vector<llvm::CallInst*> callsOfDefinitions(llvm::Function& function) {
  return instructionsOf<llvm::CallInst>(function, [](const llvm::CallInst& call) {
    return call.getCalledFunction() != nullptr && !call.getCalledFunction()->isDeclaration();
  });
}

// The engine holds a call to `restrict` until it returns, so such a function needs a frame of its own.
bool hasRestrictedParameter(llvm::Function& function) {
  restrictParametersOfCopies(function);
  return llvm::any_of(function.args(), [](const llvm::Argument& parameter) {
    return parameter.hasNoAliasAttr() && !parameter.hasStructRetAttr();
  });
}

bool hasRestrictedVariable(llvm::Function& function) { return !callsOf(restrictMarker, function).empty(); }

bool hasOnlySmallVariables(llvm::Function& function) {
  const auto isLarge = [](const llvm::AllocaInst& variable) {
    return !variable.isStaticAlloca() || *variable.getAllocationSize(variable.getDataLayout()) > maxVariableBytes;
  };
  return instructionsOf<llvm::AllocaInst>(function, isLarge).empty();
}

// A variable's sure alignment depends on the others of its function, and must not change with what is inlined.
void recordAlignments(llvm::Function& function) {
  for (llvm::AllocaInst* variable : instructionsOf<llvm::AllocaInst>(function, [](auto&) { return true; })) {
    llvm::Constant* alignment = llvm::IRBuilder<>(variable).getInt32(sureAlignment(*variable));
    variable->setMetadata(alignmentMetadata,
                          llvm::MDNode::get(function.getContext(), llvm::ConstantAsMetadata::get(alignment)));
  }
}

// Folding frees variables, and promoting them gives more constants.
void simplify(llvm::Function& function) {
  do {
    while (foldHarmlessCode(function)) {
    }
    dropNeedlessScopes(function);
  } while (promoteVariables(function, maxVariableBytes));
}

}  // namespace

void Flattening::flattenIfDeep(llvm::Function& function) {
  if (isUsers_(function) && heightOf(function) >= leastHeight) flatten(function);
}

unsigned Flattening::heightOf(llvm::Function& function) {
  const auto [entry, isNew] = heights_.try_emplace(&function, 0);
  if (!isNew) return entry->second;
  unsigned below = 0;
  for (const llvm::CallInst* call : callsOfDefinitions(function))
    below = std::max(below, heightOf(*call->getCalledFunction()));
  return entry->second = below + (isUsers_(function) ? 1 : 0);
}

void Flattening::flatten(llvm::Function& function) {
  if (!begun_.insert(&function).second) return;
  if (hasRestrictedVariable(function) || function.hasMetadata(threadPairsMetadata)) return;
  recordAlignments(function);
  // A callee that was passed as a pointer is known only afterwards.
  for (unsigned round = 0; round < maxRounds; ++round) {
    const bool hasInlined = inlineCalls(function);
    if (hasInlined || round == 0) simplify(function);
    if (!hasInlined) break;
  }
  finished_.insert(&function);
}

bool Flattening::inlineCalls(llvm::Function& function) {
  unsigned size = function.getInstructionCount();
  std::vector<llvm::CallInst*> chosen;
  for (llvm::CallInst* call : callsOfDefinitions(function)) {
    if (!makeInlinable(*call->getCalledFunction())) continue;
    const unsigned added = call->getCalledFunction()->getInstructionCount();
    if (added > maxCalleeInstructions || size + added > maxCallerInstructions) continue;
    size += added;
    chosen.push_back(call);
  }
  // From the last, since splitting a block moves all that follows.
  for (llvm::CallInst* call : llvm::reverse(chosen)) inlineVerbatim(*call);
  return !chosen.empty();
}

bool Flattening::makeInlinable(llvm::Function& callee) {
  if (callee.isVarArg() || callee.hasFnAttribute(llvm::Attribute::Cold) || hasRestrictedParameter(callee)) return false;
  prepare_(callee);
  flatten(callee);
  return finished_.contains(&callee) && hasOnlySmallVariables(callee);
}

}  // namespace turnstile::frontend::ir
