// Replaces a call by a copy of its callee. LLVM's own inliner folds as it copies, which would turn a division by zero
// or an overflow into a constant, and drop what is computed from an uninitialised value.
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "frontend/llvm/instructions.h"
#include "frontend/llvm/passes/flattening.h"
#include "frontend/llvm/passes/passes.h"
#include "frontend/llvm/passes/preparation.h"

namespace turnstile::frontend::ir {
namespace {

// Gives the places of a callee's code as they are reached through one call.
class Places {
 public:
  explicit Places(llvm::DILocation* call) : call_(call) {}

  llvm::DILocation* of(const llvm::DILocation* place) {
    if (place == nullptr) return call_;
    if (llvm::DILocation* known = places_.lookup(place)) return known;
    llvm::DILocation* caller = of(place->getInlinedAt());
    return places_[place] = llvm::DILocation::get(place->getContext(), place->getLine(), place->getColumn(),
                                                  place->getScope(), caller);
  }

 private:
  llvm::DILocation* call_;
  llvm::DenseMap<const llvm::DILocation*, llvm::DILocation*> places_;
};

// Code without a line has that of the code before it, which at first is the function's heading.
void locate(llvm::ArrayRef<llvm::BasicBlock*> copies, const llvm::CallInst& call) {
  Places places(call.getDebugLoc().get());
  llvm::DISubprogram* source = call.getCalledFunction()->getSubprogram();
  const llvm::DILocation* place =
      source != nullptr ? llvm::DILocation::get(call.getContext(), source->getLine(), 0, source) : nullptr;
  for (llvm::BasicBlock* block : copies) {
    for (llvm::Instruction& instruction : *block) {
      if (const llvm::DebugLoc& own = instruction.getDebugLoc(); own && own.getLine() != 0) place = own.get();
      instruction.setDebugLoc(places.of(place));
    }
  }
}

// The variable moves to the caller's entry, and gets the life that its frame gave it.
void adopt(llvm::AllocaInst& variable, llvm::CallInst& call, llvm::BasicBlock& before) {
  variable.moveBefore(call.getFunction()->front().begin());
  llvm::IRBuilder<> out(&call);
  if (!hasScope(variable)) {
    out.CreateLifetimeEnd(&variable);
    out.SetInsertPoint(before.getTerminator());
    out.CreateLifetimeStart(&variable);
  }
  // The scope may be dropped later, and a caller's loop must not find the last iteration's contents.
  const llvm::FunctionCallee forget =
      call.getModule()->getOrInsertFunction(forgetMarker, out.getVoidTy(), variable.getType());
  for (llvm::User* user : llvm::SmallVector<llvm::User*>(variable.users())) {
    auto* start = llvm::dyn_cast<llvm::IntrinsicInst>(user);
    if (start == nullptr || start->getIntrinsicID() != llvm::Intrinsic::lifetime_start) continue;
    const auto* next = llvm::dyn_cast<llvm::CallInst>(start->getNextNode());
    if (next != nullptr && calleeOf(*next) == forgetMarker && next->getArgOperand(0) == &variable) continue;
    out.SetInsertPoint(start->getNextNode());
    out.CreateCall(forget, &variable);
  }
}

}  // namespace

void inlineVerbatim(llvm::CallInst& call) {
  llvm::Function& callee = *call.getCalledFunction();
  llvm::Function& caller = *call.getFunction();
  llvm::BasicBlock& before = *call.getParent();
  llvm::BasicBlock& after = *before.splitBasicBlock(&call);

  // A prepared function copies the structures that it gets by value itself.
  llvm::ValueToValueMapTy copyOf;
  for (llvm::Argument& parameter : callee.args()) copyOf[&parameter] = call.getArgOperand(parameter.getArgNo());
  // The blocks keep their order, which is what defines the loops.
  llvm::SmallVector<llvm::BasicBlock*> copies;
  for (const llvm::BasicBlock& block : callee) {
    copyOf[&block] = copies.emplace_back(llvm::CloneBasicBlock(&block, copyOf));
    copies.back()->insertInto(&caller, &after);
  }
  llvm::remapInstructionsInBlocks(copies, copyOf);
  locate(copies, call);
  before.getTerminator()->setSuccessor(0, copies.front());

  llvm::PHINode* result = call.use_empty() ? nullptr : llvm::IRBuilder<>(&call).CreatePHI(call.getType(), 1);
  for (llvm::BasicBlock* block : copies) {
    auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block->getTerminator());
    if (exit == nullptr) continue;
    if (result != nullptr) result->addIncoming(exit->getReturnValue(), block);
    llvm::IRBuilder<>(exit).CreateBr(&after);
    exit->eraseFromParent();
  }
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(*copies.front())) {
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) adopt(*variable, call, before);
  }
  if (result != nullptr) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

}  // namespace turnstile::frontend::ir
