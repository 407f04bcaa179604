// What the functions of one module of PTX share while they are lowered: each other, the variables and the runtime.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "frontend/llvm/lowering/module_lowering.h"
#include "frontend/ptx/context.h"
#include "frontend/ptx_module/interface_module.h"

namespace turnstile::frontend::ir::ptx {

class Linkage {
 public:
  // Declares the functions, and gives the variables their initial values.
  Linkage(ModuleLowering& device, const Module& module, const Reach& reach, const Interface& interface);

  [[nodiscard]] const Module& module() const { return *module_; }
  ModuleLowering& device() { return *device_; }
  // Its parameters are a register for each scalar, a pointer for each array, and then a pointer for each result that is
  // an array.
  [[nodiscard]] model::FunctionId idOf(const Function& function) const { return functions_.at(&function); }
  // Of a variable in the global, constant or shared space. May throw Unmodelled.
  Operand addressOf(Emitter& out, const Variable& variable);

 private:
  void alignSharedVariables(const Reach& reach);
  void initialize(const Variable& variable);
  uint64_t bitsOf(const Variable& variable, const InitialValue& initial);

  ModuleLowering* device_;
  const Module* module_;
  const Interface* interface_;
  std::map<const Function*, model::FunctionId> functions_;
};

}  // namespace turnstile::frontend::ir::ptx
