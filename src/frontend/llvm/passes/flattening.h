// Inlines the deep call trees of templated device code. Layout libraries compute one subscript by dozens of nested
// calls, each of which keeps its tuples in memory, and an interpreter pays for all of them.
//
// Every fault stays visible. A callee's code is copied as it is, with its positions and the calls that led to it. Its
// variables begin uninitialised at the call and end at the return. Each call gets its own copy of a barrier, so threads
// that come by different calls still wait at different places. Shallow trees are left alone, since they gain little.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "frontend/llvm/classes.h"

namespace turnstile::frontend::ir {

// Of an alloca: what sureAlignment gave in the function that declares it.
inline constexpr const char* alignmentMetadata = "turnstile.alignment";

class Flattening {
 public:
  Flattening(std::function<bool(const llvm::Function&)> isUsers, std::function<void(llvm::Function&)> prepare)
      : isUsers_(std::move(isUsers)), prepare_(std::move(prepare)) {}

  // Takes a prepared function.
  void flattenIfDeep(llvm::Function& function);

 private:
  unsigned heightOf(llvm::Function& function);
  void flatten(llvm::Function& function);
  bool inlineCalls(llvm::Function& function);
  bool makeInlinable(llvm::Function& callee);

  std::function<bool(const llvm::Function&)> isUsers_;
  std::function<void(llvm::Function&)> prepare_;
  std::map<const llvm::Function*, unsigned> heights_;  // the longest chain of the user's functions
  std::set<const llvm::Function*> begun_;
  std::set<const llvm::Function*> finished_;
};

// Unlike LLVM's inliner, it simplifies nothing. The callee must be prepared, and have no array of variable length.
void inlineVerbatim(llvm::CallInst& call);

// Folds constants and removes unused values, but nothing that can fault or make an uninitialised value a known one.
// Says whether it changed anything.
bool foldHarmlessCode(llvm::Function& function);

}  // namespace turnstile::frontend::ir
