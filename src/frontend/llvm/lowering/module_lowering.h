// Lowers the functions and variables of one linked module, as they turn out to be reachable. It knows no GPU language.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frontend/emit/program_lowering.h"
#include "frontend/llvm/classes.h"
#include "frontend/llvm/lowering/module_lowering.h"
#include "frontend/llvm/passes/preparation.h"
#include "frontend/llvm/targets.h"
#include "frontend/ptx/runtime_function.h"
#include "model/ir/type.h"

namespace turnstile::frontend::ir {

class Emitter;

// One of the scalars that a value of an LLVM type is split into.
struct Slot {
  uint64_t offset = 0;  // in memory
  model::Type type;
};

// A `long double` is a double, a float of 16 bits is its encoding, and an integer of up to 128 bits is two scalars.
// Throws Unmodelled for the types that remain.
std::vector<Slot> slotsOf(llvm::Type& type, const llvm::DataLayout& layout);

class ModuleLowering {
 public:
  // `hostSpace` holds the globals of a host module, and those local variables whose address escapes.
  ModuleLowering(ProgramLowering& lowering, llvm::Module& module, Side side,
                 model::Space hostSpace = model::Space::Host);
  ModuleLowering(const ModuleLowering&) = delete;
  ModuleLowering& operator=(const ModuleLowering&) = delete;

  ProgramLowering& lowering() { return *lowering_; }
  llvm::Module& module() { return *module_; }
  [[nodiscard]] model::Space hostSpace() const { return hostSpace_; }

  // Declares the function, and queues its body. Its parameters are the slots of LLVM's, a pointer for each structure
  // passed by value, and last a pointer to the slots of any `...`.
  model::FunctionId function(llvm::Function& function, Side side);
  [[nodiscard]] bool isReached(const llvm::Function& function, Side side) const;
  void lowerQueued();
  // Likewise for the function of that name, if the module defines one.
  std::optional<ptx::RuntimeFunction> runtimeFunction(const std::string& name, Side side);

  // Gives a body to a function that the module only declares.
  void provide(const std::string& name, model::FunctionId function) { provided_[name] = function; }
  [[nodiscard]] bool isProvided(const llvm::Function& function) const;
  // Makes a variable of this module stand for one of another.
  void alias(const llvm::GlobalVariable& shadow, ModuleLowering& owner, llvm::GlobalVariable& variable);

  // These may throw Unmodelled.
  model::GlobalId global(llvm::GlobalVariable& variable);
  model::Operand sharedAddress(Emitter& out, llvm::GlobalVariable& variable);
  // Of a scalar of up to 64 bits. Nothing if it must be computed, as the address of a shared variable must.
  std::optional<uint64_t> bitsOf(llvm::Constant& constant, Side side);
  std::vector<Slot> slotsOf(llvm::Type& type);

  [[nodiscard]] model::Space spaceOf(const llvm::GlobalVariable& variable) const;
  [[nodiscard]] bool isZeroed(const llvm::GlobalVariable& variable) const;
  void limitAlignment(const llvm::GlobalVariable& variable, uint32_t alignment);  // as in model::Variable
  // For model::Variable::valueMask. It is left empty in a program that has no use for it.
  [[nodiscard]] std::string valueMaskOf(const llvm::DIType* type) const;
  void describeType(model::Variable& description, const llvm::DIVariable* source) const;  // `source` may be null
  // The innermost place in the user's files, or line 0.
  model::Position positionOf(const llvm::DILocation* location);
  model::Position positionOf(const llvm::Function& function);

 private:
  std::optional<model::FileId> userFile(const llvm::DIFile* file);
  uint32_t inlinedCallAt(const llvm::DILocation* location);
  bool isUsersFunction(const llvm::Function& function);
  [[nodiscard]] bool isAnnotated(const llvm::GlobalVariable& variable, const char* annotation) const;
  const std::vector<llvm::GlobalVariable*>& usersVariablesIn(model::Space space);
  void writeConstant(llvm::Constant& constant, uint64_t offset, std::string& bytes);

  ProgramLowering* lowering_;
  llvm::Module* module_;
  Side side_;
  model::Space hostSpace_;
  Preparation preparation_;
  std::map<std::pair<const llvm::Function*, Side>, model::FunctionId> functions_;
  std::deque<std::pair<llvm::Function*, Side>> queue_;
  std::map<std::string, model::FunctionId, std::less<>> provided_;
  std::map<const llvm::GlobalVariable*, model::GlobalId> globals_;
  std::map<const llvm::GlobalVariable*, std::string> unmodelledGlobals_;
  std::map<const llvm::GlobalVariable*, std::pair<ModuleLowering*, llvm::GlobalVariable*>> aliases_;
  std::multimap<const llvm::Value*, std::string> annotations_;
  std::map<model::Space, std::vector<llvm::GlobalVariable*>> usersVariables_;
  std::map<const llvm::DIFile*, std::optional<model::FileId>> files_;
  std::map<const llvm::DILocation*, uint32_t> inlinedCalls_;
  std::map<llvm::GlobalVariable*, std::optional<model::Member>> dynamicLayouts_;  // as the present function sees them
};

// As the source spells them.
std::string sourceNameOf(const llvm::Function& function);
std::vector<uint32_t> extentsOf(const llvm::DIType* type);  // none unless it is an array
model::Variable describeVariable(const llvm::DIVariable* variable, model::Space space);
model::Variable describeVariable(const llvm::GlobalVariable& variable, model::Space space);

// The function must not have been prepared yet, since that takes its variables away.
void nameAllocations(ModuleLowering& module, llvm::Function& function);

// For an `extern __shared__` array, of which Clang keeps no debug information.
model::Variable describeDynamicShared(const llvm::GlobalVariable& variable);

}  // namespace turnstile::frontend::ir
