// What the functions of a program share while they are lowered. Only what is reachable gets lowered.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "frontend/civl/syntax/sources.h"
#include "frontend/civl/syntax/tree.h"
#include "model/ir/function_builder.h"

namespace turnstile::frontend::civl {

// A function takes the address of its result if that is an aggregate, then its parameters, then its captures.
enum class Role : uint8_t {
  Body,
  Guard,     // gives the guard of an atomic function, for the same arguments
  Indirect,  // takes a closure instead of the captures, and ahead of the rest
  Process,   // takes the `holders` of the scopes around it first, and lets go of them at the end
};

class Linker {
 public:
  Linker(const Unit& unit, const Sources& sources, model::ProgramBuilder& program)
      : unit_(&unit), sources_(&sources), program_(&program) {}

  model::FunctionId lowerProgram(const std::vector<std::string>& arguments);

  [[nodiscard]] const Unit& unit() const { return *unit_; }
  model::ProgramBuilder& program() { return *program_; }
  model::Position position(Place place);
  model::FunctionId function(const Function& function, Role role = Role::Body);
  model::VariableId describe(const Variable& variable);
  // If the variable's size is not static, this global holds its address.
  model::Operand global(const Variable& variable);
  model::Operand string(const std::string& text);
  // A pointer to a function points to a closure: its Indirect code, then its captures. This one has none.
  model::Operand closure(const Function& function);
  // The head of a list of cells in pairs: the handle of a process that $run has started, and the next pair.
  model::Operand detachedProcesses();

 private:
  model::GlobalId addGlobal(std::string name, const std::vector<uint64_t>& cells, bool isReadOnly);
  model::GlobalId addString(const std::string& text, bool isReadOnly);
  void lowerIndirect(const Function& function, model::FunctionBuilder& code);
  void lowerProcess(const Function& function, model::FunctionBuilder& code);

  const Unit* unit_;
  const Sources* sources_;
  model::ProgramBuilder* program_;
  std::map<std::pair<const Function*, Role>, model::FunctionId> functions_;
  std::deque<std::pair<const Function*, Role>> pending_;
  std::map<const Variable*, model::Operand> globals_;
  std::map<const Function*, model::Operand> closures_;
  std::map<std::string, model::Operand> strings_;
  model::Operand detached_;
};

inline constexpr model::Ordering countingOrder{model::Scope::System, model::MemoryOrder::Relaxed, true};

model::Type machineType(const Type& type);
std::vector<const Variable*> holdersAround(const Function& function);

}  // namespace turnstile::frontend::civl
