#include "frontend/ptx_module/linkage.h"

#include <fmt/core.h>
#include <llvm/IR/Module.h>

#include <bit>

#include "frontend/cuda/rounded_pointers.h"
#include "frontend/harness/lone_kernels.h"
#include "frontend/llvm/passes/passes.h"
#include "frontend/ptx_module/rounded_pointers.h"
#include "model/input_error.h"
#include "model/state/pointer.h"

namespace turnstile::frontend::ir::ptx {

Linkage::Linkage(ModuleLowering& device, const Module& module, const Reach& reach, const Interface& interface)
    : device_(&device), module_(&module), interface_(&interface) {
  model::ProgramBuilder& builder = device.lowering().builder();
  for (const Function* function : reach.functions) {
    const auto isInMemory = [](const Parameter& result) { return !result.operand.is(PtxOperand::Kind::Register); };
    const size_t count = function->parameters.size() + llvm::count_if(function->results, isInMemory);
    functions_[function] = builder.declare(qualifiedNameOfFunction(function->name), static_cast<uint32_t>(count));
  }
  for (const auto& [kernel, declaration] : interface.kernels)
    device.provide(declaration->getName().str(), idOf(*kernel));
  for (const Variable* variable : reach.variables) {
    try {
      if (!variable->initialValues.empty()) initialize(*variable);
    } catch (const Unmodelled& unmodelled) {
      throw model::Unsupported(fmt::format("not supported: {}", unmodelled.what()));
    }
  }
  alignSharedVariables(reach);
}

// The variables of other functions count as those of each kernel.
void Linkage::alignSharedVariables(const Reach& reach) {
  const auto addVariablesOf = [&](const Function& function, std::vector<llvm::GlobalVariable*>& variables) {
    for (const Variable* variable : variablesNamedBy(*module_, function)) {
      if (variable->space == StateSpace::Shared && !interface_->variables.at(variable)->isDeclaration() &&
          variable->bytes() <= model::maxObjectBytes)
        variables.push_back(interface_->variables.at(variable));
    }
  };
  for (const Function* function : reach.functions) {
    const auto usesTiles = [](const Statement& each) { return each.has("tensor") || each.opcode == "wgmma"; };
    if (llvm::none_of(function->body.statements, usesTiles)) continue;
    for (const Variable* variable : variablesNamedBy(*module_, *function)) {
      if (variable->space != StateSpace::Shared) continue;
      llvm::GlobalVariable& global = *interface_->variables.at(variable);
      if (const uint64_t period = periodOfPointersTo(*variable, *module_, *function); period >= leastPeriodOfTile)
        global.setAlignment(std::max(global.getAlign().valueOrOne(), llvm::Align(period)));
    }
  }
  std::vector<llvm::GlobalVariable*> common;
  for (const Function* function : reach.functions) {
    if (!function->isKernel) addVariablesOf(*function, common);
  }
  for (const Function* function : reach.functions) {
    if (!function->isKernel) continue;
    std::vector<llvm::GlobalVariable*> together = common;
    addVariablesOf(*function, together);
    // `ptxas` packs the kernel's own variables in their order, unless it builds for a debugger.
    llvm::DenseMap<const llvm::GlobalVariable*, size_t> ranks;  // from 1
    for (const auto& [index, variable] : llvm::enumerate(function->body.variables)) {
      if (!module_->isForDebugger && interface_->variables.contains(&variable))
        ranks[interface_->variables.at(&variable)] = index + 1;
    }
    for (llvm::GlobalVariable* variable : together) {
      std::vector<llvm::GlobalVariable*> before = together;
      if (const size_t rank = ranks.lookup(variable))
        std::erase_if(before, [&](auto* other) { return ranks.lookup(other) >= rank; });
      device_->global(*variable);
      device_->limitAlignment(*variable, sureAlignment(*variable, before));
    }
  }
}

uint64_t Linkage::bitsOf(const Variable& variable, const InitialValue& initial) {
  using Kind = PtxOperand::Kind;
  const PtxOperand& value = initial.value;
  const auto refuse = [&] { return Unmodelled(fmt::format("the initial value of `{}`", variable.name)); };
  if (value.is(Kind::Single) || value.is(Kind::Double)) {
    if (variable.elementBytes != 4 && variable.elementBytes != 8) throw refuse();
    return floatLiteralAs(value, 8 * variable.elementBytes);
  }
  if (variable.typeName.starts_with('f') && value.value != 0) throw refuse();
  uint64_t bits = value.value;
  if (const Function* function = module_->functionOf(value)) bits += model::pointerTo(idOf(*function));
  if (const Variable* target = module_->variableOf({}, value)) {
    if (target->space != StateSpace::Global && target->space != StateSpace::Constant) throw refuse();
    bits += model::pointerTo(device_->global(*interface_->variables.at(target)));
  }
  return initial.mask && *initial.mask != 0 ? (bits & *initial.mask) >> std::countr_zero(*initial.mask) : bits;
}

void Linkage::initialize(const Variable& variable) {
  const model::GlobalId id = device_->global(*interface_->variables.at(&variable));
  std::string bytes;
  for (const InitialValue& initial : variable.initialValues) {
    bytes.resize(initial.index * variable.elementBytes);
    appendWord(bytes, bitsOf(variable, initial));
    bytes.resize((initial.index + 1) * variable.elementBytes);
  }
  device_->lowering().builder().program().globals[model::raw(id)].bytes = std::move(bytes);
}

Operand Linkage::addressOf(Emitter& out, const Variable& variable) {
  llvm::GlobalVariable& global = *interface_->variables.at(&variable);
  if (variable.space != StateSpace::Shared) return out.program().address(device_->global(global));
  return device_->sharedAddress(out, global);
}

}  // namespace turnstile::frontend::ir::ptx
