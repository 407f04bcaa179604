#include "frontend/ptx_module/reach.h"

#include <llvm/ADT/SetVector.h>

namespace turnstile::frontend::ir::ptx {
namespace {

template <typename Visit>
void forEachOperand(const std::vector<PtxOperand>& operands, const Visit& visit) {
  for (const PtxOperand& operand : operands) {
    visit(operand);
    forEachOperand(operand.elements, visit);
  }
}

}  // namespace

Reach reachOf(const Module& module, const std::vector<const Function*>& kernels) {
  llvm::SetVector<const Function*> functions(kernels.begin(), kernels.end());
  llvm::SetVector<const Variable*> variables;
  const auto add = [&](const Body& body, const PtxOperand& operand) {
    if (const Function* function = module.functionOf(operand)) functions.insert(function);
    const Variable* variable = module.variableOf(body, operand);
    if (variable != nullptr && variable->space != StateSpace::Local && variable->space != StateSpace::Parameter)
      variables.insert(variable);
  };
  const Body outside;
  for (size_t nextFunction = 0, nextVariable = 0; nextFunction < functions.size(); ++nextFunction) {
    const Body& body = functions[nextFunction]->body;
    for (const Statement& statement : body.statements)
      forEachOperand(statement.operands, [&](const PtxOperand& operand) { add(body, operand); });
    for (; nextVariable < variables.size(); ++nextVariable) {
      for (const InitialValue& initial : variables[nextVariable]->initialValues) add(outside, initial.value);
    }
  }
  return {{functions.begin(), functions.end()}, {variables.begin(), variables.end()}};
}

std::vector<const Variable*> variablesNamedBy(const Module& module, const Function& function) {
  llvm::SetVector<const Variable*> variables;
  for (const Statement& statement : function.body.statements) {
    forEachOperand(statement.operands, [&](const PtxOperand& operand) {
      if (const Variable* variable = module.variableOf(function.body, operand)) variables.insert(variable);
    });
  }
  return {variables.begin(), variables.end()};
}

}  // namespace turnstile::frontend::ir::ptx
